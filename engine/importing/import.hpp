#pragma once

#include "engine/importing/source.hpp"

namespace stakes {

// Imported trials on their way to being a Dataset.
struct Import {
    Dataset data;
    Source* source = nullptr;
    RowList rows;  // the source's, for each row of the trials
    Names overrides;
    Names notes;  // the task's part of what was understood
    bool times_in_seconds = false;

    const Reading& reading() const { return *source->reading; }
    const std::string& first_file() const { return source->files[0].name; }
    std::string place(std::size_t row) const { return source->place(rows[row]); }
    Person everyone() const { return {.count = rows.size()}; }
    bool sets(std::string_view setting) const;                                        // with --set
    bool from_stakes() const { return data.trials.find("session_kind") != nullptr; }  // if so, designs are as recorded
    bool is_excluded(std::size_t row) const { return source->cells("excluded")[rows[row]].number() == 1; }
    // Its column is then one of those not used.
    void drop(const std::string& role);
};

}  // namespace stakes
