#include "experiments/bandit/schedule.hpp"

#include <algorithm>
#include <numbers>

#include "engine/core/random.hpp"

namespace stakes::bandit {
namespace {

struct Pile {
    std::vector<Card> cards;
    Numbers means;
};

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

// Each segment's mean and length, starting again if need be, until there is a card for every trial.
template <class Take>
void each_segment(const Deck& deck, int trials, Take take) {
    for (int made = 0, at = 0; made < trials; at = (at + 1) % static_cast<int>(deck.means.size())) {
        const int length = deck.lengths.empty() ? trials : static_cast<int>(deck.lengths[at]);
        take(deck.means[at], length);
        made += length;
    }
}

Pile segments_pile(const Design& design, const Deck& deck, Random& random) {
    Pile pile;
    each_segment(deck, design.trials, [&](double mean, int length) {
        for (const double card : segment(design, mean, length, random)) pile.cards.push_back({card});
        pile.means.resize(pile.cards.size(), mean);
    });
    return pile;
}

double drifted(double offset, const Drift& drift, Random& random) {
    return drift.sd == 0 ? offset : (1 - drift.pull) * offset + drift.sd * random.portable_normal();
}

Pile normal_pile(const Design& design, const Deck& deck, Random& random) {
    Pile pile;
    double offset = deck.mean_sd * random.portable_normal();
    // Whole, like the cards, unless it is where a walk begins.
    if (design.drift.sd == 0) offset = std::round(offset);
    each_segment(deck, design.trials, [&](double mean, int length) {
        for (int left = std::min(length, design.trials); left > 0; --left) {
            const double card = std::round(pile.means.emplace_back(mean + offset) + deck.sd * random.portable_normal());
            pile.cards.push_back({std::clamp(card, std::ceil(design.reward_min), std::floor(design.reward_max))});
            offset = drifted(offset, design.drift, random);
        }
    });
    return pile;
}

// Rounded, since libraries differ in the last bits, and a replay must record the same.
double clipped_mean(const Design& design, double mean, double sd) {
    const auto cut_off = [&](double room) {
        const double z = room / sd;
        return z > 7 ? 0
                     : sd * (std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi) -
                             z * std::erfc(z / std::numbers::sqrt2) / 2);
    };
    return std::round(1e3 * (mean + cut_off(mean - std::ceil(design.reward_min)) -
                             cut_off(std::floor(design.reward_max) - mean))) /
           1e3;
}

// It goes on from game to game. A card's expected value is the mean of its stretch of the list.
Pile listed_pile(const Design& design, const Deck& deck, int game) {
    const std::vector<Card> listed = deck.listed();
    const auto size = static_cast<int>(listed.size());
    const Numbers lengths =
        !deck.lengths.empty() ? deck.lengths : Numbers{static_cast<double>(design.games > 1 ? design.trials : size)};
    Numbers means;
    for (std::size_t at = 0; std::ssize(means) < size; ++at) {
        const int length =
            std::min(static_cast<int>(lengths[at % lengths.size()]), size - static_cast<int>(means.size()));
        double sum = 0;
        for (const Card& card : std::span(listed).subspan(means.size(), length)) sum += card.net;
        means.resize(means.size() + length, sum / length);
    }
    Pile pile;
    for (int trial = game * design.trials; trial < (game + 1) * design.trials; ++trial) {
        pile.cards.push_back(listed[trial % size]);
        pile.means.push_back(means[trial % size]);
    }
    return pile;
}

// One card, or a run of them in exact shares.
std::vector<Card> drawn_by_chance(const std::vector<Card>& listed, std::span<const double> chances, int exact_in,
                                  Random& random) {
    std::vector<Card> run;
    for (std::size_t at = 0; at < listed.size(); ++at)
        run.insert(run.end(), std::lround(chances[at] * exact_in), listed[at]);
    random.shuffle(run);
    if (exact_in > 0) return run;
    std::size_t at = 0;
    for (double left = random.uniform() - chances[0]; left > 0 && at + 1 < listed.size();) left -= chances[++at];
    return {listed[at]};
}

Pile chance_pile(const Design& design, const Deck& deck, Random& random) {
    const std::vector<Card> listed = deck.listed();
    Pile pile;
    for (std::size_t stretch = 0; std::ssize(pile.cards) < design.trials; stretch = (stretch + 1) % deck.stretches()) {
        const std::size_t end =
            pile.cards.size() + static_cast<std::size_t>(deck.lengths.empty() ? design.trials : deck.lengths[stretch]);
        while (pile.cards.size() < end)
            std::ranges::copy(drawn_by_chance(listed, deck.chances_in(stretch), deck.exact_in, random),
                              std::back_inserter(pile.cards));
        pile.means.resize(pile.cards.size(), deck.mean_by_chance(stretch));
    }
    return pile;
}

Pile drifting_chance_pile(const Design& design, const Deck& deck, Random& random) {
    const std::vector<Card> two = deck.listed();
    const double width = two[0].net - two[1].net;
    Pile pile;
    for (double chance = deck.chances[0]; std::ssize(pile.cards) < design.trials;) {
        pile.cards.push_back(two[random.uniform() < chance ? 0 : 1]);
        pile.means.push_back(two[1].net + chance * width);
        if (width == 0) continue;
        const double moved =
            deck.chances[0] + drifted((chance - deck.chances[0]) * width, design.drift, random) / width;
        chance = std::abs(moved - 2 * std::round(moved / 2));
    }
    return pile;
}

Pile pile_of(const Design& design, const Deck& deck, int game, Random random) {
    switch (deck.kind()) {
        case Deck::Kind::segments: return segments_pile(design, deck, random);
        case Deck::Kind::normal: return normal_pile(design, deck, random);
        case Deck::Kind::listed: return listed_pile(design, deck, game);
        default:
            return (design.drift.sd > 0 && deck.can_drift() ? drifting_chance_pile : chance_pile)(design, deck, random);
    }
}

}  // namespace

Schedule::Schedule(const Design& design, std::uint64_t seed, int game) : trials_(design.trials) {
    if (!design.game_kinds.empty()) {
        kind_ = &design.game_kinds[balanced_option(seed, "games", game, static_cast<int>(design.game_kinds.size()))];
        trials_ = static_cast<int>(kind_->trials.value_or(trials_));
    }
    for (int index = 0; index < design.deck_count(); ++index) {
        std::optional<Deck> moved;
        if (kind_ != nullptr && !kind_->means.empty()) moved = design.decks[index].with_mean(kind_->means[index]);
        const Deck& deck = moved ? *moved : design.decks[index];
        Pile pile = pile_of(design, deck, game, Random(seed, "cards", index, game));
        pile.means.resize(trials_);
        expected_.emplace_back();
        for (const double mean : deck.sd > 0 ? std::span(pile.means) : std::span<double>())
            expected_.back().push_back(clipped_mean(design, mean, deck.sd));
        means_.push_back(std::move(pile.means));
        cards_.emplace_back();
        losses_.emplace_back();
        for (const Card& card : std::span(pile.cards).first(trials_)) {
            cards_.back().push_back(card.net);
            if (!deck.gains.empty()) losses_.back().push_back(card.loss);
        }
    }
}

BestDraws Schedule::plans_by_expectation() const {
    std::vector<Numbers> decks;
    for (int deck = 0; deck < std::ssize(means_); ++deck) decks.push_back(expected(deck));
    return BestDraws(decks);
}

bool Schedule::keeps_best(int deck, const Draws& draws) {
    if (!best_draws_) best_draws_ = plans_by_expectation();
    return best_draws_->keeps_best(deck, draws);
}

}  // namespace stakes::bandit
