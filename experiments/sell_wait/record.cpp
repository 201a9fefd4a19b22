#include "experiments/sell_wait/record.hpp"

namespace stakes::sell_wait {

void Record::describe(RecordVisitor& visitor) {
    visitor.column({"block", "The block, from 1", "", Use::archive}, block);
    visitor.column(
        {"item", "The trial's place in the plan; it differs from trial only after a repeat", "", Use::archive}, item);
    visitor.column(monitored({"first_state", "The market on frame 1: good or bad"}), first_state);
    visitor.column({"coherence", "Each dot's chance of carrying the signal on a frame"}, coherence);
    visitor.column({"cost", "What each frame of waiting cost", "points"}, cost);
    visitor.column(
        monitored({"switch_frame", "The first frame that shows the second state, whether or not it was reached"}),
        switch_frame);
    visitor.column(monitored({"sale_frame", "The frame on the screen when the key went down; the last, if forced", "",
                              Use::last_frame}),
                   sale_frame);
    visitor.column({"sale_state", "The market on that frame: good or bad", "", Use::archive}, sale_state);
    visitor.column({"forced", "1 if no key went down while the dots were shown", "", Use::archive}, forced);
    visitor.column({"payoff", "The state's reward minus (sale_frame - 1) × cost", "points", Use::archive}, payoff);
    visitor.column({"total", "The running total after this trial", "points", Use::archive}, total);
    visitor.column(monitored({"rt_ms", "From the first frame of motion on the screen to the press; empty if forced",
                              "ms", Use::response_ms}),
                   rt_ms);
    visitor.column(monitored({"dropped_frames", "Refreshes lost, and frames never shown, while the dots ran", "",
                              Use::lost_frames}),
                   dropped_frames);
    visitor.column({"lost_focus", "1 if the window lost the keyboard while the dots ran", "", Use::lost_focus},
                   lost_focus);
    visitor.column({"excluded", "1 if the study leaves this damaged trial out of analyses"}, excluded);
    visitor.column({"onset_ns", "When the first frame of motion appeared, on the steady clock", "ns", Use::onset_ns},
                   onset_ns);
    visitor.column({"press_ns", "When the key went down, on the steady clock", "ns", Use::archive}, press_ns);
}

}  // namespace stakes::sell_wait
