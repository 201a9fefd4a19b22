#pragma once

#include "app/cli/command.hpp"
#include "app/lab/material.hpp"

namespace stakes {

Options selection_options(SelectionOptions& options);

// What `fit` and `report` read: one study, or trial tables.
struct Sources {
    Names paths;
    SelectionOptions selecting;
    ImportOptions importing;

    Options options(const Lab& lab);
    // Throws InputError if the options are for the other kind of source. `models` may read further columns.
    Material read(const Lab& lab, const Names& models) const;

private:
    bool is_study() const;
};

}  // namespace stakes
