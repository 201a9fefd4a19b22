#pragma once

#include "engine/core/task.hpp"

namespace stakes::sell_wait {

namespace column {
enum Index {
    block,
    item,
    first_state,
    coherence,
    cost,
    switch_frame,
    sale_frame,
    sale_state,
    forced,
    payoff,
    total,
    rt_ms,
    dropped_frames,
    lost_focus,
    excluded,
    onset_ns,
    press_ns
};
}

constexpr std::string_view too_early = "too_early";  // outcomes
constexpr std::string_view repeated = "repeated";
constexpr std::string_view abandoned = "abandoned";
constexpr std::string_view motion_check = "motion_check";  // a phase

inline const char* state_name(bool good) { return good ? "good" : "bad"; }

const TaskType& task_type();

}  // namespace stakes::sell_wait
