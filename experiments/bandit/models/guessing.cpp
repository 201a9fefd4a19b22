#include "experiments/bandit/models/model.hpp"

namespace stakes::bandit {
namespace {

// The baseline that any model of learning must beat.
template <class Real>
struct Guessing {
    Guessing(std::span<const Real> /*parameters*/, const Game& /*game*/) {}
    Real preference(int /*deck*/) const { return 0; }
    void learn(int /*chosen*/, double /*reward*/) {}
};

}  // namespace

LearningModel guessing() {
    return define<Guessing>({"guessing", "Every deck is equally likely", Rule::given, {}, Meaning::none});
}

}  // namespace stakes::bandit
