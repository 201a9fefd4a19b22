#include "engine/model/model_selection.hpp"

#include <algorithm>
#include <numeric>

#include "engine/model/distributions.hpp"

namespace stakes {
namespace {

double sum(const Sample& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

// Turns log weights into shares, and returns the log of their sum.
double normalise(Sample& weights) {
    const double top = std::ranges::max(weights);
    for (double& weight : weights) weight = std::exp(weight - top);
    const double total = sum(weights);
    for (double& weight : weights) weight /= total;
    return top + std::log(total);
}

// A Dirichlet draw is a set of gamma draws, so this is the chance that one of those is the largest.
double exceedance(const Sample& counts, std::size_t model) {
    constexpr int slices = 400;
    double chance = 0;
    for (int slice = 0; slice < slices; ++slice) {
        const double draw = gamma_quantile(counts[model], (slice + 0.5) / slices);
        double beats_all = 1;
        for (std::size_t other = 0; other < counts.size(); ++other)
            beats_all *= other == model ? 1 : gamma_below(counts[other], draw);
        chance += beats_all / slices;
    }
    return chance;
}

}  // namespace

ModelSelection select_models(std::span<const Sample> log_evidence) {
    const std::size_t models = log_evidence.front().size();
    Sample counts(models, 1);
    double free_energy = 0;
    for (int round = 0; round < 2000; ++round) {
        Sample log_share(models);
        std::ranges::transform(counts, log_share.begin(),
                               [&](double count) { return digamma(count) - digamma(sum(counts)); });
        free_energy = log_gamma(static_cast<double>(models)) - log_gamma(sum(counts));
        for (std::size_t model = 0; model < models; ++model)
            free_energy += log_gamma(counts[model]) - (counts[model] - 1) * log_share[model];
        Sample next(models, 1);
        Sample weights(models);
        for (const Sample& person : log_evidence) {
            std::ranges::transform(person, log_share, weights.begin(), std::plus());
            free_energy += normalise(weights);
            std::ranges::transform(next, weights, next.begin(), std::plus());
        }
        const bool settled =
            std::ranges::equal(next, counts, [](double a, double b) { return std::abs(a - b) < 1e-6 * a; });
        counts = next;
        if (settled) break;
    }
    double null_evidence = 0;
    for (Sample person : log_evidence) null_evidence += normalise(person) - std::log(static_cast<double>(models));

    ModelSelection result{.omnibus_risk = 1 / (1 + std::exp(free_energy - null_evidence))};
    for (std::size_t model = 0; model < models; ++model) {
        result.frequency.push_back(counts[model] / sum(counts));
        result.exceedance.push_back(exceedance(counts, model));
    }
    const double total = sum(result.exceedance);
    for (double& chance : result.exceedance) {
        chance /= total;
        result.protected_exceedance.push_back(
            std::lerp(chance, 1.0 / static_cast<double>(models), result.omnibus_risk));
    }
    return result;
}

}  // namespace stakes
