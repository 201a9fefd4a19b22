#pragma once

#include "engine/core/random.hpp"
#include "experiments/bandit/fitting/space.hpp"

namespace stakes::bandit {

// A plausible learner. Gamma is drawn per raw point and the same way in every condition, as the slides' argument needs.
Estimates draw_learner(const Design& design, const LearningModel& model, const Estimates& given, Random& random);

// A learning model that chooses for itself.
class Chooser {
public:
    Chooser(const Design& design, const LearningModel& model, const Estimates& parameters);

    int choose(Random& random);
    void learn(int deck, double points);

private:
    const LearningModel* model_;
    Choices setting_;  // without draws
    Values values_{};
    double gamma_ = 1;
    std::unique_ptr<Learner> learner_;  // none before the first card, when all decks are alike
    Sample preferences_;
    Sample probabilities_;
};

std::unique_ptr<Player> make_player(const Design& design, const LearningModel& model, const Estimates& parameters,
                                    const Random& random);

}  // namespace stakes::bandit
