#pragma once

#include "app/lab/selection.hpp"

namespace stakes {

// Those of a study's trials that a model can read as data.NAME.
Names columns_for_models(const TaskType& type);

// Gives each dataset its share of the `named` models, or else those that are used that often, with any further columns
// that they read. Drops the datasets that none is for; a task with no models stays, unless some are named. Throws
// InputError if there are no datasets to begin with, or a named model is unknown or has a mistake.
void choose_models(const Lab& lab, Selection& selection, Store* store, const Names& named,
                   ModelInfo::Use use = ModelInfo::Use::always);

// Does that, and fits them. With a store, complete sessions' fits are read from it if they are there, and otherwise
// wait in the selection.
std::vector<Fits> fit_selection(const Lab& lab, Selection& selection, Store* store, const Names& named,
                                const Work& work, ModelInfo::Use use = ModelInfo::Use::always);

// Call it once the command can no longer be refused. Returns why not, if they could not be stored.
Names store_fits(Selection& selection, Store& store);

// The table of `stakes fit --format csv`.
Table fit_table(const Lab& lab, const Selection& selection, std::span<const Fits> fits);

}  // namespace stakes
