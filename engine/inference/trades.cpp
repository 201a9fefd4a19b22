#include "engine/formula/kernel.hpp"
#include "engine/inference/chains.hpp"
#include "engine/inference/kernel.hpp"

namespace stakes::inference {
namespace {

Batch normal_batch(Random& random) {
    Batch drawn;
    draw_normals(random, {&drawn, 1});
    return drawn;
}

}  // namespace

// Gibbs's step if the prior is normal. For any other, the normal that stands in for it makes the proposal.
void Chains::trade_means(Level& level) {
    const Term& spread = level.spread;
    Term& effects = level.effects;
    for (std::size_t at = 0; at < size_; ++at) {
        const formula::Prior& prior = means_.priors[at];
        const double firmness = stand_in_precision(prior);
        const auto misfit = [&](const Batch& value) {
            return log_density(prior, value) + square(value - prior.centre) * (firmness / 2);
        };
        const Batch unit = 1 / spread.values[at];
        for (const auto& [conditions, groups] : level.families) {
            Batch pull;
            for (const int group : groups) pull += effects.values[group * size_ + at];
            pull *= unit;
            for (const int condition : conditions)
                pull += (prior.centre - means_.values[condition * size_ + at]) * firmness;
            const Batch variance = 1 / (square(unit) * static_cast<double>(groups.size()) +
                                        firmness * static_cast<double>(conditions.size()));
            Batch shift = pull * variance + root(variance) * normal_batch(random_);
            Batch margin = 0 - threshold();
            for (const int condition : conditions) {
                const Batch& value = means_.values[condition * size_ + at];
                margin += misfit(value + shift) - misfit(value);
            }
            shift = where(margin, shift, 0);
            for (const int condition : conditions) means_.values[condition * size_ + at] += shift;
            for (const int group : groups) effects.values[group * size_ + at] -= shift * unit;
        }
    }
}

// A few random-walk steps in the SD's logarithm. They need only the effects' sum of squares.
void Chains::trade_spread(Level& level) {
    Term& spread = level.spread;
    Term& effects = level.effects;
    constexpr int steps = 6;
    const auto count = static_cast<double>(effects.members.size());
    for (std::size_t at = 0; at < size_; ++at) {
        Batch squares;
        for (std::size_t each = at; each < effects.values.size(); each += size_)
            squares += square(effects.values[each]);
        const auto log_posterior = [&](const Batch& log_factor) {
            const Batch factor = formula::exp(log_factor);
            return log_density(spread.priors[at], spread.values[at] * factor) - log_factor * (count - 1) -
                   squares / square(factor) * 0.5;
        };
        Batch log_factor;
        Batch height = log_posterior(log_factor);
        for (int step = 0; step < steps; ++step) {
            const Batch proposed = log_factor + normal_batch(random_) * (1.6 / std::sqrt(count));
            const Batch there = log_posterior(proposed);
            const Batch margin = there - height - threshold();
            log_factor = where(margin, proposed, log_factor);
            height = where(margin, there, height);
        }
        const Batch factor = formula::exp(log_factor);
        const Batch inverse = 1 / factor;
        spread.values[at] *= factor;
        for (std::size_t each = at; each < effects.values.size(); each += size_) effects.values[each] *= inverse;
    }
}

// Gibbs's step for each person's standing, against their wobbles.
void Chains::trade_standings() {
    for (std::size_t at = 0; at < size_; ++at) {
        const Batch ratio = people_.spread.values[at] / visits_.spread.values[at];
        for (std::size_t person = 0; person < people_.effects.members.size(); ++person) {
            const std::vector<int>& members = people_.effects.members[person];
            Batch& standing = people_.effects.values[person * size_ + at];
            Batch pull = 0 - standing;
            for (const int member : members) pull += ratio * visits_.effects.values[member * size_ + at];
            const Batch variance = 1 / (square(ratio) * static_cast<double>(members.size()) + 1);
            const Batch shift = pull * variance + root(variance) * normal_batch(random_);
            standing += shift;
            for (const int member : members) visits_.effects.values[member * size_ + at] -= ratio * shift;
        }
    }
}

}  // namespace stakes::inference
