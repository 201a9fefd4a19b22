#include "tests/third_task/flanker.hpp"
#include "engine/store/safety.hpp"
#include "tests/support/check.hpp"
#include "tests/support/fake_display.hpp"
#include "tests/support/process.hpp"
#include "tests/support/virtual_screen.hpp"

namespace stakes {
namespace {

const char* const arrows_only = "pay.base = 1\ntask = [{type = \"flanker\"}]\n";

Names flanker_command(Names arguments) {
    arguments.insert(arguments.begin(), STAKES_BUILD "/stakes_with_flanker");
    return arguments;
}

Ended run_flanker(Names arguments) { return Process(flanker_command(std::move(arguments))).wait(); }

// Answers rightly, half a second after the arrows appear, until `last_trial` is over.
void play_arrows(const SessionRequest& request, int last_trial = never) {
    FakeDisplay display;
    display.act = [&](const Attempt& attempt, int, const Scene& scene) {
        if (attempt.type == "flanker" && scene.event == Event::onset)
            display.press(key_named(scene.letters[2] == '<' ? "F" : "J"), display.flip_ns() + second_ns / 2);
        display.situation.closed = attempt.trial > last_trial;
        return false;
    };
    record_session(lab_with_flanker(), request, display);
}

TEST_CASE("a third task plays, resumes, replays and exports") {
    const Scratch scratch;
    const std::string study = scratch.study("s", arrows_only);
    play_arrows({study, "p"}, 3);
    CHECK(query(study, "SELECT pay FROM sessions").columns[0].number(0) == 1.75);
    play_arrows({.folder = study, .participant = "p", .resume = true});
    CHECK(query(study, "SELECT pay FROM sessions WHERE status = 'complete'").columns[0].number(0) == 3);
    CHECK(query(study, "SELECT count(*), max(trial), sum(congruent), sum(correct), avg(latency) FROM flanker_trials")
              .row(0) == Row{8, 8, 4, 8, 500.0});
    CHECK_HAS(run_flanker({"replay", study, "--session", "1", "--verify"}).out, "frames and 8 records match");

    for (const char* format : {"csv", "bids"})
        REQUIRE(run_flanker({"export", study, "--format", format, "--out", scratch / format}).status == 0);
    CHECK(contents(scratch / "csv/flanker_trials.csv")
              .starts_with("participant,condition,session,session_kind,settings,step,trial,congruent,answer,"
                           "correct,latency,arrows_ns,typed_id,visit,design_version\np,default,1,real,,2,1,"));
    CHECK_HAS(contents(scratch / "csv/codebook.csv"),
              "flanker_trials.csv,latency,number,ms,From the arrows to the press");
    const Table events = parse_csv(contents(scratch / "bids/sub-p/beh/sub-p_task-flanker_run-2_events.tsv"));
    CHECK(events.rows() == 5);
    CHECK(events["duration"].number(0) == 0.5);
    CHECK_NEAR(events["onset"].number(1), (18 + 32 + 18) / 60.0, 1e-6);  // the press is read two ticks after frame 30

    Database(data_file(study), false).script("UPDATE flanker_attempts SET congruent = 1 - congruent WHERE trial = 2");
    CHECK_HAS(run_flanker({"replay", study, "--session", "1", "--verify"}).out, "its congruent is stored as");
}

TEST_CASE("a task with no model is simulated by guessing, and reported without fits") {
    const Scratch scratch;
    const std::string study = scratch.study("s", arrows_only);
    CHECK_HAS(run_flanker({"check", study}).out, "Pay: $1.00 to $3.00");
    REQUIRE(run_flanker({"simulate", study, "--participants", "200"}).status == 0);
    const Table guessed = query(study, "SELECT count(*) n, avg(correct) hits, avg(latency) ms FROM flanker_trials");
    CHECK(guessed["n"].number(0) == 1600);
    CHECK_NEAR(guessed["hits"].number(0), 0.5, 0.04);
    CHECK_NEAR(guessed["ms"].number(0), 40.5 * 1000 / 60, 15);
    for (const char* command : {"fit", "predict", "recover", "power"}) {
        const Ended ended = run_flanker({command, study});
        CHECK(ended.status == 2);
        CHECK_HAS(ended.err, "model");
    }
    REQUIRE(run_flanker({"report", study, "--exhibits", scratch / "out"}).status == 0);
    const Table quality = parse_csv(contents(scratch / "out/quality_flanker.csv"));
    CHECK(quality.rows() == 200);
    CHECK(quality["median_rt_ms"].number(0) > 333);
    CHECK(quality["same_choice_share"].number(0) >= 0.5);
}

TEST_CASE("a task joins a study of format 1, and a program without it merges none of its data away") {
    const Scratch scratch;
    const std::string study = scratch.study("s", "task = [{type = \"flanker\"}, {type = \"bandit\"}]\n");
    std::filesystem::copy_file(STAKES_SOURCE "/tests/data/format-1.sqlite", data_file(study));
    play_arrows({study, "new"});
    CHECK(run_flanker({"replay", study, "--session", "6", "--verify"}).status == 0);
    const Table fits = parse_csv(run_flanker({"fit", study, "--format", "csv"}).out);
    CHECK(fits["task"].levels() == Names{"bandit", "sell_wait"});
    CHECK(fits["participant"].levels() == Names{"p1", "new"});
    const Ended merged = run_stakes({"merge", scratch.study("other", quick_study), study, "--unrelated"});
    CHECK(merged.status == 2);
    CHECK_HAS(merged.err, "holds the table flanker_attempts");
}

TEST_CASE("a third task runs in a real window, to its report" * doctest::test_suite("window")) {
    const Scratch scratch;
    const std::string study = scratch.study("s", "task = [{type = \"flanker\", trials = 4}]\n");
    VirtualScreen screen;
    Process session(flanker_command({"run", study, "--participant", "p", "--pilot"}), screen.environment());
    await_step(study, 0);
    play_until([&] { return !study_is_locked(study); }, screen, study);
    const Ended ended = session.wait();
    REQUIRE_MESSAGE(ended.status == 0, ended.err);
    CHECK(query(study, "SELECT group_concat(answer) FROM flanker_trials").columns[0].text(0) == "left,left,right,left");
    CHECK(run_flanker({"replay", study, "--session", "1", "--verify"}).status == 0);
    CHECK_HAS(contents(study + "/report.html"), "Data quality and timing");
}

}  // namespace
}  // namespace stakes
