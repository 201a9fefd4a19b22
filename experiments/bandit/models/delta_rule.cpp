#include "experiments/bandit/models/model.hpp"

namespace stakes::bandit {
namespace {

// The chosen deck's value moves towards its card.
template <class Real>
struct DeltaRule {
    Real alpha;
    std::vector<Real> value;

    DeltaRule(std::span<const Real> parameters, const Game& game)
        : alpha(parameters[0]), value(game.decks, game.start) {}
    Real preference(int deck) const { return value[deck]; }
    void learn(int chosen, double reward) { value[chosen] += alpha * (reward - value[chosen]); }
};

}  // namespace

LearningModel softmax() {
    return define<DeltaRule>(
        {"softmax", "Delta rule; choices follow the differences between values", Rule::softmax, {{"alpha"}}});
}

LearningModel matching() {
    return define<DeltaRule>(
        {"matching", "Delta rule; choices follow the ratios between values", Rule::matching, {{"alpha"}}});
}

}  // namespace stakes::bandit
