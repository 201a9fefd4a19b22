#include <fmt/core.h>

#include <algorithm>

#include "experiments/bandit/analysis/analysis.hpp"
#include "experiments/bandit/chooser.hpp"
#include "experiments/bandit/fitting/models.hpp"
#include "experiments/bandit/reach.hpp"

namespace stakes::bandit {
namespace {

Sample totals_of_learners(const Design& design, const Dealer& fresh, double alpha, double beta, double gamma) {
    const int learners = std::clamp(20'000 / design.planned_cards(), 20, 250);
    Sample totals(learners);
    for (int learner = 0; learner < learners; ++learner) {
        Random random(0, "good learner", learner);
        Chooser chooser(design, learning_model("unchosen"),
                        {{"alpha", alpha},
                         {"beta", beta},
                         {"gamma", gamma / (design.scale * (design.reward_max - design.reward_min))}});
        Dealer dealer = fresh;
        while (!dealer.done() && !dealer.turn().transfer) dealer.take(chooser.draw(dealer, random));
        totals[learner] = dealer.earned().total;
    }
    return totals;
}

double share_winning(const Design& design, const Sample& totals) {
    const auto winners = std::ranges::count_if(totals, [&](double total) { return total >= design.criterion - 1e-9; });
    return static_cast<double>(winners) / static_cast<double>(totals.size());
}

}  // namespace

Figure schedule_figure(const Design& design, std::uint64_t seed) {
    const Schedule schedule(design, seed);
    const bool shows_reversals =
        !design.reversal.after.empty() && design.schedule == "trial" && !design.offers_subsets();
    Figure figure{
        "schedule",
        fmt::format("{}{}: each deck's cards (points) and their means (lines), in adjusted points{}.",
                    design.dealt == "own" ? "An example of the reward schedule" : "The reward schedule",
                    design.games > 1 ? " of the first game" : "",
                    design.reversal.happens() && !shows_reversals ? ", as they would be with no reversal" : ""),
        {},
        {},
        1,
        0.32};
    Panel panel{"",
                {design.by_draw()             ? "Draw from the deck"
                 : design.schedule == "offer" ? "Offer of the deck"
                                              : "Trial"},
                {"Adjusted points", design.reward_min, design.reward_max}};
    for (int deck = 0; deck < design.deck_count(); ++deck) {
        figure.legend.push_back("Deck " + design.decks[deck].name);
        Sample cards = schedule.cards(deck);
        Sample means = schedule.means(deck);
        for (int trial = 0; shows_reversals && trial < schedule.trials(); ++trial) {
            const auto passed = std::ranges::upper_bound(design.reversal.after, trial) - design.reversal.after.begin();
            const int source = static_cast<int>(deck + passed) % design.deck_count();
            cards[trial] = schedule.cards(source)[trial];
            means[trial] = schedule.means(source)[trial];
        }
        panel.marks.push_back({Mark::Kind::points, deck, counting(cards.size()), cards});
        means.push_back(means.back());
        panel.marks.push_back({Mark::Kind::steps, deck, counting(means.size(), 0.5), means});
    }
    figure.panels.push_back(std::move(panel));
    return figure;
}

Advice advise(const Design& design, std::uint64_t seed) {
    if (design.bonus == 0) return {};
    Design usual = design;
    usual.fit = {};
    const Dealer dealer(usual, seed);
    // The learner with the best chance, or among those with none, the best mean.
    std::pair<double, double> best{0, -infinity};
    for (const double alpha : {0.1, 0.3, 0.6, 0.9}) {
        for (const auto& [gamma, share] : {std::pair{4.0, 0.0}, {10, 0}, {25, 0}, {10, 1}, {40, 1}}) {
            const Sample totals =
                totals_of_learners(usual, dealer, alpha, share * alpha / (design.deck_count() - 1), gamma);
            best = std::max(best, {share_winning(design, totals), mean(totals)});
        }
    }
    const auto [chance, earned] = best;
    Advice advice;
    advice.section.paragraphs.push_back(
        fmt::format("A good simulated learner earns {} points on average, and wins the bonus in {} of games.",
                    plain(design.shown(earned, design.planned_cards()), 0), percent(chance)));
    if (const Reach reach = reach_of(design, seed); design.criterion > reach.best.total && chance < 0.05) {
        advice.warnings.push_back(fmt::format(
            "The bonus is out of reach: the criterion is {}, and the best play earns {}{}. Lower the criterion.",
            plain(design.criterion), reach.best_expected ? "" : "at most ", plain(reach.best.total)));
    } else if (chance < 0.05) {
        advice.warnings.push_back(
            fmt::format("The bonus is all but out of reach: the criterion is {}, and a good learner averages {}. Lower "
                        "the criterion.",
                        plain(design.criterion), plain(earned, 0)));
    } else if (design.criterion <= design.start_total &&
               share_winning(design, totals_of_learners(usual, dealer, 0, 0, 0)) > 0.95) {
        advice.warnings.push_back(
            fmt::format("The bonus needs no learning: the total starts at {}, and guessing keeps it above the "
                        "criterion of {}. Raise the criterion.",
                        plain(design.start_total), plain(design.criterion)));
    }
    return advice;
}

}  // namespace stakes::bandit
