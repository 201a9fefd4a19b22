#pragma once

#include "engine/analysis/experiment.hpp"
#include "engine/core/files.hpp"

namespace stakes {

// Reads long-format trial tables, one Import for each experiment that they hold. `overrides` are --set's.
std::vector<Import> import_trials(std::span<const Path> files, std::span<const Experiment* const> experiments,
                                  const ImportOptions& options, const Names& overrides);

// Throws InputError, naming the flag, unless the files have a column for the role.
void require_role(const Import& import, std::string_view role);

}  // namespace stakes
