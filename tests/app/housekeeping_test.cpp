#include "app/lab/housekeeping.hpp"

#include "tests/support/check.hpp"
#include "tests/support/fake_display.hpp"
#include "tests/support/process.hpp"

namespace stakes {
namespace {

const char* const three_conditions = R"(title = "Three"
task = [{type = "bandit", trials = 4, criterion = 10, practice_trials = 0}]
condition = [{name = "a"}, {name = "b"}, {name = "c"}]
)";

void play_one(const Path& study, const std::string& id, bool again = false, const std::string& booth = "booth") {
    FakeDisplay display;
    record_session(study, id, display, booth, false, again);
}

Names labels(const Path& study) {
    Names found;
    for (const Session& session : list_sessions(lab(), study)) found.push_back(session.label());
    return found;
}

TEST_CASE("each booth gets every condition in balance") {
    const Scratch scratch;
    const std::string study = scratch.study("s", three_conditions);
    for (int person = 0; person < 9; ++person)
        play_one(study, std::to_string(person), false, person % 3 == 0 ? "left" : "right");
    const Table counts = query(study, "SELECT count(*) FROM sessions GROUP BY booth, condition ORDER BY booth");
    REQUIRE(counts.rows() == 6);
    for (std::size_t row = 0; row < 6; ++row) CHECK(counts.columns[0].number(row) == (row < 3 ? 1 : 2));
}

TEST_CASE("a session that stopped before its first trial is no visit") {
    const Scratch scratch;
    const std::string study = scratch.study("s", three_conditions);
    FakeDisplay closed;
    closed.situation.closed = true;
    record_session(study, "p", closed);
    CHECK_REFUSED(play_one(study, "p", true), "stopped before its first trial. Use --resume");
}

TEST_CASE("someone who declines is in a state of their own, holds no place, and is never resumed or analysed") {
    const Scratch scratch;
    const std::string study = scratch.study("s", std::string("consent = [\"Terms\"]\n") + three_conditions);
    FakeDisplay display;
    display.act = [&](const Attempt& attempt, int, const Scene&) {
        if (attempt.phase == "consent") display.press(key_named("2"), display.now());
        return attempt.phase == "consent";
    };
    record_session(study, "Decliner", display);
    play_one(study, "next");
    const std::vector<Session> sessions = list_sessions(lab(), study);
    CHECK(sessions[0].status == status::declined);
    CHECK(sessions[1].condition == sessions[0].condition);
    CHECK(run_stakes({"replay", study, "--session", "1", "--verify"}).status == 0);
    for (const char* flag : {"--resume", "--again", "--threads=1"}) {
        const Ended ended = run_stakes({"run", study, "--participant", "Decliner", flag});
        CHECK((ended.status == 2 && has(ended.err, "declined consent") && !has(ended.err, "--resume")));
    }
    CHECK_HAS(run_stakes({"report", study, "--include", "stopped"}).err, "having declined consent: Decliner.");
    CHECK_HAS(contents(report_file(study)), "having declined consent: 1 session");
    CHECK_FALSE(has(contents(report_file(study)), "Decliner"));
}

TEST_CASE("a later visit has its own cards, unless the study asks for the same") {
    for (const bool same : {false, true}) {
        const Scratch scratch;
        const std::string study = scratch.study("s", std::string(same ? "later_visits = \"same\"\n" : "") +
                                                         "task = [{type = \"bandit\", practice_trials = 0}]");
        play_one(study, "p");
        play_one(study, "p", true);
        for (const char* column : {"choice", "reward"}) {
            const Table visits = query(
                study, fmt::format("SELECT DISTINCT group_concat({}) FROM bandit_trials GROUP BY session", column));
            CHECK(visits.rows() == (same ? 1 : 2));
        }
        CHECK(run_stakes({"replay", study, "--session", "2", "--verify"}).status == 0);
    }
}

TEST_CASE("a new ID takes later visits along, and cannot be someone else's") {
    const Scratch scratch;
    const std::string study = scratch.study("s", three_conditions);
    play_one(study, "p1");
    play_one(study, "p1", true);
    play_one(study, "p2");
    CHECK_HAS(run_stakes({"sessions", study, "--session", "1", "--rename", "P 2"}).err, "p2 has session 3 already");
    CHECK(run_stakes({"sessions", study, "--session", "1", "--rename", "p3"}).status == 0);
    CHECK(labels(study) == Names{"p3", "p3 (visit 2)", "p2"});
    CHECK(run_stakes({"sessions", study, "--session", "2", "--rename", "p2"}).status == 0);
    CHECK(labels(study) == Names{"p3", "p2 (visit 2)", "p2"});
}

TEST_CASE("withdrawal spares another kind's session of that ID, names exports, and keeps out visits made elsewhere") {
    const Scratch scratch;
    const std::string study = scratch.study("s", three_conditions);
    play_one(study, "sim-0001");
    std::filesystem::copy(study, scratch / "booth");
    play_one(scratch / "booth", "sim-0001", true);
    REQUIRE(run_stakes({"simulate", study, "--participants", "1"}).status == 0);
    CHECK_HAS(run_stakes({"withdraw", study, "--participant", "sim-0001", "--yes"}).err, "Choose with --kind");
    CHECK(labels(study).size() == 2);
    const std::string exported = scratch.write("s/export-csv/sessions.csv", "sim-0001");
    CHECK_HAS(run_stakes({"withdraw", study, "--participant", "sim-0001", "--kind", "real", "--yes"}).out,
              "it may hold them: " + exported);
    CHECK(merge_study(lab(), study, scratch / "booth").withdrawn == 2);
    CHECK(labels(study).size() == 1);
}

TEST_CASE("a merge carries an undone exclusion to the other copy, never puts it back, and refuses another study") {
    const Scratch scratch;
    const std::string study = scratch.study("s", three_conditions);
    const std::string booth = scratch.study("booth", replace_all(three_conditions, "trials = 4", "trials = 5"));
    play_one(booth, "p");
    REQUIRE(run_stakes({"sessions", booth, "--session", "1", "--exclude", "asleep"}).status == 0);
    CHECK(merge_study(lab(), study, booth).added == 1);
    REQUIRE(run_stakes({"sessions", study, "--session", "1", "--include"}).status == 0);
    REQUIRE(run_stakes({"sessions", study, "--session", "1", "--note", "was awake"}).status == 0);
    CHECK(run_stakes({"merge", study, booth}).status == 0);
    CHECK(list_sessions(lab(), study)[0].counts());
    CHECK_HAS(run_stakes({"merge", booth, study}).out, "p now has no exclusion");
    CHECK(list_sessions(lab(), booth) == list_sessions(lab(), study));
    const Table history = parse_csv(run_stakes({"sessions", booth, "--history", "--format", "csv"}).out);
    Names steps;
    for (std::size_t row = 0; row < history.rows(); ++row)
        steps.push_back(
            join(Names{history["detail"].text(row), history["value"].text(row), history["in_force"].text(row)}, "/"));
    CHECK(steps == Names{"participant/p/1", "excluded/asleep/0", "excluded//1", "notes/was awake/1"});

    const std::string other = scratch.study("other", std::string("title = \"Other\"\n") + quick_study);
    play_one(other, "q");
    CHECK_HAS(run_stakes({"merge", study, other}).err, "looks like another study");
    play_one(booth, "r");
    CHECK(run_stakes({"merge", study, booth, other}).status == 2);
    CHECK(labels(study) == Names{"p"});
    CHECK(run_stakes({"merge", study, other, "--unrelated"}).status == 0);
    CHECK(labels(study) == Names{"p", "q"});
}

TEST_CASE("a scanner's key that would answer the task is refused") {
    const Scratch scratch;
    const auto checked = [&](const std::string& key) {
        return run_stakes(
            {"check", scratch.study("s", "equipment.scanner_key = \"" + key + "\"\n" + three_conditions)});
    };
    CHECK(checked("5").status == 0);
    CHECK_HAS(checked("F").err, "would be an answer in bandit");
    CHECK_HAS(checked("Button 2").err, "other buttons");
    CHECK_HAS(checked("Space").err, "turn a page");
}

TEST_CASE("a design's loose ends are pointed out") {
    const Scratch scratch;
    const Ended ended =
        run_stakes({"check", scratch.study("s", std::string(three_conditions) + "[[question]]\nname = \"age\"\n")});
    CHECK(ended.status == 0);
    for (const char* warning : {"The conditions a and c have the same settings", "A question still reads"})
        CHECK_HAS(ended.out + ended.err, warning);
}

TEST_CASE("the report gives the participants' ages, and says who was resumed") {
    const Scratch scratch;
    const std::string study =
        scratch.study("s", std::string(three_conditions) + "[[question]]\nname = \"age\"\nask = \"How old?\"\n");
    for (const int age : {3, 7, 8}) {
        FakeDisplay display;
        display.act = [&](const Attempt& attempt, int frame, const Scene&) {
            if (attempt.type == "form" && frame == 30) {
                for (const Key key : {key_named(std::to_string(age)), Key::enter}) display.press(key, display.now());
            }
            display.situation.closed = age == 8 && attempt.trial == 3;
            return attempt.type == "form";
        };
        record_session(study, std::to_string(age), display);
    }
    FakeDisplay display;
    record_session(study, "8", display, "booth", true);
    REQUIRE(run_stakes({"report", study}).status == 0);
    for (const char* part :
         {"For age: mean 6.0 (SD 2.6, 3 to 8).", "instructions repeated: 1 session", "resumed after 1 interruption"})
        CHECK_HAS(contents(report_file(study)), part);
}

}  // namespace
}  // namespace stakes
