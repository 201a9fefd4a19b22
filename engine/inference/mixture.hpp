#pragma once

#include "engine/core/random.hpp"
#include "engine/inference/triangle.hpp"
#include "engine/model/statistics.hpp"

namespace stakes::inference {

// A few normal distributions that together follow some draws through their modes and along their ridges, and a wide one
// for wherever else they might go.
class Mixture {
public:
    // By expectation and maximisation. `draws` has `size` batches for each.
    Mixture(std::span<const Batch> draws, std::size_t size, Random& random);

    void draw(Random& random, Batch* to) const;
    Batch log_density(const Batch* point) const;

private:
    struct Moments;

    struct Part {
        double weight;
        double log_scale;  // of its weight times its density at its centre
        Sample centre;
        Sample factor;  // of its covariance
    };

    Part part_from(const Moments& own, double weight, double widening) const;
    Batch log_density(const Part& part, const Batch* point) const;
    // Turns `shares` into each part's share of the density, and returns the log of that.
    Batch share_out(const Batch* point, Batch* shares) const;

    std::size_t size_;
    std::vector<Part> parts_;
};

}  // namespace stakes::inference
