#pragma once

#include "engine/importing/source.hpp"

namespace stakes {

// The file of --people: a row for each participant.
class PeopleTable {
public:
    // Joins it to the trials, whose source gains those of its columns that a role or a flag asks for.
    explicit PeopleTable(Source& source);

    int row_of(const std::string& id) const;  // -1 if it has none
    // All columns but the ID, as numbers where they are.
    Table covariates() const;

private:
    void read(const Source& source);
    void find_ids(const Source& source);
    void match(Source& source);
    void lend_columns(Source& source) const;

    std::string name_;
    std::vector<FileColumn> columns_;
    std::vector<int> lines_;
    bool semicolons_ = false;
    std::string decimal_;
    Names ids_;
    std::map<std::string, int> rows_;  // by the trials' IDs
};

}  // namespace stakes
