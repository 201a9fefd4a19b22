#pragma once

#include "engine/formula/trace.hpp"
#include "engine/inference/likelihood.hpp"
#include "engine/model/fit.hpp"

namespace stakes::inference {

struct Maximum {
    formula::Traced traced;  // at the estimates, in double precision
    Estimates estimates;
    int free_parameters = 0;
};

// The global maximum of one person's likelihood.
Maximum maximise(const formula::Model& model, const Subject& subject, bool with_intervals = true);

// What stands in the way of any likelihood for this person, as far as a few sets of values show.
std::optional<formula::Obstacle> first_obstacle(const formula::Model& model, const Subject& subject);

}  // namespace stakes::inference
