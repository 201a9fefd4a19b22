#pragma once

#include <functional>

#include "engine/core/parallel.hpp"
#include "engine/model/fit.hpp"
#include "engine/model/statistics.hpp"

namespace stakes {

// One parameter, on a scale where people are taken to be normally distributed.
struct PooledAxis {
    std::string name;
    double low = 0;  // the grid's ends; the mass beyond them counts as theirs
    double high = 1;
    int points = 2;
    std::function<double(double)> natural;

    double node(int index) const { return low + (high - low) * index / (points - 1); }
};

struct PooledPerson {
    int group = 0;
    std::vector<float> log_likelihood;  // on the grid, the first axis running fastest
};

struct Pooled {
    double log_evidence = 0;
    std::vector<Estimates> groups;                    // each group's median person
    std::vector<std::vector<Estimates>> differences;  // [a][b] for b < a: group a minus group b
    Estimates spreads;                                // SDs between people, on the axes' scales
    std::vector<Estimates> people;
    Sample person_evidence;
};

// Hierarchical estimates: a mean for each group and one SD, for each parameter. Each person's parameters are summed out
// over the grid, and the rest by importance sampling around the posterior's peak.
Pooled pool(std::span<const PooledAxis> axes, std::vector<PooledPerson> people, int groups, const Work& work);

}  // namespace stakes
