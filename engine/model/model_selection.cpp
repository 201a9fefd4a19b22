#include "engine/model/model_selection.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <numeric>

#include "engine/core/random.hpp"
#include "engine/model/distributions.hpp"

namespace stakes {
namespace {

// Turns log weights into shares, and returns the log of their sum.
double normalise(Sample& weights) {
    const double top = std::ranges::max(weights);
    for (double& weight : weights) weight = std::exp(weight - top);
    const double total = total_of(weights);
    for (double& weight : weights) weight /= total;
    return top + std::log(total);
}

// One logarithm serves a block of people.
double log_ratio(const Eigen::ArrayXd& above, const Eigen::ArrayXd& below) {
    double total = 0;
    for (Eigen::Index from = 0; from < above.size(); from += 32) {
        const Eigen::Index count = std::min<Eigen::Index>(32, above.size() - from);
        total += std::log(above.segment(from, count).prod() / below.segment(from, count).prod());
    }
    return total;
}

// Samples the models' frequencies by Metropolis steps that pass a share from one model to another. The usual
// variational answer is not used: when two models predict alike, as nested ones do, it turns a trivial lead into near
// certainty.
void sample_frequencies(std::span<const Sample> log_evidence, ModelSelection& result) {
    const auto people = std::ssize(log_evidence);
    const int models = static_cast<int>(log_evidence.front().size());
    Eigen::ArrayXXd evidence(people, models);
    for (int person = 0; person < people; ++person) {
        Sample shares = log_evidence[person];
        normalise(shares);
        evidence.row(person) = Eigen::Map<Eigen::ArrayXd>(shares.data(), models).transpose();
    }
    Sample frequency(models, 1.0 / models);
    Eigen::ArrayXd mixture = evidence.rowwise().mean();
    Eigen::ArrayXd proposed(people);
    result.frequency = result.exceedance = Sample(models, 0);
    Random random(0, "model selection");
    const int steps = 20'000 * models;
    for (int step = -steps / 10; step < steps; ++step) {
        const int from = random.below(models);
        const int to = (from + 1 + random.below(models - 1)) % models;
        // From 1/people to 1, since a share may be pinned down or wide open.
        const double reach = std::pow(static_cast<double>(people), -random.uniform());
        const double share = reach * random.uniform();
        if (share < frequency[from]) {
            proposed = mixture + share * (evidence.col(to) - evidence.col(from));
            if (std::log(random.uniform()) < log_ratio(proposed, mixture)) {
                mixture.swap(proposed);
                frequency[from] -= share;
                frequency[to] += share;
            }
        }
        if (step < 0) continue;
        for (int model = 0; model < models; ++model) result.frequency[model] += frequency[model] / steps;
        result.exceedance[std::ranges::max_element(frequency) - frequency.begin()] += 1.0 / steps;
    }
}

// From the variational bound on the evidence that frequencies differ, which can only overstate the risk.
double omnibus_risk(std::span<const Sample> log_evidence) {
    const std::size_t models = log_evidence.front().size();
    Sample counts(models, 1);
    double free_energy = 0;
    for (int round = 0; round < 2000; ++round) {
        Sample log_share(models);
        std::ranges::transform(counts, log_share.begin(),
                               [&](double count) { return digamma(count) - digamma(total_of(counts)); });
        free_energy = log_gamma(static_cast<double>(models)) - log_gamma(total_of(counts));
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
    return 1 / (1 + std::exp(free_energy - null_evidence));
}

}  // namespace

ModelSelection select_models(std::span<const Sample> log_evidence) {
    ModelSelection result{.omnibus_risk = omnibus_risk(log_evidence)};
    sample_frequencies(log_evidence, result);
    const double by_chance = 1.0 / static_cast<double>(result.exceedance.size());
    for (const double chance : result.exceedance)
        result.protected_exceedance.push_back(std::lerp(chance, by_chance, result.omnibus_risk));
    return result;
}

Lead lead_of(std::span<const Sample> log_evidence, std::size_t model, std::optional<std::size_t> other) {
    Sample each;
    for (const Sample& person : log_evidence) each.push_back(person[model] - (other ? person[*other] : 0));
    const auto people = static_cast<double>(each.size());
    return {total_of(each), summarise(each).sd * std::sqrt(people), t_critical(people - 1)};
}

std::vector<std::size_t> by_prediction(std::span<const Sample> log_evidence) {
    std::vector<std::size_t> order(log_evidence[0].size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t model) { return lead_of(log_evidence, model).total; });
    return order;
}

}  // namespace stakes
