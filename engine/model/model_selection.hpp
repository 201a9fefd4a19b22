#pragma once

#include <optional>

#include "engine/model/statistics.hpp"

namespace stakes {

// Random-effects model selection (Stephan et al., 2009), protected against chance differences (Rigoux et al., 2014).
struct ModelSelection {
    Sample frequency;
    Sample exceedance;
    Sample protected_exceedance;
    double omnibus_risk = 1;  // the probability that all models are equally frequent
};

// One row of log evidences for each person.
ModelSelection select_models(std::span<const Sample> log_evidence);

// A sum over people, with its standard error.
struct Lead {
    double total;
    double error;
    double critical;  // Student's t for a 95% interval

    // A lead under 4 is not, whatever its error, which is then unreliable (Sivula, Magnusson and Vehtari, 2020).
    bool is_clear() const { return total > 4 && total > critical * error; }
};

// One model's sum of such rows, less that of `other` if there is one.
Lead lead_of(std::span<const Sample> log_evidence, std::size_t model, std::optional<std::size_t> other = std::nullopt);
// The models by that sum, from the highest.
std::vector<std::size_t> by_prediction(std::span<const Sample> log_evidence);

}  // namespace stakes
