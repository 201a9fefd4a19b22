#pragma once

#include "engine/analysis/fitting.hpp"
#include "engine/inference/posterior.hpp"

namespace stakes::bandit {

// One model's hierarchical fit to the people whom it applies to.
struct PooledModel {
    const ModelInfo* model;
    bool shares_means = false;  // among the conditions
    std::vector<const Person*> people;
    std::vector<std::pair<const Person*, Fit>> left_out;
    Names individuals;                              // as the posterior numbers them
    Names conditions;                               // likewise
    std::vector<int> condition_of;                  // by person
    std::optional<inference::Posterior> posterior;  // none for fewer than two individuals

    bool converged() const { return posterior && posterior->verdict == inference::Posterior::Verdict::converged; }
};

// pooled_estimates.cpp
Findings pooled_estimates(const Dataset& data, std::span<const PooledModel> models, bool in_passing);
Exhibit pooled_draws(const PooledModel& pooled);

// pooled_comparison.cpp
void compare_pooled(const Dataset& data, std::span<const PooledModel> models, Findings& findings);
// Of softmax and matching, each with its means shared.
std::string compare_choice_rules(const PooledModel& softmax, const PooledModel& matching);

}  // namespace stakes::bandit
