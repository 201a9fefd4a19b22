#pragma once

#include "app/lab/selection.hpp"

namespace stakes {

// Drops the datasets that none of `models` is for; a task with no models stays, unless some are named. Throws
// InputError if there are none to begin with, or a model is unknown.
void keep_modelled(Selection& selection, const Names& models);

// Does that, and fits each dataset with its share of `models`. With a store, complete sessions' fits
// are read from it if they are there, and otherwise wait in the selection.
std::vector<Fits> fit_selection(Selection& selection, Store* store, const Names& models, const Work& work);

// Call it once the command can no longer be refused. Returns why not, if they could not be stored.
Names store_fits(Selection& selection, Store& store);

// The table of `stakes fit --format csv`.
Table fit_table(const Lab& lab, const Selection& selection, std::span<const Fits> fits);

}  // namespace stakes
