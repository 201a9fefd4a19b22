#pragma once

#include "engine/core/attempt.hpp"
#include "engine/store/session_rows.hpp"

namespace stakes {

// The rows that an Attempt is stored as.

// In SQL, of the rows of `steps` and of any task's attempts.
constexpr std::string_view finished_trial = "phase = 'main' AND outcome = 'finished'";

// What comes before a task's own columns, in its table of attempts.
struct AttemptHeader {
    static constexpr std::string_view table = "attempts";
    static constexpr std::string_view key = "step";

    int step = 0;
    std::string task;
    std::string phase;
    int trial = 0;
    std::optional<std::string> outcome;  // none for a page

    void describe(RecordVisitor& visitor);
};

// What places a trial in its session, in exports.
inline Columns numbering_columns() { return only(columns_of<AttemptHeader>(), {"step", "trial"}); }

struct StepRecord : AttemptHeader {
    static constexpr std::string_view table = "steps";

    Bytes journal;

    void describe(RecordVisitor& visitor);
};

// Each task's frame_column follows these.
struct FrameRecord {
    static constexpr std::string_view table = "step_frames";
    static constexpr std::string_view key = "step, frame";

    int step = 0;
    int frame = 0;
    std::optional<Nanoseconds> flip_ns;
    TimeSource source = TimeSource::discarded;

    void describe(RecordVisitor& visitor);
};

struct PressRecord {
    static constexpr std::string_view table = "key_presses";
    static constexpr std::string_view key = "step, press";

    int step = 0;
    int press = 0;
    std::string key_name;
    Nanoseconds time_ns = 0;
    bool accepted = false;

    void describe(RecordVisitor& visitor);
};

struct TriggerRecord {
    static constexpr std::string_view table = "triggers";
    static constexpr std::string_view key = "step, number";

    int step = 0;
    int number = 0;
    Event event = Event::none;
    int code = 0;
    Nanoseconds event_ns = 0;
    std::optional<Nanoseconds> sent_ns;

    void describe(RecordVisitor& visitor);
};

}  // namespace stakes
