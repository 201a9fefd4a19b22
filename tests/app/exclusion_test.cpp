#include "app/lab/quality.hpp"
#include "app/report/report.hpp"
#include "tests/support/check.hpp"
#include "tests/support/fake_display.hpp"
#include "tests/support/process.hpp"

namespace stakes {
namespace {

const std::string& design() {
    static const std::string toml = std::string(quick_study) + "motion_check = {mode = \"check\", trials = 2}\n" +
                                    "[[task.quiz]]\nask = \"Well?\"\noptions = [\"Yes\", \"No\"]\ncorrect = 1\n";
    return toml;
}

struct Habits {
    std::string id;
    int damaged = 0;  // of four trials of dots: the first loses a frame, and the second the focus
    int fast = 0;     // of four draws, which take 100 ms and not 300
    int lefts = 2;    // of four draws
    int quiz_errors = 0;
    bool sees_motion = true;
};

void play_with(const Path& study, const Habits& habits) {
    FakeDisplay display;
    int quizzes = 0;
    int lost_frame = -1;
    display.discards = [&](int frame) { return frame == lost_frame; };
    std::vector<Point> before;
    int drift = 0;
    display.act = [&](const Attempt& attempt, int frame, const Scene& scene) {
        const auto press = [&](const char* key, Nanoseconds after) {
            display.press(key_named(key), display.flip_ns() + after);
        };
        const bool onset = scene.event == Event::onset;
        const bool dots_begin = attempt.type == "sell_wait" && attempt.phase == phase::main && onset;
        if (attempt.type == "bandit" && onset)
            press(attempt.trial <= habits.lefts ? "F" : "J", second_ns / 10 * (attempt.trial <= habits.fast ? 1 : 3));
        if (attempt.phase == "quiz" && frame == 16) press(quizzes++ < habits.quiz_errors ? "2" : "1", 0);
        if (dots_begin && attempt.trial == 1 && habits.damaged >= 1) lost_frame = display.frame() + 5;
        display.situation.unfocused = dots_begin && attempt.trial == 2 && habits.damaged >= 2;
        // A signal dot keeps its height, and so shows which way the cloud drifts.
        for (const Point& dot : scene.dots) {
            const auto was = std::ranges::find(before, dot.y, &Point::y);
            if (was != before.end() && was->x != dot.x) drift += dot.x < was->x ? -1 : 1;
        }
        before = scene.dots;
        if (frame == 0) drift = 0;
        if (attempt.phase == "motion_check" && frame == 80) press((drift < 0) == habits.sees_motion ? "F" : "J", 0);
        return attempt.trial > 0;
    };
    record_session(study, habits.id, display);
}

const Table* table_named(const Report& report, const std::string& name) {
    for (const Chapter& chapter : report.chapters) {
        for (const Section& section : chapter.findings.sections) {
            const auto found = std::ranges::find(section.tables, name, &Exhibit::name);
            if (found != section.tables.end()) return &found->table;
        }
    }
    return nullptr;
}

TEST_CASE("each exclusion rule excludes those beyond its limit, and nobody on it") {
    const Scratch scratch;
    const std::string study = scratch.study("s", design());
    for (const Habits& habits : {Habits{"clean"},
                                 {.id = "damaged", .damaged = 2},
                                 {.id = "fast", .fast = 3},
                                 {.id = "loyal", .lefts = 3},
                                 {.id = "puzzled", .quiz_errors = 2},
                                 {.id = "blind", .sees_motion = false}})
        play_with(study, habits);
    const auto report_with = [&](const std::string& rules) {
        scratch.study("s", "exclude = {" + rules + "}\n" + design());
        return compile_study_report(lab(), study, {}, {.models = {"guessing", "risk-neutral"}, .most_portraits = 0},
                                    {});
    };
    const auto excluded = [&](const std::string& rules) {
        const Report report = report_with(rules);
        Names rows;
        const Table* table = table_named(report, "excluded");
        for (std::size_t row = 0; table != nullptr && row < table->rows(); ++row)
            rows.push_back((*table)["participant"].text(row) + ": " + (*table)["reason"].text(row));
        return join(rows, "; ");
    };
    CHECK(excluded("most_damaged_share = 0.49") == "damaged: 50% of trials damaged");
    CHECK(excluded("most_fast_share = 0.74") == "fast: 75% of answers too fast");
    CHECK(excluded("most_same_choice_share = 0.74") == "loyal: 75% of choices for one option");
    CHECK(excluded("most_quiz_errors = 1") == "puzzled: 2 quiz errors");
    CHECK(excluded(
              "most_damaged_share = 0.5, most_fast_share = 0.75, most_same_choice_share = 0.75, most_quiz_errors = 2")
              .empty());
    CHECK(excluded("most_fast_share = 0, fastest_rt_ms = 100").empty());
    CHECK(split(excluded("most_fast_share = 0.9, fastest_rt_ms = 301"), ';').size() == 6);

    // The means after exclusions are those of the rest.
    const Report report = report_with("most_quiz_errors = 1, most_same_choice_share = 0.5");
    const Table rest = query(
        study, "SELECT avg(total) FROM bandit_trials WHERE trial = 4 AND participant NOT IN ('loyal', 'puzzled')");
    const Table& after = *table_named(report, "behaviour_after_exclusions");
    CHECK(after["n"].number(0) == 4);
    CHECK_NEAR(after["mean"].number(0), rest.columns[0].number(0), 1e-12);

    const Table& quality = *table_named(report, "sell_wait");
    CHECK(quality["motion_correct"].number(0) == 1);
    CHECK(quality["motion_correct"].number(5) == 0);
    CHECK(quality["flags"].text(0).empty());
    CHECK(quality["flags"].text(5) == "saw the motion on only 0% of checks");
}

}  // namespace
}  // namespace stakes
