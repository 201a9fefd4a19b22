#include "tests/support/fixtures.hpp"

#include <algorithm>

#include "engine/session/forms.hpp"
#include "engine/store/migration.hpp"
#include "tests/support/bandits.hpp"
#include "tests/support/process.hpp"

namespace stakes {
namespace {

const char* const forms = R"(title = "Fixture"
consent = ["Terms\nYou may stop at any time."]
debrief = ["Why\nTo test."]
pay.base = 3
question = [{name = "age", ask = "How old are you?"}]
)";

const char* const quiz = R"([[task.quiz]]
ask = "How often does the market switch?"
options = ["Never", "Once"]
correct = 2
)";

const char* const questionnaire = R"([[questionnaire]]
name = "mood"
scale = ["No", "Yes"]
item = [{ask = "Calm?", reversed = true}, {ask = "Effort?", kind = "slider"}, {ask = "Why?", kind = "text"}]
)";

// Every kind of deck, offer and wait, so that a change to any is noticed.
const char* const rich_bandit = R"([[task]]
type = "bandit"
name = "rich"
trials = 3
games = 2
dealt = "own"
restart = true
reward_min = -9
practice_trials = 1
sides = "shuffled"
transfer = 1
reveal_seconds = 0.2
deck = [{means = [4], sd = 2, mean_sd = 1}, {cards = [9, 0], chances = [0.5, 0.5]}, {gains = [5], losses = [7, 0]}]
offer = [{decks = ["A", "B", "C"], feedback = "complete"}, {decks = ["A", "C"], forced = "C"}]
drift = {sd = 1, pull = 0.1}
timing = {deadline_seconds = 0.5, miss_seconds = 0.2, wait_seconds = [0.1, 0.3], gap_seconds = [0, 0.2]}
show.pictures = ["a.png", "b.png", "c.png"]
)";

// Both tasks, with practice and a motion check.
std::string both_tasks() {
    const std::string practised = replace_all(quick_study, "practice_trials = 0", "practice_trials = 1");
    return replace_all(practised, "words.instructions = []\n", "") + "motion_check = {mode = \"check\", trials = 2}\n";
}

std::string design_for(const std::string& type) {
    if (type == form_type().name) return forms + both_tasks() + quiz + questionnaire;
    const std::string tasks = both_tasks();
    const std::size_t from = tasks.find(fmt::format("[[task]]\ntype = \"{}\"", type));
    if (from == std::string::npos) fail("quick_study has no task of type {}", type);
    return tasks.substr(from, tasks.find("[[task]]", from + 1) - from) + (type == "bandit" ? rich_bandit : "");
}

// Uses keys and clicks, errs once in the quiz, loses some frames, and leaves one sale to be forced.
void play_scripted(const SessionRequest& request, int last_frame = never) {
    FakeDisplay display;
    Random random(1, request.participant, request.again ? 2 : 1);
    int quizzes = 0;
    display.lag = 1;
    display.discards = [](int frame) { return frame % 97 == 0; };
    display.act = [&](const Attempt& attempt, int frame, const Scene& scene) {
        display.situation.closed = display.frame() >= last_frame;
        const auto press = [&](const char* key) { display.press(key_named(key), display.now()); };
        const auto click = [&](int target) {
            display.press(Key::click, display.now(), scene.targets.at(target).centre);
        };
        if (attempt.phase == form::demographics && frame == 16)
            std::ranges::for_each(std::array{"3", "1", "Enter"}, press);
        if (attempt.phase == form::quiz && frame == 16) click(std::min(quizzes++, 1));
        if (attempt.phase == "motion_check" && frame == 80) press(random.below(2) == 0 ? "F" : "J");
        if (attempt.type == "bandit" && attempt.trial % 2 == 1 && frame == 16) click(random.below(2));
        if (attempt.type == "sell_wait" && scene.event == Event::onset && attempt.trial != 3)
            display.press(Key::space, display.flip_ns() + random.between(5, 30) * frame_ns + 1000);
        return false;
    };
    record_session(lab(), request, display);
}

void record_stimuli(const std::string& study) {
    play_scripted({study, "p1"}, 260);
    play_scripted({.folder = study, .participant = "p1", .resume = true});
}

void record_format(const std::string& study) {
    record_stimuli(study);
    play_scripted({study, "p2"});
    play_scripted({.folder = study, .participant = "p1", .again = true});
    play_scripted({study, "p3"}, 260);
    for (const Names& call :
         {Names{"sessions", study, "--session", "2", "--exclude", "fell asleep", "--note", "came late"},
          {"simulate", study, "--participants", "1"},
          {"fit", study, "--model", "all", "--include", "excluded", "--include", "repeats"}}) {
        if (const Ended ended = run_stakes(call); ended.status != 0) fail("{}", ended.err);
    }
}

void record_if_missing(const Path& fixture, const std::string& design, void (*record)(const std::string& study)) {
    if (std::filesystem::exists(fixture)) return;
    const Scratch scratch;
    const std::string study = scratch.study("s", design);
    for (const auto& [name, colour] : {std::pair{"a", 0xFF0000}, {"b", 0x00FF00}, {"c", 0x0000FF}})
        scratch.write(fmt::format("s/{}.png", name), picture_of(colour));
    record(study);
    Database(data_file(study), false).execute("VACUUM INTO ?", {fixture.string()});
}

}  // namespace

Path format_fixture(int version) { return fmt::format("{}/tests/data/format-{}.sqlite", STAKES_SOURCE, version); }

Path stimulus_fixture(const std::string& type, int version) {
    return fmt::format("{}/tests/data/stimuli/{}-{}.sqlite", STAKES_SOURCE, type, version);
}

std::string study_of_fixture(const Scratch& scratch, const Path& fixture, const std::string& name) {
    scratch.write(name + "/data.sqlite", contents(fixture));
    const Table designs =
        query(scratch / name, "SELECT toml FROM sessions s JOIN designs d ON d.id = design ORDER BY s.id");
    return scratch.study(name, designs.columns[0].text(0));
}

void record_missing_fixtures() {
    record_if_missing(format_fixture(format_version), design_for(form_type().name), record_format);
    std::vector<TaskType> types(lab().types().begin(), lab().types().end());
    types.push_back(form_type());
    for (const TaskType& type : types)
        record_if_missing(stimulus_fixture(type.name, type.stimulus_version), design_for(type.name), record_stimuli);
}

}  // namespace stakes
