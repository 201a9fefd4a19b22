#include "experiments/bandit/models/model.hpp"

namespace stakes::bandit {
namespace {

using std::log;

// A win is a card above the middle of the range. A shift goes to any other deck alike.
template <class Real>
struct WinStay {
    Real stay_after_win;
    Real shift_after_win;
    Real stay_after_loss;
    Real shift_after_loss;
    int last = -1;
    bool won = false;

    WinStay(std::span<const Real> parameters, const Game& game)
        : stay_after_win(log(parameters[0])),
          shift_after_win(log((1 - parameters[0]) / (game.decks - 1))),
          stay_after_loss(log(1 - parameters[1])),
          shift_after_loss(log(parameters[1] / (game.decks - 1))) {}
    Real preference(int deck) const {
        if (won) return deck == last ? stay_after_win : shift_after_win;
        return deck == last ? stay_after_loss : shift_after_loss;
    }
    void learn(int chosen, double reward) {
        last = chosen;
        won = reward > 0;
    }
};

}  // namespace

LearningModel win_stay() {
    return define<WinStay>({"win-stay",
                            "Stay after a win and shift after a loss, each with its own probability",
                            Rule::given,
                            {{"win_stay", Parameter::Kind::plain, 0.001, 0.999, 0.6, 0.98},
                             {"lose_shift", Parameter::Kind::plain, 0.001, 0.999, 0.3, 0.9}},
                            Meaning::none});
}

}  // namespace stakes::bandit
