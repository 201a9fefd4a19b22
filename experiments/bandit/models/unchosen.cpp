#include "experiments/bandit/models/model.hpp"

namespace stakes::bandit {
namespace {

// A good card also makes the other decks look worse.
template <class Real>
struct Unchosen {
    Real alpha;
    Real beta;
    std::vector<Real> value;

    Unchosen(std::span<const Real> parameters, const Game& game)
        : alpha(parameters[0]), beta(parameters[1]), value(game.decks, game.start) {}
    Real preference(int deck) const { return value[deck]; }
    void learn(int chosen, double reward) {
        const Real error = reward - value[chosen];
        const Real moved = value[chosen] + alpha * error;
        const Real loss = beta * error;
        for (Real& each : value) each -= loss;
        value[chosen] = moved;
    }
};

}  // namespace

LearningModel unchosen() {
    return define<Unchosen>({"unchosen",
                             "Softmax, and the decks not chosen move the other way",
                             Rule::softmax,
                             {{"alpha"}, {"beta", Parameter::Kind::share, 0, 1, 0.3, 1}}});
}

}  // namespace stakes::bandit
