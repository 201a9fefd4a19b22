#include "experiments/bandit/models/model.hpp"

namespace stakes::bandit {
namespace {

using std::abs;

// Cards above a deck's value are learnt at one rate, and cards below it at another.
template <class Real>
struct GainLoss {
    Real mean_rate;
    Real half_gap;
    std::vector<Real> value;

    GainLoss(std::span<const Real> parameters, const Game& game)
        : mean_rate((parameters[0] + parameters[1]) / 2),
          half_gap((parameters[0] - parameters[1]) / 2),
          value(game.decks, game.start) {}
    Real preference(int deck) const { return value[deck]; }
    void learn(int chosen, double reward) {
        const Real error = reward - value[chosen];
        value[chosen] += mean_rate * error + half_gap * abs(error);
    }
};

}  // namespace

LearningModel gain_loss() {
    return define<GainLoss>({"gain-loss",
                             "Softmax, with separate rates for better and worse cards than expected",
                             Rule::softmax,
                             {{"alpha_gain"}, {"alpha_loss"}}});
}

}  // namespace stakes::bandit
