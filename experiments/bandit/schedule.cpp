#include "experiments/bandit/schedule.hpp"

#include <algorithm>
#include <numeric>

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

int total(const Schedule::Draws& draws) { return std::accumulate(draws.begin(), draws.end(), 0); }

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
}

int Schedule::index(int deck, const Draws& draws) const { return by_draw_ ? draws[deck] : total(draws); }

double Schedule::extreme_total(const Draws& draws, double sign) const {
    const int left = trials_ - total(draws);
    if (!by_draw_) {
        double sum = 0;
        for (int trial = trials_ - left; trial < trials_; ++trial) {
            double best = -infinity;
            for (const Numbers& means : means_) best = std::max(best, sign * means[trial]);
            sum += best;
        }
        return sum;
    }
    // Only how many more cards come from each deck matters: best[n] is the most that n draws earn from the decks so
    // far.
    Numbers best(left + 1, -infinity);
    best[0] = 0;
    for (std::size_t deck = 0; deck < means_.size(); ++deck) {
        const bool last = deck + 1 == means_.size();
        Numbers next = best;
        double earned = 0;
        for (int taken = 1; taken <= left; ++taken) {
            earned += sign * means_[deck][draws[deck] + taken - 1];
            for (int count = last ? left : taken; count <= (deck == 0 ? taken : left); ++count)
                next[count] = std::max(next[count], best[count - taken] + earned);
        }
        best = std::move(next);
    }
    return best[left];
}

bool Schedule::optimal(int deck, const Draws& draws) const {
    const int at = index(deck, draws);
    if (!by_draw_)
        return std::ranges::all_of(means_, [&](const Numbers& other) { return other[at] <= means_[deck][at]; });
    Draws after = draws;
    ++after[deck];
    const double best = extreme_total(draws, 1);
    return means_[deck][at] + extreme_total(after, 1) >= best - 1e-12 * (1 + std::abs(best));
}

}  // namespace stakes::bandit
