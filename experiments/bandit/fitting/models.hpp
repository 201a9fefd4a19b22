#pragma once

#include "engine/analysis/findings.hpp"
#include "engine/formula/model.hpp"
#include "engine/model/fit.hpp"
#include "experiments/bandit/design.hpp"

namespace stakes::bandit {

// Those of assets/models.
const Models& learning_models();
const ModelInfo& learning_model(std::string_view name);

// Throws InputError for a mistake in the file.
ModelInfo read_learning_model(const std::string& name, const std::string& text, const std::string& file);

// The part of each parameter's range that the study's settings leave it.
std::vector<Limits> allowed_shares(const formula::Model& model, const FitSettings& settings);

Names idle_settings(const FitSettings& settings, const Models& models);

Section describe_model(const ModelInfo& model);

}  // namespace stakes::bandit
