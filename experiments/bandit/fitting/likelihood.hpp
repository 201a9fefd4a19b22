#pragma once

#include "experiments/bandit/fitting/kernel.hpp"
#include "experiments/bandit/fitting/space.hpp"

namespace stakes::bandit {

// One person's likelihood under one model, sixteen points at a time in single precision.
class Likelihood {
public:
    Likelihood(const LearningModel& model, const Choices& choices);

    const Space& space() const { return space_; }

    // Runs the model at up to sixteen sets of values; at() then gives their log likelihoods at any gamma.
    void load(std::span<const Values> values);
    Lanes at(const Lanes& gamma) const;

    // Sets each probe's height to the log likelihood at its best gamma.
    void profile(std::span<Probe> probes);
    // Sets each probe's height to `direction` × the log of the furthest gamma, that way, whose likelihood reaches
    // `floor`.
    void furthest_gamma(std::span<Probe> probes, int direction, double floor);

private:
    Slice profile_batch(std::span<Probe> batch);

    const LearningModel* model_;
    const Choices* choices_;
    Space space_;
    std::vector<Lanes> room_;
    Evidence evidence_;
    double highest_ = -infinity;  // of all probes so far
};

}  // namespace stakes::bandit
