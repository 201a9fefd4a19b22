#pragma once

#include "engine/core/clock.hpp"
#include "engine/core/record.hpp"

namespace stakes::bandit {

enum class Side { left, middle, right };

constexpr auto spellings(Side /*side*/) { return std::array{"left", "middle", "right"}; }

struct Record {
    std::string choice;
    Side side = Side::middle;
    int position = 0;
    double reward = missing;
    double adjusted_reward = missing;
    double total = missing;
    std::optional<bool> optimal;
    double rt_ms = missing;
    int decks = 0;
    double reward_min = missing;
    double reward_max = missing;
    Nanoseconds onset_ns = 0;
    Nanoseconds press_ns = 0;

    void describe(RecordVisitor& visitor);
};

}  // namespace stakes::bandit
