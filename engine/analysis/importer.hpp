#pragma once

#include "engine/analysis/experiment.hpp"
#include "engine/core/files.hpp"

namespace stakes {

// Reads long-format trial tables, one Import for each experiment that they hold. `overrides` are --set's.
std::vector<Import> import_trials(std::span<const Path> files, std::span<const Experiment* const> experiments,
                                  const ImportOptions& options, const Names& overrides);

}  // namespace stakes
