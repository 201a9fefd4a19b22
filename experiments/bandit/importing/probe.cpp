#include "experiments/bandit/importing/probe.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <utility>

namespace stakes::bandit {
namespace {

constexpr std::array probe_rates{0.1, 0.35, 0.8};
constexpr std::size_t sharpnesses = 3;  // each twice the one before
constexpr double least_sharpness = 0.9;

double log_mean_with_zero(std::span<const double> logs) {
    const double most = std::max(0.0, std::ranges::max(logs));
    double sum = std::exp(-most);
    for (const double each : logs) sum += std::exp(each - most);
    return most + std::log(sum / static_cast<double>(logs.size() + 1));
}

class Probe {
public:
    void take(const Draw& draw) {
        if (draw.opens) met_.clear();
        std::vector<Deck>& decks = met_[draw.context];
        auto chosen = std::ranges::find(decks, draw.chosen, &Deck::label);
        if (chosen == decks.end()) chosen = decks.insert(decks.end(), {draw.chosen});
        if (draw.scored) score(draw, decks, *chosen);
        rewards_.push_back(draw.reward);
        for (std::size_t rate = 0; rate < probe_rates.size() && !std::isnan(draw.reward); ++rate) {
            double& value = chosen->values[rate];
            errors_[rate] += (draw.reward - value) * (draw.reward - value);
            value += probe_rates[rate] * (draw.reward - value);
            double weight = std::exp(least_sharpness * value);
            for (std::size_t at = 0; at < sharpnesses; ++at, weight *= weight)
                chosen->weights[rate * sharpnesses + at] = weight;
        }
    }

    Support support() const {
        Settings logs = logs_;
        for (std::size_t at = 0; at < logs.size(); ++at) logs[at] += std::log(odds_[at]);
        const double usual = mean(rewards_);
        double plain_error = 0;
        for (const double reward : rewards_)
            plain_error += std::isnan(reward) ? 0 : (reward - usual) * (reward - usual);
        auto gains = errors_;
        for (double& each : gains) each = (plain_error - each) / 2;
        return {log_mean_with_zero(logs), log_mean_with_zero(gains)};
    }

private:
    using Settings = std::array<double, probe_rates.size() * sharpnesses>;
    static constexpr Settings ones{1, 1, 1, 1, 1, 1, 1, 1, 1};

    struct Deck {
        int label = 0;
        std::array<double, probe_rates.size()> values{};
        Settings weights = ones;
    };

    void score(const Draw& draw, std::span<const Deck> decks, const Deck& chosen) {
        constexpr double lapse = 0.05;
        const auto count = static_cast<double>(draw.offered.empty() ? std::max<std::size_t>(draw.decks, decks.size())
                                                                    : draw.offered.size());
        Settings sums{};
        double unmet = count;
        for (const Deck& deck : decks) {
            if (!draw.offered.empty() && std::ranges::count(draw.offered, deck.label) == 0) continue;
            for (std::size_t at = 0; at < sums.size(); ++at) sums[at] += deck.weights[at];
            --unmet;
        }
        for (std::size_t at = 0; at < sums.size(); ++at)
            odds_[at] *= lapse + (1 - lapse) * count * chosen.weights[at] / (sums[at] + unmet);
        if (++scored_ % 32 != 0) return;
        for (std::size_t at = 0; at < sums.size(); ++at) logs_[at] += std::log(std::exchange(odds_[at], 1));
    }

    std::map<int, std::vector<Deck>> met_;  // by context
    Settings odds_ = ones;                  // against chance, since they were last moved to `logs_`
    Settings logs_{};
    std::array<double, probe_rates.size()> errors_{};  // squared, in predicting the rewards
    Sample rewards_;
    int scored_ = 0;
};

}  // namespace

void give_rewards(std::vector<Draw>& draws, const Sample& rewards) {
    constexpr double tail = 0.05;  // so that a rare large loss does not set the range
    for (std::size_t from = 0, to = 0; from < draws.size(); from = to) {
        Sample own;
        while (to < draws.size() && draws[to].person == draws[from].person) own.push_back(rewards[to++]);
        const double middle = (quantile(own, tail) + quantile(own, 1 - tail)) / 2;
        const double spread = summarise(own).sd;
        for (std::size_t at = from; at < to; ++at)
            draws[at].reward = spread > 0 ? std::clamp((rewards[at] - middle) / spread, -4.0, 4.0) : missing;
    }
}

Support support_for(const std::vector<Draw>& draws) {
    Support all;
    for (auto from = draws.begin(); from != draws.end();) {
        Probe probe;
        for (const int person = from->person; from != draws.end() && from->person == person; ++from) probe.take(*from);
        const Support own = probe.support();
        all = {all.choices + own.choices, all.rewards + own.rewards};
    }
    return all;
}

}  // namespace stakes::bandit
