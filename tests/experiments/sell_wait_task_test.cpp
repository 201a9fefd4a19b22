#include <cstdlib>
#include <set>

#include "app/lab/presets.hpp"
#include "experiments/sell_wait/plan.hpp"
#include "tests/support/check.hpp"
#include "tests/support/fake_display.hpp"

namespace stakes::sell_wait {
namespace {

// The dots are the last part of quick_study, so settings can be added to its end.
Study market_with(const std::string& settings) {
    const std::string both = quick_study;
    return study_from(both.substr(both.rfind("[[task]]")) + settings);
}

TEST_CASE("the sale frame and response time are right on a display that lags and discards") {
    const Study study = market_with("");
    for (int lag = 0; lag <= 4; ++lag) {
        for (int seed = 0; seed < 60; ++seed) {
            CAPTURE(lag);
            CAPTURE(seed);
            Random random(seed, "presses");
            FakeDisplay display;
            display.lag = lag;
            display.report_delay = seed % 3;
            display.discards = [&](int frame) {
                return seed % 2 == 1 && Random(seed, "discards", frame).below(6) == 0;
            };
            // What was really on the screen, kept apart from the task's own accounts.
            struct Truth {
                Nanoseconds press_ns = 0;
                Nanoseconds gone_ns = 0;
                int submitted = 0;
                std::map<Nanoseconds, int> seen;
            };
            std::map<int, Truth> truths;
            display.act = [&](const Attempt& attempt, int, const Scene& scene) {
                if (attempt.trial == 0) return false;
                Truth& truth = truths[attempt.step];
                if (scene.event == Event::onset)
                    display.press(Key::space, truth.press_ns = display.flip_ns() + random.between(-4, 44) * frame_ns +
                                                               random.below(frame_ns));
                truth.submitted += scene.patch_lit ? 1 : 0;
                if (display.discards(display.frame()) || truth.submitted == 0) return true;
                if (scene.patch_lit) truth.seen[display.flip_ns()] = truth.submitted;
                if (!scene.patch_lit && truth.gone_ns == 0) truth.gone_ns = display.flip_ns();
                return true;
            };
            MemoryRecorder recorder;
            play(setup_of(study), display, recorder);
            CHECK(recorder.finished("sell_wait").size() == 4);
            for (const Attempt& attempt : recorder.records()) {
                const Truth& truth = truths[attempt.step];
                const bool early = truth.seen.empty() || truth.press_ns < truth.seen.begin()->first;
                REQUIRE(attempt.outcome == (early ? "too_early" : "finished"));
                if (early) continue;
                const bool forced = truth.press_ns >= truth.gone_ns;
                const int frame = forced ? 40 : std::prev(truth.seen.upper_bound(truth.press_ns))->second;
                const bool good = (frame < field(attempt, "switch_frame").integer()) ==
                                  (field(attempt, "first_state").text() == "good");
                CHECK(field(attempt, "sale_frame").integer() == frame);
                CHECK(field(attempt, "forced").whole() == (forced ? 1 : 0));
                CHECK(field(attempt, "rt_ms") ==
                      Value(forced ? missing : to_ms(truth.press_ns - truth.seen.begin()->first)));
                CHECK(field(attempt, "payoff").number() == doctest::Approx((good ? 2.5 : 1) - (frame - 1) * 0.009));
                CHECK(field(attempt, "dropped_frames").integer() == truth.submitted - std::ssize(truth.seen));
            }
        }
    }
}

TEST_CASE("on the screen, the dots stand still, move left while good from frame 1, and turn on the switch frame") {
    const Study study = study_from(replace_all(quick_study, "coherences = [0.4]", "coherences = [1]"));
    FakeDisplay display;
    std::map<int, std::vector<double>> drifts;
    std::vector<Point> before;
    display.act = [&](const Attempt& attempt, int, const Scene& scene) {
        for (const Point& dot : scene.dots) {
            const auto same = std::ranges::find(before, dot.y, &Point::y);
            if (same == before.end() || std::abs(dot.x) > 3) continue;
            if (scene.patch_lit) drifts[attempt.step].push_back((dot.x - same->x) * 60);
            if (!scene.patch_lit) CHECK(dot.x == same->x);
            break;
        }
        before = scene.dots;
        return false;
    };
    MemoryRecorder recorder;
    play(setup_of(study), display, recorder);
    for (const Attempt& trial : recorder.finished("sell_wait")) {
        REQUIRE(drifts[trial.step].size() == 40);
        for (int frame = 1; frame <= 40; ++frame) {
            const bool good =
                (frame < field(trial, "switch_frame").integer()) == (field(trial, "first_state").text() == "good");
            CHECK_NEAR(drifts[trial.step][frame - 1], good ? -5 : 5, 1e-3);
        }
    }
}

TEST_CASE("the design has 60 trials a cell in pure blocks, stratified switches, and a balanced order") {
    const Study study = preset_study(lab(), "sell-wait");
    std::set<std::pair<double, double>> openers;
    for (int place = 0; place < 4; ++place) {
        const std::vector<Item> plan =
            plan_trials(design_of(*study.tasks[0].settings), {1, static_cast<std::uint64_t>(place), place});
        REQUIRE(plan.size() == 480);
        openers.emplace(plan[0].coherence, plan[0].cost);
        std::map<std::tuple<bool, double, double>, std::multiset<int>> cells;
        for (std::size_t at = 0; at < plan.size(); ++at) {
            const Item& first = plan[at / 60 * 60];
            CHECK(std::tie(plan[at].block, plan[at].coherence, plan[at].cost) ==
                  std::tie(first.block, first.coherence, first.cost));
            cells[{plan[at].good_first, plan[at].coherence, plan[at].cost}].insert(plan[at].switch_frame);
        }
        CHECK(cells.size() == 8);
        for (const auto& [cell, switches] : cells) {
            int stratum = 0;
            for (const int frame : switches) {
                CHECK((frame >= 2 + stratum * 179 / 60 && frame <= std::min(180, 2 + (stratum + 1) * 179 / 60)));
                ++stratum;
            }
            CHECK(stratum == 60);
        }
    }
    CHECK(openers.size() == 4);
}

TEST_CASE("selling early saves no time, unless the study says so") {
    const auto length = [](bool equal, bool sells) {
        const Study study = study_from(
            replace_all(quick_study, "equal_time = false", equal ? "equal_time = true" : "equal_time = false"));
        FakeDisplay display;
        display.act = [&](const Attempt& attempt, int, const Scene& scene) {
            if (sells && attempt.task == "sell_wait" && scene.event == Event::onset)
                display.press(Key::space, display.flip_ns() + 5 * frame_ns);
            return false;
        };
        MemoryRecorder recorder;
        play(setup_of(study), display, recorder);
        return display.frame();
    };
    CHECK(length(true, true) == length(true, false));
    CHECK(length(false, true) == length(false, false) - 4 * 34);
}

TEST_CASE("a trial that lost frames or focus is marked, repeated once or excluded, as the study says") {
    for (const std::string policy : {"mark", "repeat", "exclude"}) {
        const Study study = market_with("damaged_trials = \"" + policy + '"');
        FakeDisplay display;
        Names onsets;
        int stall_at = -1;
        display.stalls = [&](int frame) { return frame == stall_at ? 2 : 0; };
        display.act = [&](const Attempt&, int, const Scene& scene) {
            if (scene.event == Event::onset) onsets.emplace_back();
            if (scene.event == Event::onset && (onsets.size() == 1 || onsets.size() == 5))
                stall_at = display.frame() + 10;
            display.situation.unfocused = scene.event == Event::onset && onsets.size() == 2;
            return false;
        };
        MemoryRecorder recorder;
        CHECK(play(setup_of(study), display, recorder).trials == 4);
        const std::vector<Attempt> all = recorder.records();
        CHECK(field(all[0], "dropped_frames").whole() == 2);
        CHECK(field(all[1], "lost_focus").whole() == 1);
        CHECK(field(all[2], "dropped_frames").whole() == 0);
        CHECK(field(all[0], "excluded").whole() == (policy == "exclude" ? 1 : 0));
        REQUIRE(all.size() == (policy == "repeat" ? 6 : 4));
        if (policy == "repeat")
            CHECK((all[4].trial == 3 && all[4].outcome == "finished" &&
                   field(all[4], "switch_frame") == field(all[0], "switch_frame")));
    }
}

TEST_CASE("a frozen last frame counts as lost, and a trial left by Escape goes to the end of its block") {
    const Study study = market_with("");
    FakeDisplay display;
    int onsets = 0;
    int stall_at = -1;
    display.stalls = [&](int frame) { return frame == stall_at ? 12 : 0; };
    display.act = [&](const Attempt& attempt, int, const Scene& scene) {
        if (scene.event == Event::onset && ++onsets == 1) display.press(Key::escape, display.now() + 5 * frame_ns);
        if (scene.event == Event::onset && onsets == 2) stall_at = display.frame() + 40;
        if (attempt.phase == phase::pause) display.press(Key::n, display.now());
        return attempt.phase == phase::pause;
    };
    MemoryRecorder recorder;
    CHECK(play(setup_of(study), display, recorder).trials == 4);
    const std::vector<Attempt> all = recorder.records();
    CHECK(all[0].outcome == "abandoned");
    CHECK(field(all[1], "dropped_frames").whole() == 12);
    CHECK(field(all.back(), "item").whole() == 1);
}

TEST_CASE("a display that stops reporting cannot hang a trial") {
    const Study study = market_with("");
    FakeDisplay display;
    display.silent = true;
    MemoryRecorder recorder;
    CHECK(play(setup_of(study), display, recorder).complete);
    CHECK(field(recorder.records()[0], "dropped_frames").whole() == 40);
}

TEST_CASE("a staircase sets the coherence near the participant's threshold") {
    const Study study = market_with("motion_check = {mode = \"staircase\", trials = 200, frames = 6}");
    FakeDisplay display;
    Random random(1, "observer");
    std::vector<Point> before;
    int drift = 0;
    display.act = [&](const Attempt& attempt, int, const Scene& scene) {
        // This observer answers by the dots that it sees drift, and misses most of them.
        for (const Point& dot : scene.patch_lit ? scene.dots : std::vector<Point>()) {
            const auto same = std::ranges::find(before, dot.y, &Point::y);
            if (same != before.end() && random.below(100) == 0) drift += dot.x > same->x ? 1 : -1;
        }
        if (attempt.phase == "motion_check" && scene.dots.empty() && !before.empty()) {
            display.press(key_named(std::exchange(drift, 0) * 2 + random.below(2) > 0 ? "J" : "F"), display.now());
        }
        before = scene.dots;
        return false;
    };
    MemoryRecorder recorder;
    play(setup_of(study), display, recorder);
    // It is right 70.7% of the time when it sees any dot on 41.4%: 1 - exp(-600 c / 100) = 0.414.
    CHECK_NEAR(field(recorder.finished("sell_wait").at(0), "coherence").number(), 0.089, 0.035);
}

}  // namespace
}  // namespace stakes::sell_wait
