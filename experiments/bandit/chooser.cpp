#include "experiments/bandit/chooser.hpp"

#include <algorithm>

#include "engine/analysis/fitting.hpp"
#include "experiments/bandit/fitting/decks.hpp"
#include "experiments/bandit/fitting/fitter.hpp"
#include "experiments/bandit/trial.hpp"

namespace stakes::bandit {
namespace {

CannotPlay cannot_play(const formula::Model& model, const formula::Obstacle& obstacle, int trial) {
    using Kind = formula::Obstacle::Kind;
    const std::string where = fmt::format("on simulated trial {}", trial);
    return CannotPlay{fmt::format("{} cannot play this task: {}", model.name,
                                  obstacle.kind == Kind::unmet_need ? "it needs " + model.needs[obstacle.which].what
                                  : obstacle.kind == Kind::not_probabilities ? fault_of(model, obstacle, where).what()
                                                                             : "it is undefined " + where)};
}

}  // namespace

Chooser::Chooser(const Design& design, const ModelInfo& model, const Estimates& parameters)
    : design_(&design),
      model_(model.formulas),
      situations_(list_situations()),
      tracer_(*model_, situations_, values_of(model, parameters)) {}

std::vector<formula::Situation> Chooser::list_situations() {
    Names sorted = names_of(design_->decks);
    sort_decks(sorted);
    for (const Deck& deck : design_->decks) places_.push_back(index_of(sorted, deck.name));
    const int decks = design_->deck_count();
    std::vector<formula::Situation> all{{.options = decks, .opens = true}};
    for (const Offering& offering : design_->offerings()) {
        std::vector<int> on_offer;
        for (const int deck : offering.decks) on_offer.push_back(places_[deck]);
        std::ranges::sort(on_offer);
        const std::vector<int> offered = std::ssize(on_offer) < decks ? on_offer : std::vector<int>();
        starts_.push_back(all.size());
        all.push_back({.options = decks, .scored = true, .offered = offered});
        for (const int deck : offering.feedback == Feedback::none ? std::span<const int>() : offering.decks) {
            all.push_back({.options = decks, .learns = true, .chosen = places_[deck], .offered = offered});
            if (offering.feedback == Feedback::complete)
                std::ranges::remove_copy(on_offer, std::back_inserter(all.back().also_seen), places_[deck]);
        }
    }
    return all;
}

void Chooser::open_game(double first_card) {
    tracer_.step(0, game_numbers(shown_range(*design_), design_->fit, first_card).data());
}

formula::TracedTrial Chooser::weigh(const Turn& turn) {
    return tracer_.step(starts_[turn.offer], trial_numbers(trial_, missing).data());
}

int Chooser::draw(const Dealer& dealer, Random& random) {
    const Turn& turn = dealer.turn();
    if (std::exchange(game_, turn.game) != turn.game) {
        trial_ = 1;
        open_game(missing);
    }
    const int deck = turn.forced >= 0 ? turn.forced : choose(dealer, random);
    if (turn.feedback != Feedback::none) learn(dealer, deck);
    ++trial_;
    return deck;
}

int Chooser::choose(const Dealer& dealer, Random& random) {
    const formula::TracedTrial trial = weigh(dealer.turn());
    if (const auto obstacle = obstacle_in(trial, 0)) throw cannot_play(*model_, *obstacle, trial_);
    double left = random.uniform();
    for (const int deck : dealer.offering().decks) {
        left -= trial.probabilities[places_[deck]];
        if (left <= 0) return deck;
    }
    return dealer.offering().decks.back();
}

void Chooser::learn(const Dealer& dealer, int deck) {
    const Turn& turn = dealer.turn();
    const CardsOnOffer cards = dealer.cards_if(deck);
    const double points = design_->shown(cards.at(deck).net);
    // The start value may be the first card, which is known only now.
    if (trial_ == 1) open_game(points);
    if (trial_ == 1 && turn.forced < 0) weigh(turn);
    const auto own =
        trial_numbers(trial_, points, design_->has_losses() ? gain_and_loss(*design_, cards.at(deck)).first : missing);
    numbers_.assign(own.begin(), own.end());
    numbers_.push_back(points);
    const std::vector<int>& decks = dealer.offering().decks;
    const std::size_t situation = starts_[turn.offer] + 1 + (std::ranges::find(decks, deck) - decks.begin());
    for (const int place : situations_[situation].also_seen)
        numbers_.push_back(design_->shown(cards.at(std::ranges::find(places_, place) - places_.begin()).net));
    tracer_.step(situation, numbers_.data());
}

}  // namespace stakes::bandit
