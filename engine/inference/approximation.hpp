#pragma once

#include "engine/core/random.hpp"
#include "engine/formula/model.hpp"
#include "engine/inference/triangle.hpp"

// Normal approximations to likelihoods. They only shape proposals, so a poor one costs time and not accuracy.

namespace stakes::inference {

// A log likelihood as linear · x - x · curvature · x / 2.
template <class Real>
struct Quadratic {
    explicit Quadratic(std::size_t size) : linear(size), curvature(triangle_size(size)) {}

    std::vector<Real> linear;
    std::vector<Real> curvature;
};

// Log densities of vectors here all leave out the factor that a standard normal's has before its exponential.

// A prior, as the normal that stands in for it and as its true log density but for a constant.
double stand_in_precision(const formula::Prior& prior);
Batch log_density(const formula::Prior& prior, const Batch& value);

// Student's t around where some likelihoods and a prior put a vector, in each of eight chains.
class Proposal {
public:
    explicit Proposal(std::size_t size);

    void begin(std::span<const formula::Prior> priors);
    // Takes in a likelihood of rest + weights × the vector.
    template <class Real>
    void add(const Quadratic<Real>& likelihood, const Batch* weights, const Batch* rest);
    void finish();

    // What is left of a likelihood of x + weights × the vector, once a standard normal vector is summed out.
    Quadratic<Batch> summed_out(const Quadratic<double>& likelihood, const Batch* weights);

    // A step that keeps this distribution: Crank and Nicolson's, with a `stride` up to 1. Returns the log of the
    // density at `from` over that at `to`.
    Batch step(const Batch* from, double stride, Random& random, Batch* to);
    void draw(Random& random, Batch* to);
    Batch log_density(const Batch* point);

private:
    Batch squared_distance(const Batch* point);
    Batch chi_squared(int degrees, Random& random) const;
    void draw_around(const Batch& scale, Random& random, Batch* to);

    std::size_t size_;
    int degrees_;
    Quadratic<Batch> sum_;
    std::vector<Batch> factor_;
    std::vector<Batch> centre_;
    std::vector<Batch> spare_;
};

template <class Real>
void Proposal::add(const Quadratic<Real>& likelihood, const Batch* weights, const Batch* rest) {
    for (std::size_t row = 0; row < size_; ++row) {
        sum_.linear[row] +=
            weights[row] * (likelihood.linear[row] - row_times(likelihood.curvature.data(), row, rest, size_));
        for (std::size_t column = 0; column <= row; ++column)
            sum_.curvature[cell(row, column)] +=
                weights[row] * weights[column] * likelihood.curvature[cell(row, column)];
    }
}

}  // namespace stakes::inference
