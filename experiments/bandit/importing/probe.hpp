#pragma once

#include <vector>

#include "engine/model/statistics.hpp"

// A plain learner, by which readings of the same trials are compared before anything is fitted.

namespace stakes::bandit {

struct Draw {
    std::size_t row = 0;  // of the trials
    int person = 0;
    bool opens = false;  // a game
    bool scored = true;
    double reward = missing;
    int chosen = 0;
    int context = 0;
    int decks = 0;             // how many there are, if all are on offer
    std::vector<int> offered;  // otherwise
};

// Gives the draws these rewards, in each person's standard deviations from the middle of their range.
void give_rewards(std::vector<Draw>& draws, const Sample& rewards);

// How much better than chance the learner predicts, in log likelihood. Each person's is averaged over some learning
// rates and temperatures, and over no learning at all.
struct Support {
    double choices = 0;
    double rewards = 0;

    double total() const { return choices + rewards; }
};

Support support_for(const std::vector<Draw>& draws);

}  // namespace stakes::bandit
