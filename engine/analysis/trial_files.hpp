#pragma once

#include "engine/analysis/experiment.hpp"
#include "engine/core/files.hpp"

namespace stakes {

// The rows of one experiment's files, as text under the names of their roles, with `file` and `line`.
struct TrialFiles {
    const Experiment* experiment = nullptr;
    std::vector<Role> roles;
    Names files;
    Table rows;
    Names headers;      // by role: the column that it was read from, or empty
    Names unused;       // the first file's other columns
    Names all_columns;  // of the first file
    bool semicolons = false;
    std::size_t filtered = 0;

    const std::string& header_of(std::string_view role) const { return headers.at(index_of(names_of(roles), role)); }
};

// The roles that every experiment has, and then its own.
std::vector<Role> all_roles(const Experiment& experiment);

// Sorts the files by the experiment that their columns belong to.
std::vector<TrialFiles> read_trial_files(std::span<const Path> files, std::span<const Experiment* const> experiments,
                                         const ImportOptions& options);

// Suggests the flags for trial numbers that start again on `line`, from a column that changes there.
std::string restart_advice(const Path& file, int first_line, int line, const TrialFiles& read,
                           const ImportOptions& options);

// Whether the user chose the column for a role, or chose to have none.
bool is_named(const ImportOptions& options, std::string_view role);

}  // namespace stakes
