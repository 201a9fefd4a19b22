#include "experiments/sell_wait/record.hpp"

#include "experiments/sell_wait/design.hpp"

namespace stakes::sell_wait {

const TaskType& task_type() {
    static const TaskType type{
        "sell_wait",
        {{"block", Type::integer, "The block, from 1"},
         {"item", Type::integer, "The trial's place in the plan; it differs from trial only after a repeat"},
         {"first_state", Type::text, "The market on frame 1: good or bad"},
         {"coherence", Type::real, "Each dot's chance of carrying the signal on a frame"},
         {"cost", Type::real, "What each frame of waiting cost", "points"},
         {"switch_frame", Type::integer, "The first frame that shows the second state, whether or not it was reached"},
         {"sale_frame", Type::integer, "The frame on the screen when the key went down; the last, if forced"},
         {"sale_state", Type::text, "The market on that frame: good or bad"},
         {"forced", Type::integer, "1 if no key went down while the dots were shown"},
         {"payoff", Type::real, "The state's reward minus (sale_frame - 1) × cost", "points"},
         {"total", Type::real, "The running total after this trial", "points"},
         {"rt_ms", Type::real, "From the first frame of motion on the screen to the press; empty if forced", "ms"},
         {"dropped_frames", Type::integer, "Refreshes lost, and frames never shown, while the dots ran"},
         {"lost_focus", Type::integer, "1 if the window lost the keyboard while the dots ran"},
         {"excluded", Type::integer, "1 if the study leaves this damaged trial out of analyses"},
         {"onset_ns", Type::integer, "When the first frame of motion appeared, on the steady clock", "ns"},
         {"press_ns", Type::integer, "When the key went down, on the steady clock", "ns"}},
        []() -> std::unique_ptr<Task> { return std::make_unique<Design>(); }};
    return type;
}

}  // namespace stakes::sell_wait
