#pragma once

#include "experiments/sell_wait/design.hpp"

namespace stakes::sell_wait {

struct Item {
    int number = 0;  // in the plan, from 1
    int block = 0;   // from 1; 0 in the practice
    bool good_first = true;
    double coherence = 0;
    double cost = 0;
    int switch_frame = 2;
};

// A participant's main trials in order, and their practice trials.
std::vector<Item> plan_trials(const Design& design, const TaskContext& context);
std::vector<Item> plan_practice(const Design& design, const TaskContext& context);

}  // namespace stakes::sell_wait
