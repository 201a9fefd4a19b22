#include "experiments/bandit/models/model.hpp"

namespace stakes::bandit {
namespace {

// A good card also makes the other decks look worse.
template <class Real>
struct Unchosen {
    std::array<Real, 2> rates;  // alpha, and minus beta
    std::vector<Real> value;

    Unchosen(std::span<const Real> parameters, const Game& game)
        : rates{parameters[0], 0 - parameters[1]}, value(game.decks, game.start) {}
    Real preference(int deck) const { return value[deck]; }
    void learn(int chosen, double reward) {
        const Real error = reward - value[chosen];
        for (int deck = 0; deck < std::ssize(value); ++deck) value[deck] += rates[deck == chosen ? 0 : 1] * error;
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
