#include "engine/model/convergence.hpp"

#include <algorithm>
#include <numeric>

#include "engine/model/distributions.hpp"

namespace stakes {
namespace {

using Ranked = std::vector<std::pair<double, std::size_t>>;  // values in order, each with its place among the draws

// Tied draws, as from a chain that stood still, share the score of their middle rank.
Sample normal_scores(const Ranked& ranked, std::span<const double> by_rank) {
    Sample scores(ranked.size());
    for (std::size_t from = 0, to = 0; from < ranked.size(); from = to) {
        while (to < ranked.size() && ranked[to].first == ranked[from].first) ++to;
        const double score = (by_rank[(from + to - 1) / 2] + by_rank[(from + to) / 2]) / 2;
        for (std::size_t at = from; at < to; ++at) scores[ranked[at].second] = score;
    }
    return scores;
}

// By distance from the median.
Ranked folded(Ranked ranked) {
    const auto middle = ranked.begin() + std::ssize(ranked) / 2;
    const double median = ((middle - 1)->first + middle->first) / 2;
    for (auto& [value, place] : ranked) value = std::abs(value - median);
    std::reverse(ranked.begin(), middle);
    std::ranges::inplace_merge(ranked, middle, {}, &Ranked::value_type::first);
    return ranked;
}

double variance_of(std::span<const double> values) {
    const double centre = mean(values);
    double sum = 0;
    for (const double value : values) sum += (value - centre) * (value - centre);
    return sum / static_cast<double>(values.size() - 1);
}

struct Halves {
    Halves(std::span<const double> draws, std::size_t length) {
        Sample variances;
        for (std::size_t from = 0; from < draws.size(); from += length) {
            means.push_back(mean(draws.subspan(from, length)));
            variances.push_back(variance_of(draws.subspan(from, length)));
        }
        within = mean(variances);
        overall = within * (1 - 1 / static_cast<double>(length)) + variance_of(means);
    }

    double r_hat() const { return within > 0 ? std::sqrt(overall / within) : infinity; }

    Sample means;
    double within;
    double overall;
};

// By Geyer's initial monotone sequence. Chains that have not mixed within the longest lag fail on R-hat anyway.
double effective_draws(Sample draws, std::size_t length) {
    constexpr std::size_t longest_lag = 300;
    const Halves halves(draws, length);
    for (std::size_t at = 0; at < draws.size(); ++at) draws[at] -= halves.means[at / length];
    const auto correlation_at = [&](std::size_t lag) {
        double sum = 0;
        for (const double* half = draws.data(); half != draws.data() + draws.size(); half += length)
            sum += std::transform_reduce(half + lag, half + length, half, 0.0);
        return lag == 0 ? 1 : 1 - (halves.within - sum / static_cast<double>(draws.size())) / halves.overall;
    };
    double time = -1;
    double pair = infinity;
    for (std::size_t lag = 0; lag + 1 < std::min(length, longest_lag); lag += 2) {
        pair = std::min(correlation_at(lag) + correlation_at(lag + 1), pair);
        if (!(pair > 0)) break;
        time += 2 * pair;
    }
    return halves.within > 0 ? static_cast<double>(draws.size()) / std::max(time, 0.5) : 0;
}

}  // namespace

Convergence::Convergence(std::span<const Sample> chains) : length_(chains[0].size() / 2) {
    Ranked ranked;
    for (const Sample& chain : chains) {
        for (const double value : std::span(chain).last(2 * length_)) ranked.emplace_back(value, ranked.size());
    }
    std::ranges::sort(ranked, {}, &Ranked::value_type::first);
    Sample by_rank(ranked.size());
    for (std::size_t rank = 0; rank < by_rank.size() / 2; ++rank) {
        by_rank[rank] =
            normal_quantile((static_cast<double>(rank) + 0.625) / (static_cast<double>(by_rank.size()) + 0.25));
        by_rank[by_rank.size() - 1 - rank] = -by_rank[rank];
    }
    scores_ = normal_scores(ranked, by_rank);
    const Halves halves(scores_, length_);
    r_hat_ = std::max(halves.r_hat(), Halves(normal_scores(folded(std::move(ranked)), by_rank), length_).r_hat());
    Sample sums;
    Sample squared_gaps;
    for (std::size_t half = 0; half < halves.means.size(); half += 2) {
        sums.push_back(halves.means[half] + halves.means[half + 1]);
        squared_gaps.push_back(std::pow(halves.means[half] - halves.means[half + 1], 2));
    }
    separation_ = variance_of(sums) / mean(squared_gaps);
}

double Convergence::bulk_draws() const { return effective_draws(scores_, length_); }

double Convergence::tail_draws() const {
    const auto below = [&](double share) {
        Sample flags(scores_.size());
        std::ranges::transform(scores_, flags.begin(),
                               [end = normal_quantile(share)](double score) { return score <= end ? 1 : 0; });
        return effective_draws(std::move(flags), length_);
    };
    return std::min(below(0.05), below(0.95));
}

}  // namespace stakes
