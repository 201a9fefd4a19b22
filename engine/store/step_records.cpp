#include "engine/store/step_records.hpp"

namespace stakes {
namespace {

constexpr ColumnSpec step_column{"step", "Counts the session's pages and attempts; joins the other files"};

}  // namespace

void AttemptHeader::describe(RecordVisitor& visitor) {
    visitor.column(step_column, step);
    visitor.column({"task", "The task's name in the design"}, task);
    visitor.column({"phase", "The part of the session, such as consent, demographics, quiz, practice or main"}, phase);
    visitor.column({"trial", "Counts the task's finished main trials from 1"}, trial);
    visitor.column({"outcome", "finished, interrupted, or one of the task's own"}, outcome);
}

void StepRecord::describe(RecordVisitor& visitor) {
    AttemptHeader::describe(visitor);
    visitor.column({"journal", "Its ticks and the digests of its scenes"}, journal);
}

void FrameRecord::describe(RecordVisitor& visitor) {
    visitor.column(step_column, step);
    visitor.column({"frame", "Of the trial's timed stimulus, from 1"}, frame);
    visitor.column({"flip_ns", "When it appeared, on the steady clock", "ns"}, flip_ns);
    visitor.column({"source", "presentation, swap or timer"}, source);
}

void PressRecord::describe(RecordVisitor& visitor) {
    visitor.column(step_column, step);
    visitor.column({"press", "Counts the step's presses"}, press);
    visitor.column({"key", "By its position on a US keyboard"}, key_name);
    visitor.column({"time_ns", "When it arrived, on the steady clock", "ns"}, time_ns);
    visitor.column({"accepted", "1 if it counted as a response or turned a page"}, accepted);
}

void TriggerRecord::describe(RecordVisitor& visitor) {
    visitor.column(step_column, step);
    visitor.column({"number", "Counts the step's triggers"}, number);
    visitor.column({"event", "onset, switch, response or feedback"}, event);
    visitor.column({"code", "The byte sent"}, code);
    visitor.column({"event_ns", "When the flip or the press happened", "ns"}, event_ns);
    visitor.column({"sent_ns", "When the port took the byte; empty if it did not", "ns"}, sent_ns);
}

}  // namespace stakes
