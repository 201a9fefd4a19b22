#include "experiments/bandit/record.hpp"

namespace stakes::bandit {

void Record::describe(RecordVisitor& visitor) {
    visitor.column(monitored({"choice", "The deck drawn from", "", Use::choice}), choice);
    visitor.column({"side", "Where that deck lay: left, middle or right", "", Use::archive}, side);
    visitor.column({"position", "Its place on the screen, in reading order from 1", "", Use::archive}, position);
    visitor.column({"reward", "The card, as shown", "points"}, reward);
    visitor.column({"adjusted_reward", "The card, without the condition's scale and shift", "points"}, adjusted_reward);
    visitor.column({"total", "The running total after this card, as shown", "points", Use::archive}, total);
    visitor.column(monitored({"optimal", "1 if no other deck was a better choice"}), optimal);
    visitor.column(
        monitored({"rt_ms", "From the decks' first frame on the screen to the press", "ms", Use::response_ms}), rt_ms);
    visitor.column({"decks", "The number of decks on offer"}, decks);
    visitor.column({"reward_min", "The lowest card of the condition's range", "points"}, reward_min);
    visitor.column({"reward_max", "The highest card of the condition's range", "points"}, reward_max);
    visitor.column({"onset_ns", "When the decks' first frame appeared, on the steady clock", "ns", Use::onset_ns},
                   onset_ns);
    visitor.column({"press_ns", "When the key went down, on the steady clock", "ns", Use::archive}, press_ns);
}

}  // namespace stakes::bandit
