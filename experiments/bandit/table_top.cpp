#include "experiments/bandit/table_top.hpp"

#include <algorithm>
#include <numeric>

#include "engine/core/random.hpp"

namespace stakes::bandit {
namespace {

// For each game and deck. When too few are left for a game, all are shuffled anew.
std::vector<Symbol> dealt_symbols(const Design& design, const TaskContext& context) {
    const Names& pictures = design.show.pictures;
    const int count = pictures.empty() ? pattern_count : static_cast<int>(pictures.size());
    std::vector<Symbol> dealt;
    int next = context.symbols_taken % count;
    for (int round = context.symbols_taken / count; std::ssize(dealt) < design.symbols_needed(); ++round, next = 0) {
        std::vector<int> order(count);
        std::iota(order.begin(), order.end(), 0);
        Random(context.symbol_seed, "symbols", round).shuffle(order);
        const int usable = (count - next) / design.deck_count() * design.deck_count();
        for (const int number : std::span(order).subspan(next, usable))
            dealt.push_back(pictures.empty() ? Symbol::pattern(number) : Symbol::picture(pictures[number]));
    }
    return dealt;
}

}  // namespace

TableTop::TableTop(Design played, const TaskContext& context, const Apparatus& screen, std::uint64_t cards_seed,
                   const std::vector<int>& order)
    : design(std::move(played)),
      apparatus(&screen),
      seed(cards_seed),
      dealer(design, seed, order),
      uses(design),
      goal(design.shown(design.criterion, design.planned_cards())),
      shows_bonus(design.offers_bonus() || context.stimulus_version == 1),  // which showed the sign for no bonus too
      keys(design.deck_keys()) {
    for (const Key key : keys) key_labels.push_back(screen.label(key));
    if (design.show.deals_symbols()) symbols = dealt_symbols(design, context);
    for (const Deck& deck : design.decks) {
        if (!deck.picture.empty()) symbols.push_back(Symbol::picture(deck.picture));
    }
    for (int place = 0; !uses.symbols && place < design.deck_count(); ++place) symbols.push_back(Symbol::suit(place));
}

// A suit goes with the deck's usual place, so counterbalancing the sides counterbalances the suits too.
const Symbol& TableTop::symbol_of(int deck) const {
    if (!uses.symbols) return symbols[dealer.usual_place(deck)];
    return symbols[(dealer.turn().game * design.deck_count() + deck) % symbols.size()];
}

Design practice_for(const Design& design, std::uint64_t seed) {
    Design practice = design;
    practice.trials = std::max(1, design.practice_trials);
    practice.games = 1;
    practice.schedule = "trial";
    practice.criterion = design.start_total + std::round((design.criterion - design.start_total) *
                                                         design.practice_trials / design.planned_cards());
    practice.on_offer = practice.transfer = practice.timing.break_every = 0;
    practice.offers.clear();
    practice.game_kinds.clear();
    practice.reversal = {};
    practice.show.symbols = Show().symbols;
    practice.show.pictures.clear();
    practice.decks.resize(design.places());

    // Where only a few cards exist, others would mislead.
    std::vector<Card> few;
    for (const Deck& deck : design.decks) {
        if (deck.kind() == Deck::Kind::chance || !deck.gains.empty() || design.restart)
            std::ranges::copy(deck.listed(), std::back_inserter(few));
    }
    for (int index = 0; index < practice.deck_count(); ++index) {
        Deck& deck = practice.decks[index] = {design.decks[index].name};
        for (int trial = 0; trial < practice.trials; ++trial) {
            Random random(seed, "practice", trial, index);
            const Card card =
                !few.empty()
                    ? few[random.below(static_cast<int>(few.size()))]
                    : Card{std::min(design.reward_max,
                                    design.reward_min +
                                        std::floor(random.uniform() * (design.reward_max - design.reward_min + 1)))};
            (design.has_losses() ? deck.gains : deck.cards).push_back(card.net + card.loss);
            if (design.has_losses()) deck.losses.push_back(card.loss);
        }
    }
    return practice;
}

}  // namespace stakes::bandit
