#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/record.hpp"
#include "engine/core/tick.hpp"

namespace stakes {

namespace phase {
constexpr std::string_view page = "page";
constexpr std::string_view pause = "pause";
constexpr std::string_view practice = "practice";
constexpr std::string_view main = "main";
}  // namespace phase

namespace outcome {
constexpr std::string_view interrupted = "interrupted";
constexpr std::string_view finished = "finished";
}  // namespace outcome

struct KeyPress {
    Key key;
    Nanoseconds time_ns;
    bool accepted;
};

struct ShownFrame {
    int frame;
    Flip flip;
    int measure = 0;  // for the task's frame_column
};

struct SentTrigger {
    Event event;
    int code;
    Nanoseconds event_ns;
    Nanoseconds sent_ns;
};

// What is kept of one step: a page, a question, or one try at a trial.
struct Attempt {
    int step = 0;      // counts a session's steps from 1
    std::string task;  // the study's name for it; empty between tasks
    std::string type;  // whose columns `record` has; empty for a page
    std::string phase;
    int trial = 0;
    std::string outcome{outcome::interrupted};
    Row record;  // empty until it concludes

    std::vector<KeyPress> presses;
    std::vector<ShownFrame> frames;
    std::vector<SentTrigger> triggers;
    std::string journal;

    void accept(const Press& press);

    template <class Record>
    void conclude(Record concluded, std::string_view how = outcome::finished) {
        record.clear();
        append_cells(record, std::move(concluded));
        outcome = how;
    }

    // Fills in the late columns of a `Record`, which `Ending` describes.
    template <class Record, class Ending>
    void amend(Ending ending) {
        const auto first =
            std::ranges::find(columns_of<Record>(), true, &ColumnSpec::late) - columns_of<Record>().begin();
        const auto size = std::ssize(record);
        append_cells(record, std::move(ending));
        std::move(record.begin() + size, record.end(), record.begin() + first);
        record.resize(size);
    }

    Value cell(std::size_t column) const { return column < record.size() ? record[column] : Value(); }

    template <class Record>
    Record as() const {
        return from_cells<Record>(record);
    }

    bool is_finished_trial() const { return phase == phase::main && outcome == outcome::finished; }
};

}  // namespace stakes
