#pragma once

#include <map>
#include <memory>
#include <string>

#include "engine/core/settings.hpp"
#include "engine/core/step.hpp"

namespace stakes {

// The screen and keyboard of one sitting. It is stored, so that replay draws what was drawn.
struct Apparatus {
    bool visible = true;  // false in simulation, where nothing is drawn
    int width_px = 1024;
    int height_px = 768;
    double pixels_per_degree = 40;
    int refreshes_per_frame = 1;
    double frame_hz = frames_per_second;    // another rate only if every task can be timed in any
    std::map<Key, std::string> key_labels;  // where the local layout differs from the key's name

    std::string label(Key key) const;
    // What the key types, as far as a number needs; any other symbol may be "?".
    std::string character(Key key, bool shifted) const;
    double pixels_per_point() const;
    float points(double degrees) const { return static_cast<float>(degrees * pixels_per_degree / pixels_per_point()); }
};

// For the schedules that everyone shares in one deal.
std::uint64_t seed_of_deal(std::uint64_t study_seed, int deal);

// What a task may know of the session that it is part of.
struct TaskContext {
    std::uint64_t study_seed = 0;    // for what everyone shares, such as a schedule of rewards
    std::uint64_t session_seed = 0;  // for what is drawn anew for each person
    int place = 0;                   // in the counterbalancing, within the condition
    std::string money = "${amount}";
    std::string turn_page;     // the line at the foot of a page
    int stimulus_version = 0;  // the task's own; a replay gives the one that the session ran with
    int deal = 1;              // rises with each visit that is not to meet the shared schedules and sides again
    // A person meets new symbols in each task and on each visit, so all draw on one sequence.
    std::uint64_t symbol_seed = 0;
    int symbols_taken = 0;

    std::string as_money(double amount) const;
};

// One participant's progress through a task. It follows from the attempts added so far, so resuming is no special case.
class Run {
public:
    virtual ~Run() = default;
    // What to show now, while it is not done. `step` is unique in the session, and keys the attempt's randomness.
    virtual std::unique_ptr<Step> next(int step) = 0;
    // Hears of each attempt that has a record, and of each page that was turned in this sitting.
    virtual void add(const Attempt& attempt) = 0;
    virtual bool done() const = 0;
    virtual double money() const = 0;
    virtual std::string summary() const = 0;  // for the closing screen
};

struct Outline {
    int trials = 0;
    double minutes = 0;
    double least_pay = 0;
    double most_pay = 0;
    double degrees = 0;  // the width of the stimulus, if it is specified in degrees
    std::vector<Key> keys;
    Names description;
    bool any_rate = false;  // its times go by Apparatus::frame_hz, so it needs no multiple of 60 Hz
};

// A task's settings, as one condition has them.
class Task {
public:
    virtual ~Task() = default;
    virtual void describe(SettingVisitor& visitor) = 0;
    virtual std::unique_ptr<Task> copy() const = 0;
    // The pay and the description are for what `seed` deals.
    virtual Outline outline(std::uint64_t seed) const = 0;
    Outline any_outline() const { return outline(0); }
    virtual std::unique_ptr<Run> begin(const TaskContext& context, const Apparatus& apparatus) const = 0;

    // Whether its records ever have a value in this column. Analyses and exports leave out the rest.
    virtual bool fills(std::string_view /*column*/) const { return true; }
    virtual int symbols_needed() const { return 0; }
    // The models to fit unless others are named. None takes the task's usual ones.
    virtual Names usual_models() const { return {}; }
};

Names filled_by_any(std::span<const Task* const> designs, Names columns);

// All that is needed to play a task, and to store, resume, replay and export it.
struct TaskType {
    std::string name;
    // Raise it with any change to what a seed and a journal give the participant, and keep playing the earlier ones.
    int stimulus_version = 1;
    Columns columns;  // of its records
    std::unique_ptr<Task> (*make)() = nullptr;
    Columns frame_column;  // at most one: what ShownFrame::measure holds, if the task logs its frames

    bool is_learnt = false;  // so a long gap in the middle of it changes what its trials mean

    std::string_view column_for(Use use) const;  // empty if there is none
    Names analysed_columns() const;
};

template <class Design, class Record>
TaskType task_type(std::string name, int stimulus_version) {
    return {std::move(name), stimulus_version, columns_of<Record>(),
            []() -> std::unique_ptr<Task> { return std::make_unique<Design>(); }};
}

struct Response {
    Key key;
    int frame;  // the step's frame that is on the screen when the key goes down
};

// A simulated participant. It is shown each trial once, and plans its press.
class Player {
public:
    virtual ~Player() = default;
    virtual std::optional<Response> respond(const Step& trial) = 0;
};

}  // namespace stakes
