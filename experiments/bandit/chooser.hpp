#pragma once

#include "engine/core/random.hpp"
#include "engine/formula/trace.hpp"
#include "engine/model/fit.hpp"
#include "experiments/bandit/dealer.hpp"

namespace stakes::bandit {

inline Limits shown_range(const Design& design) {
    return {design.shown(design.reward_min), design.shown(design.reward_max)};
}

// A learning model that chooses for itself.
class Chooser {
public:
    Chooser(const Design& design, const ModelInfo& model, const Estimates& parameters);
    Chooser(const Chooser&) = delete;
    Chooser& operator=(const Chooser&) = delete;

    // Draws on the dealer's turn, and learns from what it would then be shown. Throws CannotPlay if the model gives no
    // probabilities.
    int draw(const Dealer& dealer, Random& random);

private:
    std::vector<formula::Situation> list_situations();
    void open_game(double first_card);
    formula::TracedTrial weigh(const Turn& turn);
    int choose(const Dealer& dealer, Random& random);
    void learn(const Dealer& dealer, int deck);

    const Design* design_;
    std::shared_ptr<const formula::Model> model_;
    std::vector<int> places_;          // each deck's among the model's
    std::vector<std::size_t> starts_;  // by offering: its situation of choosing, after which come those of learning
    std::vector<formula::Situation> situations_;
    formula::Tracer tracer_;
    Sample numbers_;
    int game_ = -1;
    int trial_ = 1;
};

}  // namespace stakes::bandit
