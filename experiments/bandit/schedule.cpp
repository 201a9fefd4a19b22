#include "experiments/bandit/schedule.hpp"

#include <algorithm>

#include "engine/core/random.hpp"

namespace stakes::bandit {
namespace {

Numbers segment(const Design& design, double mean, int length, Random& random) {
    const double base = std::floor(mean);
    const auto reach = static_cast<int>(
        std::min({static_cast<double>(design.spread), base - design.reward_min, design.reward_max - std::ceil(mean)}));
    Numbers cards;
    for (int round = 0; round < length / (2 * reach + 1); ++round) {
        for (int offset = -reach; offset <= reach; ++offset) cards.push_back(base + offset);
    }
    // What is left over goes in pairs that cancel, spaced evenly over the spread.
    const auto pairs = static_cast<std::int64_t>(length - cards.size()) / 2;
    for (std::int64_t pair = 0; pair < pairs; ++pair) {
        const std::int64_t offset = 1 + (2 * pair + 1) * reach / (2 * pairs);
        cards.insert(cards.end(), {base - static_cast<double>(offset), base + static_cast<double>(offset)});
    }
    cards.resize(length, base);
    random.shuffle(cards);
    for (auto raised = std::lround((mean - base) * length); raised > 0; --raised) ++cards[raised - 1];
    random.shuffle(cards);
    return cards;
}

}  // namespace

Schedule::Schedule(const Design& design, std::uint64_t seed) : trials_(design.trials), by_draw_(design.by_draw()) {
    for (const Deck& deck : design.decks) {
        Random random(seed, "cards", static_cast<int>(cards_.size()));
        Numbers& cards = cards_.emplace_back(deck.cards);
        Numbers& means = means_.emplace_back(deck.cards);
        for (std::size_t at = 0; at < deck.means.size(); ++at) {
            std::ranges::copy(segment(design, deck.means[at], static_cast<int>(deck.lengths[at]), random),
                              std::back_inserter(cards));
            means.resize(cards.size(), deck.means[at]);
        }
        cards.resize(trials_);
        means.resize(trials_);
    }
    if (by_draw_) best_draws_ = BestDraws(means_);
}

int Schedule::index(int deck, const Draws& draws) const { return by_draw_ ? draws[deck] : count_of(draws); }

double Schedule::most_from(const std::vector<Numbers>& decks) const {
    if (by_draw_) return BestDraws(decks).plan({}).total;
    double sum = 0;
    for (int trial = 0; trial < trials_; ++trial) {
        double best = -infinity;
        for (const Numbers& cards : decks) best = std::max(best, cards[trial]);
        sum += best;
    }
    return sum;
}

double Schedule::worst_total() const {
    std::vector<Numbers> negated = cards_;
    for (Numbers& cards : negated) std::ranges::transform(cards, cards.begin(), std::negate());
    return -most_from(negated);
}

bool Schedule::optimal(int deck, const Draws& draws) {
    if (by_draw_) return best_draws_.keeps_best(deck, draws);
    const int trial = count_of(draws);
    return std::ranges::all_of(means_, [&](const Numbers& other) { return other[trial] <= means_[deck][trial]; });
}

}  // namespace stakes::bandit
