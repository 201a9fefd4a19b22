#include <rapidcheck.h>

#include "engine/session/forms.hpp"
#include "engine/session/journal.hpp"
#include "engine/session/replay.hpp"
#include "tests/support/check.hpp"
#include "tests/support/fake_display.hpp"

namespace stakes {
namespace {

std::vector<Row> choices_of(const std::vector<Attempt>& trials, const Names& columns) {
    std::vector<Row> rows;
    for (const Attempt& trial : trials) {
        rows.emplace_back();
        for (const std::string& column : columns) rows.back().push_back(field(trial, column));
    }
    return rows;
}

TEST_CASE("a session closed on any frame resumes with the same cards, totals and remaining order") {
    const Study study = study_from(quick_study);
    FakeDisplay whole_display;
    MemoryRecorder whole;
    const Progress expected = play(setup_of(study), whole_display, whole);
    CHECK(expected.complete);
    CHECK(expected.trials == 8);
    for (int last = 0; last < whole_display.frame() - 45; last += 7) {
        FakeDisplay display;
        display.act = [&](const Attempt&, int, const Scene&) {
            return display.situation.closed = display.frame() >= last;
        };
        MemoryRecorder recorder;
        CHECK_FALSE(play(setup_of(study), display, recorder).complete);
        const std::vector<Attempt> history = recorder.records();
        FakeDisplay second;
        CHECK(play(setup_of(study, history, recorder.steps.back().step + 1), second, recorder).pay == expected.pay);
        CHECK(choices_of(recorder.finished("bandit"), {"choice", "reward", "total"}) ==
              choices_of(whole.finished("bandit"), {"choice", "reward", "total"}));
        CHECK(choices_of(recorder.finished("sell_wait"), {"first_state", "switch_frame", "total"}) ==
              choices_of(whole.finished("sell_wait"), {"first_state", "switch_frame", "total"}));
    }
}

TEST_CASE("Escape asks first; focus, the experimenter and the disk each pause until they are over") {
    const Study study = study_from(quick_study);
    for (const auto& [cause, words] : {std::pair{&Situation::unfocused, "Nothing is lost"},
                                       {&Situation::held, "experimenter has paused"},
                                       {&Situation::disk_trouble, "disk is full"}}) {
        FakeDisplay display;
        std::string seen;
        display.act = [&, cause = cause](const Attempt& attempt, int, const Scene& scene) {
            display.situation.*cause = display.frame() >= 5 && display.frame() < 300;
            if (display.frame() > 10 && display.frame() < 300) CHECK(attempt.phase == phase::pause);
            if (display.frame() == 200) seen = scene.letters;
            return false;
        };
        MemoryRecorder recorder;
        CHECK(play(setup_of(study), display, recorder).trials == 8);
        CHECK_HAS(seen, words);
        CHECK(recorder.steps[0].outcome == outcome::interrupted);
    }
    for (const Key answer : {Key::n, Key::y}) {
        FakeDisplay display;
        display.act = [&](const Attempt&, int, const Scene& scene) {
            if (display.frame() == 5 || display.frame() == 90)
                display.press(display.frame() == 5 ? Key::escape : answer, display.now());
            if (display.frame() == 80) CHECK_HAS(scene.letters, "Stop the session?");
            return false;
        };
        MemoryRecorder recorder;
        CHECK(play(setup_of(study), display, recorder).complete == (answer == Key::n));
    }
}

TEST_CASE("keys that are no task keys are neither logged nor journalled") {
    const Study study = study_from(quick_study);
    const auto steps = [&](bool typing) {
        FakeDisplay display;
        display.act = [&](const Attempt&, int, const Scene&) {
            if (typing) display.press(key_named("Q"), display.now());
            return false;
        };
        MemoryRecorder recorder;
        play(setup_of(study), display, recorder);
        return recorder.steps;
    };
    CHECK(std::ranges::equal(steps(true), steps(false), [](const Attempt& a, const Attempt& b) {
        return a.journal == b.journal && a.presses.size() == b.presses.size();
    }));
}

TEST_CASE("consent, questions, a quiz, the scanner and the debrief come in order, and are not asked twice") {
    const Study study = study_from(R"(consent = ["Terms"]
debrief = ["Why"]
equipment.scanner_key = "5"
question = [{name = "age", min = 18}, {name = "hand", options = ["Left", "Right"]}]
[[task]]
type = "bandit"
trials = 2
practice_trials = 1
quiz = [{ask = "Two?", options = ["1", "2"], correct = 2}]
)");
    FakeDisplay display;
    int quizzes = 0;
    display.act = [&](const Attempt& attempt, int frame, const Scene& scene) {
        const auto send = [&](const Names& keys) {
            for (const std::string& key : frame == 20 ? keys : Names())
                display.press(key.empty() ? Key::backspace : key_named(key), display.now());
            return true;
        };
        if (attempt.phase == "demographics" && attempt.trial == 1)
            return send({"7", "Enter", "", "2", "Keypad 7", "Enter"});
        if (attempt.phase == "quiz") return send({frame == 20 && ++quizzes > 1 ? "2" : "1"});
        return has(scene.letters, "scanner") && send({"Space", "5"});
    };
    MemoryRecorder recorder;
    CHECK(play(setup_of(study), display, recorder).complete);
    Names phases;
    for (const Attempt& step : recorder.steps) phases.push_back(step.phase);
    CHECK(
        join(phases, " ") ==
        "page consent demographics demographics page page quiz page quiz page practice page page main main page page");
    CHECK(field(recorder.steps[2], "answer") == Value("27"));
    CHECK(field(recorder.steps[3], "answer") == Value("Left"));
    CHECK(recorder.steps[12].presses.back().accepted);

    std::vector<Attempt> history = recorder.records();
    history.pop_back();
    MemoryRecorder resumed;
    display.situation = {};
    FakeDisplay second;
    second.act = [&](const Attempt&, int, const Scene& scene) {
        if (has(scene.letters, "scanner")) second.press(key_named("5"), second.now());
        return false;
    };
    play(setup_of(study, history, 100), second, resumed);
    CHECK(resumed.records().size() == 1);

    FakeDisplay decliner;
    decliner.act = [&](const Attempt& attempt, int, const Scene&) {
        if (attempt.phase == "consent") decliner.press(key_named("2"), decliner.now());
        return attempt.phase == "consent";
    };
    MemoryRecorder declined;
    CHECK_FALSE(play(setup_of(study), decliner, declined).complete);
    CHECK(declined.records().size() == 1);
}

TEST_CASE("any play replays exactly, and any changed byte of a journal is found") {
    const Study study = study_from(quick_study);
    CHECK(rc::check([&](std::uint64_t seed) {
        Random random(seed, "monkey");
        FakeDisplay display;
        display.lag = random.below(5);
        display.discards = [&](int) { return random.below(25) == 0; };
        display.act = [&](const Attempt&, int, const Scene&) {
            constexpr std::array keys{Key::space, Key::space, Key::click, Key::escape, Key::n, Key::n, button_key(1)};
            if (random.below(30) == 0)
                display.press(keys[random.below(keys.size())], display.now() + random.below(frame_ns), {-260, 0});
            display.situation = {
                .unfocused = random.below(400) == 0, .unsaved = random.below(3) == 0, .closed = display.frame() > 1500};
            return false;
        };
        MemoryRecorder recorder;
        play(setup_of(study), display, recorder);
        const Replayed replayed = replay(setup_of(study), recorder.steps);
        RC_ASSERT(replayed.mismatches == Names());
        RC_ASSERT(static_cast<int>(replayed.frames) == display.frame() &&
                  replayed.records == recorder.records().size());
        recorder.steps[0].journal[3] ^= 2;  // within the first scene's digest
        RC_ASSERT(!replay(setup_of(study), recorder.steps).mismatches.empty());
    }));
}

TEST_CASE("a journal of arbitrary bytes is a mismatch, and no crash") {
    const Study study = study_from(quick_study);
    CHECK(rc::check([&](const std::string& bytes) {
        const std::vector<Attempt> steps{
            {.step = 1, .task = "bandit", .phase = "main", .trial = 1, .record = {1}, .journal = "\x04" + bytes}};
        RC_ASSERT(!replay(setup_of(study), steps).mismatches.empty());
    }));
}

TEST_CASE("the quiz comes after a motion check, and before the page that announces the trials") {
    const Study study =
        study_from(replace_all(quick_study, "equal_time = false", "motion_check = {mode = \"check\", trials = 8}") +
                   "[[task.quiz]]\nask = \"Well?\"\noptions = [\"Yes\", \"No\"]\ncorrect = 1\n");
    for (const auto& [version, order] :
         {std::pair{form_type().stimulus_version, "page motion_check page quiz page main"},
          {1, "page quiz motion_check page main"}}) {
        FakeDisplay display;
        display.act = [&](const Attempt& attempt, int frame, const Scene&) {
            if (attempt.phase == "motion_check" && frame % 20 == 19) display.press(button_key(0), display.now());
            return false;
        };
        MemoryRecorder recorder;
        SessionSetup setup = setup_of(study);
        setup.versions = {{"form", version}};
        play(setup, display, recorder);
        Names phases;
        for (const Attempt& step : recorder.steps) {
            if (step.task == "sell_wait" && (phases.empty() || phases.back() != step.phase))
                phases.push_back(step.phase);
        }
        CHECK(join(phases, " ") == order);
    }
}

}  // namespace
}  // namespace stakes
