#pragma once

#include <functional>

#include "app/lab/enrolment.hpp"
#include "app/lab/lab.hpp"
#include "engine/session/loop.hpp"
#include "tests/support/sandbox.hpp"

namespace stakes {

// A display on a fake clock. Frame n is submitted at n periods and appears `lag` periods later, unless it is discarded.
// By default its participant turns each page, draws from the left deck, and never sells.
class FakeDisplay : public Display {
public:
    Nanoseconds period_ns = frame_ns;
    int lag = 0;
    int report_delay = 0;  // further ticks before a flip is reported
    std::function<bool(int frame)> discards = [](int) { return false; };
    std::function<int(int frame)> stalls = [](int) { return 0; };  // refreshes lost before that frame
    bool silent = false;                                           // reports nothing
    // Called for each frame submitted. Returning true replaces the default participant.
    std::function<bool(const Attempt& attempt, int step_frame, const Scene& scene)> act;
    Situation situation;

    int frame() const { return frame_; }
    // When the frame now being submitted will appear.
    Nanoseconds flip_ns() const { return clock_ns_ + lag * period_ns; }
    Nanoseconds now() const { return clock_ns_; }
    void press(Key key, Nanoseconds time_ns, Point at = {}) { presses_.push_back({key, time_ns, at}); }

    void type(std::u32string_view text) {
        for (const char32_t letter : text) presses_.push_back({.key = Key::typed, .time_ns = now(), .letter = letter});
    }

    void begin(const Step& step, const Attempt& attempt, int first_frame) override;
    void show(const Scene& scene) override;
    void read(Tick& tick) override;

private:
    const Attempt* attempt_ = nullptr;
    int first_frame_ = 0;
    int frame_ = 0;
    Nanoseconds clock_ns_ = second_ns;
    std::vector<Press> presses_ = reserved<Press>();
    std::vector<Flip> flips_ = reserved<Flip>();

    template <class Item>
    static std::vector<Item> reserved() {
        std::vector<Item> items;
        items.reserve(64);
        return items;
    }
};

// Keeps the last save of each step.
struct MemoryRecorder : Recorder {
    std::vector<Attempt> steps;

    void save(const Attempt& attempt, SavePoint point, const Progress& progress) override;
    std::vector<Attempt> records() const;
    std::vector<Attempt> finished(std::string_view task) const;
};

SessionSetup setup_of(const Study& study, std::span<const Attempt> history = {}, int first_step = 1);
Value field(const Attempt& attempt, std::string_view column);

// Stores a whole session of a study, as if it had been played on `display`. Returns its id.
std::int64_t record_session(const Lab& with, const SessionRequest& request, FakeDisplay& display,
                            const std::string& booth = "booth");
std::int64_t record_session(const Path& folder, const std::string& participant, FakeDisplay& display,
                            const std::string& booth = "booth", bool resume = false, bool again = false);

}  // namespace stakes
