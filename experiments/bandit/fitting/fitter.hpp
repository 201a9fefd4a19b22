#pragma once

#include "engine/formula/trace.hpp"
#include "experiments/bandit/fitting/choices.hpp"

namespace stakes::bandit {

// For each model, the global maximum of one person's likelihood, with profile intervals.
std::vector<Fit> fit_person(const Dataset& data, const Person& person, const Models& models);

// A column that the data lack, or probabilities that do not sum to 1 on them; empty if there is neither.
std::string mistake_in(const ModelInfo& model, const Dataset& data);

// A fit that says why, if the model gives these choices no likelihood.
std::optional<Fit> obstructed(const Dataset& data, const Person& person, const Choices& choices,
                              const ModelInfo& model);

// One set of parameters for everyone, within the widest of their bounds.
Fit fit_shared(const Dataset& data, std::span<const Person* const> people, const ModelInfo& model,
               const FitSettings& start);

Sample values_of(const ModelInfo& model, const Estimates& estimates);

}  // namespace stakes::bandit
