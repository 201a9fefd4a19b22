#pragma once

#include "engine/analysis/experiment.hpp"

namespace stakes {

// Settings as NAME=VALUE, with a dot between nested names: the form of --set, and of an export's `settings` column.
// `source` names them in errors.
std::shared_ptr<Task> with_overrides(const Task& design, const Names& overrides, std::string_view source);

// Whether the task has the setting that NAME=VALUE names.
bool has_setting(const Task& design, std::string_view override);

// The settings that fits depend on and that differ from the defaults, joined by semicolons.
std::string refit_overrides(const Experiment& experiment, const Task& design);

}  // namespace stakes
