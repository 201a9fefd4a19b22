#include "experiments/bandit/reach.hpp"

#include <algorithm>

#include "engine/model/statistics.hpp"

namespace stakes::bandit {
namespace {

// Takes the deck that `worth` rates highest on every trial. Returns the sum of those ratings.
template <class Worth>
double play_greedily(Dealer& dealer, Worth worth, bool may_miss = false) {
    double sum = 0;
    while (!dealer.done()) {
        std::pair<double, int> best{may_miss ? 0 : -infinity, Dealer::miss};
        for (const int deck : dealer.turn().decks) {
            if (dealer.turn().allows(deck)) best = std::max(best, {worth(deck), deck});
        }
        sum += dealer.turn().transfer ? 0 : best.first;
        dealer.take(best.second);
    }
    return sum;
}

// Exact where no choice changes what later trials hold.
Reach reach_trial_by_trial(const Design& design, std::uint64_t seed) {
    const bool may_miss = design.timing.deadline_seconds.has_value();
    Dealer best(design, seed);
    Dealer worst = best;
    Dealer expected = best;
    const auto card = [&](int deck) { return best.cards_if(deck).at(deck).net; };
    const auto negated_card = [&](int deck) { return -worst.cards_if(deck).at(deck).net; };
    play_greedily(best, card, may_miss);
    play_greedily(worst, negated_card, may_miss);
    const double by_means = play_greedily(expected, [&](int deck) { return expected.mean_if(deck); });
    return {best.earned(), worst.earned(), design.start_total + by_means, expected.played()};
}

// For each number of draws up to `trials`, the most that the top cards of the piles can give. BestDraws knows neither
// short piles nor fewer draws.
Numbers most_from_tops(const std::vector<Numbers>& piles, std::size_t trials) {
    Numbers most(trials + 1, -infinity);
    most[0] = 0;
    for (const Numbers& pile : piles) {
        const Numbers without = most;
        double sum = 0;
        for (std::size_t taken = 1; taken <= pile.size(); ++taken) {
            sum += pile[taken - 1];
            for (std::size_t draws = taken; draws <= trials; ++draws)
                most[draws] = std::max(most[draws], without[draws - taken] + sum);
        }
    }
    return most;
}

// As if one could always draw from whichever deck holds a pile. A `sign` of -1 gives the least, negated.
double most_in_game(const Design& design, const Schedule& schedule, const Draws& times_offered, double sign) {
    const bool may_draw_fewer = design.timing.deadline_seconds || design.reversal.ends_games();
    std::vector<Numbers> piles(design.decks.size());
    for (int deck = 0; deck < design.deck_count(); ++deck) {
        for (const double card : std::span(schedule.cards(deck)).first(times_offered.at(deck)))
            piles[deck].push_back(sign * card);
    }
    if (design.by_draw() && design.reversal.misleading.empty()) {
        const Numbers most = most_from_tops(piles, schedule.trials());
        return may_draw_fewer ? std::ranges::max(most) : most.back();
    }
    double sum = 0;
    double card = -infinity;
    for (int trial = 0; trial < schedule.trials(); ++trial) {
        // By draw, a misleading card stays on its pile, so any earlier card may come again.
        if (!design.by_draw()) card = -infinity;
        for (const Numbers& pile : piles) card = std::max(card, pile[trial]);
        sum += may_draw_fewer ? std::max(0.0, card) : card;
    }
    return sum;
}

Reach reach_game_by_game(const Design& design, std::uint64_t seed) {
    std::vector<Draws> times_offered(design.games);
    for (Dealer dealer(design, seed); !dealer.done() && !dealer.turn().transfer; dealer.take(Dealer::miss)) {
        for (const int deck : dealer.turn().decks) ++times_offered[dealer.turn().game].at(deck);
    }
    const Tally start{design.start_total, design.planned_cards()};
    Reach reach{start, start, {}, design.planned_cards()};
    for (int game = 0; game < design.games; ++game) {
        const Schedule schedule(design, seed, game);
        reach.best.total += most_in_game(design, schedule, times_offered[game], 1);
        reach.worst.total -= most_in_game(design, schedule, times_offered[game], -1);
        if (design.rewards_planning())
            reach.best_expected = reach.best_expected.value_or(design.start_total) + schedule.best_expected_total();
    }
    if (design.reversal.ends_games()) reach.fewest_trials = reach_trial_by_trial(design, seed).fewest_trials;
    return reach;
}

}  // namespace

Reach reach_of(const Design& design, std::uint64_t seed) {
    const bool choices_move_cards = design.by_draw() || design.reversal.follows_choices();
    Reach reach = choices_move_cards ? reach_game_by_game(design, seed) : reach_trial_by_trial(design, seed);
    // A missed trial has no card to shift, so the total on the screen can go with the number of misses.
    if (design.timing.deadline_seconds && design.shift != 0) {
        reach.best.cards = design.shift > 0 ? design.planned_cards() : 0;
        reach.worst.cards = design.planned_cards() - reach.best.cards;
        reach.best_expected.reset();
    }
    return reach;
}

double money_for(const Design& design, const Tally& earned, bool finished) {
    return earned.total * design.money_per_point +
           (finished && design.wins(earned.total, earned.cards) ? design.bonus : 0);
}

}  // namespace stakes::bandit
