#pragma once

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

}  // namespace stakes
