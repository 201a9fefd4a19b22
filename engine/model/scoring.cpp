#include "engine/model/scoring.hpp"

#include <algorithm>
#include <numeric>

#include "engine/model/linear_algebra.hpp"

namespace stakes {

void Score::add(double log_term, std::span<const double> term_gradient) {
    log_likelihood += log_term;
    const std::size_t size = gradient.size();
    for (std::size_t row = 0; row < size; ++row) {
        gradient[row] += term_gradient[row];
        for (std::size_t column = 0; column < size; ++column)
            information[row * size + column] += term_gradient[row] * term_gradient[column];
    }
}

Score& Score::operator+=(const Score& other) {
    log_likelihood += other.log_likelihood;
    std::ranges::transform(gradient, other.gradient, gradient.begin(), std::plus());
    std::ranges::transform(information, other.information, information.begin(), std::plus());
    return *this;
}

Optimum Scoring::climb(Sample start, int held, double tolerance) const {
    const std::size_t size = start.size();
    Score first = score(start);
    Optimum best{std::move(start), std::move(first)};
    double damping = 0.01;
    for (int round = 0; round < 100 && damping < 1e5; ++round) {
        Sample matrix = best.score.information;
        Sample gradient = best.score.gradient;
        for (std::size_t at = 0; at < size; ++at) {
            const bool stuck =
                (best.at[at] <= least[at] && gradient[at] <= 0) || (best.at[at] >= most[at] && gradient[at] >= 0);
            double& diagonal = matrix[at * size + at];
            if (stuck || static_cast<int>(at) == held) {
                for (std::size_t other = 0; other < size; ++other)
                    matrix[at * size + other] = matrix[other * size + at] = 0;
                diagonal = 1;
                gradient[at] = 0;
            } else {
                // The second term keeps a step in range where the data say nothing.
                diagonal += damping * diagonal + (0.1 + damping) / std::pow(most[at] - least[at], 2);
            }
        }
        Sample next = solve_symmetric(matrix, gradient);
        if (!(std::inner_product(next.begin(), next.end(), gradient.begin(), 0.0) / 2 > tolerance)) break;
        for (std::size_t at = 0; at < size; ++at) next[at] = std::clamp(best.at[at] + next[at], least[at], most[at]);
        Score there = score(next);
        if (there.log_likelihood > best.score.log_likelihood) {
            best = {std::move(next), std::move(there)};
            damping /= 3;
        } else {
            damping = std::max(0.3, damping * 5);
        }
    }
    return best;
}

double Scoring::profile_end(const Optimum& inside, int parameter, int direction, double peak, double floor) const {
    const double bound = direction < 0 ? least[parameter] : most[parameter];
    // Near a peak, the root of the drop is linear in the distance from it.
    const auto depth = [&](double height) { return std::sqrt(std::max(0.0, peak - height)); };
    const double wanted = depth(floor);
    Optimum near = inside;
    double far = missing;
    double far_depth = missing;
    const double information = inside.score.information[parameter * (inside.at.size() + 1)];
    double stride = std::min(2.5 / std::sqrt(information + 1e-12), (most[parameter] - least[parameter]) / 8);
    double guess = bound;
    for (int round = 0; round < 16; ++round, stride *= 1.6) {
        const double from = near.at[parameter];
        if (from == bound) return bound;
        const double near_depth = depth(near.score.log_likelihood);
        guess = std::isnan(far)
                    ? std::clamp(from + direction * stride, least[parameter], most[parameter])
                    : std::lerp(from, far, std::clamp((wanted - near_depth) / (far_depth - near_depth), 0.02, 0.98));
        Sample start = near.at;
        start[parameter] = guess;
        Optimum there = climb(start, parameter, 0.005);
        const double there_depth = depth(there.score.log_likelihood);
        if (std::abs(there_depth - wanted) < 0.02) break;
        if (there_depth < wanted) {
            near = std::move(there);
        } else {
            far = guess;
            far_depth = there_depth;
        }
    }
    return guess;
}

}  // namespace stakes
