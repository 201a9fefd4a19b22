#pragma once

#include "app/cli/command.hpp"
#include "app/lab/material.hpp"

namespace stakes {

Options selection_options(SelectionOptions& options);

// What `fit` and `report` read: one study, or trial tables.
struct Sources {
    Names paths;
    SelectionOptions selecting;
    Reading reading;
    std::string reading_file;
    std::string save_to;

    Options options(const Lab& lab);
    // Throws InputError if the options are for the other kind of source. `models` may read further columns. What was
    // understood of tables is told at once, before any wait for fits.
    Material read(const Lab& lab, const Names& models);
    std::vector<Path> files() const { return {paths.begin(), paths.end()}; }

private:
    bool is_study() const;
};

}  // namespace stakes
