#include "experiments/bandit/models/model.hpp"

namespace stakes::bandit {
namespace {

// The deck chosen last counts as better by `stickiness`, a share of the reward range.
template <class Real>
struct Perseveration {
    Real alpha;
    Real stickiness;
    std::vector<Real> value;
    int last = -1;

    Perseveration(std::span<const Real> parameters, const Game& game)
        : alpha(parameters[0]), stickiness(parameters[1]), value(game.decks, game.start) {}
    Real preference(int deck) const { return deck == last ? value[deck] + stickiness : value[deck]; }
    void learn(int chosen, double reward) {
        value[chosen] += alpha * (reward - value[chosen]);
        last = chosen;
    }
};

}  // namespace

LearningModel perseveration() {
    return define<Perseveration>({"perseveration",
                                  "Softmax, with a pull towards (or away from) the deck chosen last",
                                  Rule::softmax,
                                  {{"alpha"}, {"stickiness", Parameter::Kind::spread, -5, 5, 0.05, 0.3}},
                                  Meaning::biased_reward});
}

}  // namespace stakes::bandit
