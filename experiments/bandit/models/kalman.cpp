#include "experiments/bandit/models/model.hpp"

namespace stakes::bandit {
namespace {

// Every deck's mean is taken to wander, so a deck left alone is learnt faster when it is drawn again.
// Variances are in units of the cards' own, which is also each deck's variance at the start.
template <class Real>
struct Kalman {
    Real drift;
    std::vector<Real> value;
    std::vector<Real> variance;

    Kalman(std::span<const Real> parameters, const Game& game)
        : drift(parameters[0]), value(game.decks, game.start), variance(game.decks, 1) {}
    Real preference(int deck) const { return value[deck]; }
    void learn(int chosen, double reward) {
        const Real gain = variance[chosen] / (variance[chosen] + 1);
        value[chosen] += gain * (reward - value[chosen]);
        variance[chosen] = gain;
        for (Real& each : variance) each += drift;
    }
};

}  // namespace

LearningModel kalman() {
    return define<Kalman>({"kalman",
                           "Softmax over a Kalman filter's estimates of drifting decks",
                           Rule::softmax,
                           {{"drift", Parameter::Kind::spread, 0, 20, 0.02, 1}}});
}

}  // namespace stakes::bandit
