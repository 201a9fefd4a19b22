#include "experiments/bandit/models/model.hpp"

namespace stakes::bandit {
namespace {

// Rewards add up, and every deck's sum fades. Sums start from no points, so a shift changes this model.
template <class Real>
struct Decay {
    Real kept;
    double nothing;
    std::vector<Real> sum;

    Decay(std::span<const Real> parameters, const Game& game)
        : kept(1 - parameters[0]), nothing(game.nothing), sum(game.decks, 0) {}
    Real preference(int deck) const { return sum[deck]; }
    void learn(int chosen, double reward) {
        for (Real& each : sum) each *= kept;
        sum[chosen] += reward - nothing;
    }
};

}  // namespace

LearningModel decay() {
    return define<Decay>({"decay",
                          "Softmax over sums of rewards that fade on every trial",
                          Rule::softmax,
                          {{"decay", Parameter::Kind::rate, 0, 1, 0.4, 0.9}},
                          Meaning::summed_reward});
}

}  // namespace stakes::bandit
