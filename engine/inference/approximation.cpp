#include "engine/inference/approximation.hpp"

#include "engine/formula/kernel.hpp"
#include "engine/inference/kernel.hpp"
#include "engine/model/distributions.hpp"

namespace stakes::inference {

using formula::log;
using formula::Prior;

double stand_in_precision(const Prior& prior) {
    return (prior.family == Prior::Family::normal ? 1 : 0.1) / (prior.scale * prior.scale);
}

Batch log_density(const Prior& prior, const Batch& value) {
    const Batch squared = square((value - prior.centre) * (1 / prior.scale));
    return prior.family == Prior::Family::normal ? squared * -0.5 : 0 - log(squared + 1);
}

// The degrees of freedom and the size sum to an even number, which makes a step's χ² a sum of exponentials.
Proposal::Proposal(std::size_t size)
    : size_(size),
      degrees_(size % 2 == 0 ? 6 : 5),
      sum_(size),
      factor_(triangle_size(size)),
      centre_(size),
      spare_(size) {}

void Proposal::begin(std::span<const Prior> priors) {
    std::ranges::fill(sum_.curvature, Batch());
    for (std::size_t at = 0; at < size_; ++at) {
        sum_.curvature[cell(at, at)] = stand_in_precision(priors[at]);
        sum_.linear[at] = stand_in_precision(priors[at]) * priors[at].centre;
    }
}

void Proposal::finish() {
    factor_ = sum_.curvature;
    centre_ = sum_.linear;
    factorise(factor_.data(), size_);
    solve_lower(factor_.data(), centre_.data(), size_);
    solve_upper(factor_.data(), centre_.data(), size_);
}

Quadratic<Batch> Proposal::summed_out(const Quadratic<double>& likelihood, const Batch* weights) {
    begin(std::vector<Prior>(size_));
    add(likelihood, weights, std::vector<Batch>(size_).data());
    finish();
    std::vector<Batch> columns(size_ * size_);
    Quadratic<Batch> left(size_);
    for (std::size_t row = 0; row < size_; ++row) {
        Batch* own = &columns[row * size_];
        for (std::size_t at = 0; at < size_; ++at) own[at] = weights[at] * likelihood.curvature[cell(row, at)];
        left.linear[row] = likelihood.linear[row] - dot(own, centre_.data(), size_);
        solve_lower(factor_.data(), own, size_);
        for (std::size_t column = 0; column <= row; ++column)
            left.curvature[cell(row, column)] =
                likelihood.curvature[cell(row, column)] - dot(own, &columns[column * size_], size_);
    }
    return left;
}

Batch Proposal::squared_distance(const Batch* point) {
    Batch sum;
    for (std::size_t row = 0; row < size_; ++row) {
        spare_[row] = point[row] - centre_[row];
        const Batch* own = &sum_.curvature[triangle_size(row)];
        sum += spare_[row] * (dot(own, spare_.data(), row) * 2 + own[row] * spare_[row]);
    }
    return sum;
}

Batch Proposal::chi_squared(int degrees, Random& random) const {
    Batch product = 1;
    for (double& each : product.each) {
        for (int pairs = degrees / 2; pairs > 0; --pairs) each *= random.uniform();
    }
    Batch odd;
    if (degrees % 2 == 1) draw_normals(random, {&odd, 1});
    return square(odd) - log(product) * 2;
}

void Proposal::draw_around(const Batch& scale, Random& random, Batch* to) {
    draw_normals(random, {to, size_});
    solve_upper(factor_.data(), to, size_);
    for (std::size_t at = 0; at < size_; ++at) to[at] = centre_[at] + scale * to[at];
}

// A t is a normal of a random scale, so this draws the scale given the point, and then steps within that normal.
Batch Proposal::step(const Batch* from, double stride, Random& random, Batch* to) {
    const int degrees = degrees_ + static_cast<int>(size_);
    const Batch before = squared_distance(from) + degrees_;
    draw_around(root(before / chi_squared(degrees, random)) * stride, random, to);
    const double kept = std::sqrt(1 - stride * stride);
    for (std::size_t at = 0; at < size_; ++at) to[at] += (from[at] - centre_[at]) * kept;
    return log((squared_distance(to) + degrees_) / before) * (degrees / 2.0);
}

void Proposal::draw(Random& random, Batch* to) {
    draw_around(root(degrees_ / chi_squared(degrees_, random)), random, to);
}

Batch Proposal::log_density(const Batch* point) {
    const double half = static_cast<double>(size_) / 2;
    const double power = degrees_ / 2.0 + half;
    Batch width = 1;
    for (std::size_t at = 0; at < size_; ++at) width *= factor_[cell(at, at)];
    const double constant = log_gamma(power) - log_gamma(degrees_ / 2.0) - half * std::log(degrees_ / 2.0);
    return constant - log(width) - log(squared_distance(point) * (1.0 / degrees_) + 1) * power;
}

}  // namespace stakes::inference
