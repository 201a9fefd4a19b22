#pragma once

#include "engine/core/random.hpp"
#include "experiments/bandit/fitting/fitter.hpp"

namespace stakes::bandit {

// A plausible learner. Parameters with a log link are drawn for the range before a condition's scale and shift, and so
// are the same in every condition, as the slides' argument needs.
Estimates draw_learner(const Design& design, const ModelInfo& model, const Estimates& given, Random& random);

// A learning model that chooses for itself. Decks are numbered as the design lists them.
class Chooser {
public:
    Chooser(const Design& design, const ModelInfo& model, const Estimates& parameters);
    Chooser(const Chooser&) = delete;
    Chooser& operator=(const Chooser&) = delete;

    // Throws CannotPlay if the model gives no probabilities.
    int choose(Random& random);
    void learn(int deck, double points);

private:
    formula::TracedTrial weigh_decks();
    [[noreturn]] void give_up(const formula::Obstacle& obstacle) const;

    const Design* design_;
    std::shared_ptr<const formula::Model> model_;
    std::vector<int> places_;  // each deck's among the model's
    std::vector<formula::Situation> situations_;
    formula::Tracer tracer_;
    int trial_ = 1;
};

std::unique_ptr<Player> make_player(const Design& design, const ModelInfo& model, const Estimates& parameters,
                                    const Random& random);

}  // namespace stakes::bandit
