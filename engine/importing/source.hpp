#pragma once

#include <deque>

#include "engine/importing/cells.hpp"
#include "engine/importing/roles.hpp"

namespace stakes {

constexpr std::size_t most_cells = 500'000'000;

// A column that flags may name though no file has it. It counts, for each ID, the times that its trials start again.
constexpr const char* stretch_column = "stretch";

struct FileColumn : Column {
    enum class From { table, file_name, people, stakes };

    explicit FileColumn(std::string column_name, From origin = From::table)
        : Column(std::move(column_name)), from(origin) {}

    From from;
    bool used = false;  // as part of a role that several columns make up
    // It has no job and differs on most rows, as a time does, so it says nothing of the reading and was not kept.
    bool dropped = false;
    bool unshared = false;  // it differs as much, but is needed as numbers

    void add_cell(std::string_view text) {
        if (text.empty()) return fill_up(size() + 1);
        unshared ? add_unshared(text) : add_text(text);
    }
    void replace_cells(Column cells) { Column::operator=(std::move(cells)); }
};

// The rows of one experiment's files, as text, and what their columns are taken for.
struct Source {
    struct File {
        std::string name;
        bool records = false;
    };
    struct Line {
        int file = 0;
        int number = 0;
    };

    Source() = default;
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;

    const Experiment* experiment = nullptr;
    const Reading* reading = nullptr;
    std::vector<Role> roles;
    std::vector<File> files;
    std::vector<Line> lines;  // by row
    std::deque<FileColumn> columns;
    std::map<std::string, FileColumn*, std::less<>> by_role;
    std::map<std::string, Cells, std::less<>> meanings;  // by role, once the rows are chosen
    std::vector<bool> is_trial;                          // by row: whether it has a response
    bool semicolons = false;
    Names notes;    // what was read, and how
    Names remarks;  // for the experimenter alone

    std::size_t rows() const { return lines.size(); }
    std::string place(std::size_t row) const;
    const Role& response() const;

    FileColumn* find(const std::string& name);  // in any spelling, or null
    FileColumn& named(const std::string& name, std::string_view flag);
    const FileColumn* of(std::string_view role) const;   // or null
    std::string header_of(std::string_view role) const;  // or empty
    const Cells& cells(std::string_view role) const;
    void set_aside(std::string_view role);

    bool is_unused(const FileColumn& column) const;
    bool ignores(const std::string& column) const;
    // The unused columns that can be evidence of another reading.
    std::vector<const FileColumn*> spare() const;
    std::size_t first_row_of(const Column& column, int level) const;  // a trial's, if any has it
};

}  // namespace stakes
