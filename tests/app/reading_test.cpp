#include "tests/support/check.hpp"
#include "tests/support/lab_trials.hpp"
#include "tests/support/process.hpp"

namespace stakes {
namespace {

// Six people, of whom the first two answer in 100 ms on every other trial. Everyone else takes 400.
std::string timed_table(const std::string& time_column, double per_ms, const LabColumns& more = {}) {
    LabColumns columns{{"subject", [](const LabTrial& trial) { return fmt::format("{:02}", trial.person + 1); }},
                       {"choice", [](const LabTrial& trial) { return trial.deck(); }},
                       {"reward", [](const LabTrial& trial) { return trial.reward(); }},
                       {time_column, [=](const LabTrial& trial) {
                            return per_ms * (trial.person < 2 && trial.trial % 2 == 0 ? 100 : 400);
                        }}};
    columns.insert(columns.end(), more.begin(), more.end());
    return lab_table(play_lab({}, 1), columns);
}

std::string report_of(const Scratch& scratch, Names call) {
    call.insert(call.begin(), {"report", "--model", "guessing", "--out", scratch / "r.html"});
    const Ended ended = run_stakes(call);
    REQUIRE_MESSAGE(ended.status == 0, ended.err);
    return contents(scratch / "r.html");
}

TEST_CASE("what was understood is told, with every column that was not used") {
    const Scratch scratch;
    LabColumns extras;
    for (int number = 1; number <= 12; ++number)
        extras.push_back({fmt::format("x{}", number), [](const LabTrial&) { return 1; }});
    const Ended ended =
        run_stakes({"fit", scratch.write("t.csv", timed_table("RT", 0.001, extras)), "--model", "guessing"});
    CHECK(ended.err ==
          "Read 360 rows of bandit trials from 1 file. Columns: participant (from subject), choice, reward, rt_ms "
          "(from RT, in seconds).\n"
          "Not used: x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12.\n"
          "6 participants in 1 condition; 60 trials each; 360 trials used, and 0 without a choice skipped.\n"
          "The choices are 0, 1; 2 on offer in every trial.\n"
          "The reward range is 0 to 1, from the rewards seen; --reward-range sets another.\n"
          "The median response time is 400 ms; 2 participants gave more than 20% of their answers in under 150 ms.\n");
}

TEST_CASE("response times are read in either unit, and a check that could not run is reported as not run") {
    const Scratch scratch;
    for (const auto& [column, per_ms] :
         {std::pair{"rt_ms", 1.0}, {"rt_s", 0.001}, {"reaction_time", 1}, {"rt", 0.001}}) {
        const std::string page = report_of(
            scratch, {scratch.write("t.csv", timed_table(column, per_ms)), "--set", "exclude.most_fast_share=0.3"});
        CHECK_HAS(page, "2 of 6 participants had something to look at. Checked: answers under 150 ms;");
        CHECK_HAS(page, "The declared rules exclude 2 of 6 participants");
    }
    // Unknown by its name, in frames perhaps, and belying its name.
    for (const auto& [column, per_ms] : {std::pair{"zeit", 1.0}, {"rt", 0.2}, {"rt_ms", 0.001}}) {
        const std::string page = report_of(
            scratch, {scratch.write("t.csv", timed_table(column, per_ms)), "--set", "exclude.most_fast_share=0.3"});
        CHECK_HAS(page, "Not run, for lack of data: answers under 150 ms;");
        CHECK_HAS(page, "The declared rule on answers under 150 ms was not run");
        CHECK_FALSE(has(page, "exclude nobody"));
    }
    CHECK_HAS(run_stakes({"fit", scratch / "t.csv", "--set", "exclude.most_fast=1"}).err,
              "most_fast is no setting here");
}

TEST_CASE("a long file keeps the times beside PsychoPy's keys, and lists the times that it does not use") {
    const Scratch scratch;
    const auto time = [](const LabTrial& trial) { return 0.5 + (60 * trial.person + trial.trial - 3000) / 1e5; };
    const std::string text =
        lab_table(play_lab({.people = 100}, 1), {{"subject", [](const LabTrial& trial) { return trial.person; }},
                                                 {"pick.keys", [](const LabTrial& trial) { return trial.deck(); }},
                                                 {"reward", [](const LabTrial& trial) { return trial.gain; }},
                                                 {"cue.started", time},
                                                 {"RT", [](const LabTrial&) { return 9; }},
                                                 {"pick.rt", time}});
    const std::string told =
        run_stakes({"fit", scratch.write("t.csv", text), "--column", "choice=pick.keys", "--model", "guessing"}).err;
    CHECK_HAS(told, "Not used: cue.started, RT.");
    CHECK_HAS(told, "The median response time is 500 ms");
}

TEST_CASE("a saved reading gives the same fits from any folder, and the report states it") {
    const Scratch scratch;
    const std::string file = scratch.write("data/t.csv", timed_table("zeit", 1));
    const std::string saved = scratch / "readings/lab.toml";
    const Names flags{"--column",
                      "rt_ms=zeit",
                      "--recode",
                      "reward:0=-1",
                      "--where",
                      "subject!=06",
                      "--reward-range",
                      "-2",
                      "2",
                      "--set",
                      "fit.start=first-card",
                      "--set",
                      "exclude.most_fast_share=0.3",
                      "--people",
                      scratch.write("data/people.csv", "id,age\n1,30\n")};
    Names call{"fit", file, "--format", "csv", "--save-reading", saved};
    call.insert(call.end(), flags.begin(), flags.end());
    const Ended first = run_stakes(call);
    REQUIRE(first.status == 0);
    CHECK(first.out != run_stakes({"fit", file, "--format", "csv"}).out);
    CHECK(run_stakes({"fit", file, "--format", "csv", "--reading", saved}).out == first.out);
    CHECK_HAS(contents(saved), "people = \"../data/people.csv\"");
    CHECK_HAS(contents(saved), "\nmost_fast_share = 0.3");
    CHECK_HAS(run_stakes({"fit", file, "--reading", saved, "--reward-range", "-1", "3"}).err,
              "The reward range is -1 to 3");

    const std::string page = report_of(scratch, {file, "--reading", saved});
    const std::string methods = page.substr(page.rfind("The analysis included"));
    CHECK_HAS(methods, "rt_ms (from zeit)");
    CHECK_HAS(methods, "--recode reward:0=-1 --people people.csv --reward-range -2 2");
    CHECK_HAS(page, "The declared rules exclude 2 of 5");
    CHECK_FALSE(has(page, scratch / ""));

    CHECK(run_stakes(call).status == 0);
    const std::string edited = contents(saved) + "# mine\n";
    write_file(saved, edited);
    CHECK_HAS(run_stakes(call).err, "was not replaced");
    CHECK(contents(saved) == edited);
    CHECK_HAS(run_stakes({"fit", file, "--reading", scratch.write("bad.toml", "\ncolum = []")}).err,
              "bad.toml:2: colum is no setting here. Did you mean column?");
    CHECK_HAS(run_stakes({"fit", file, "--reading", scratch.write("bad.toml", "reward_range = [1]")}).err,
              "takes 2 numbers");
}

TEST_CASE("a table of people gives groups and covariates, and IDs that only one side has are named") {
    const Scratch scratch;
    const std::string file = scratch.write("t.csv", timed_table("rt", 1));
    const std::string people = scratch.write(
        "p.csv",
        "Participants\nparticipant_id;group;BDI;alpha;excluded\nsub-01;patient;21,5;x;0\nsub-02;patient;30;y;0\n"
        "sub-03;control;3;;0\nsub-04;control;NA;;0\nsub-05;control;4;;1\nsub-77;control;5;;0\n");
    const Ended ended = run_stakes({"fit", file, "--people", people, "--model", "softmax", "--format", "csv"});
    CHECK_HAS(ended.err, "With trials but no row in " + people + ": 06.");
    CHECK_HAS(ended.err, "With a row in " + people + " but no trials: sub-77.");
    const Table fits = parse_csv(ended.out);
    CHECK(fits["participant"].size() == 5);
    CHECK(Row{fits["condition"].value(1), fits["condition"].value(2), fits["condition"].value(4)} ==
          Row{"patient", "control", {}});
    CHECK(Row{fits["BDI"].value(0), fits["BDI"].value(3), fits["people_alpha"].value(1)} == Row{21.5, {}, "y"});
    // The person without a group is no third one.
    CHECK_HAS(run_stakes({"fit", file, "--people", people, "--model", "guessing"}).out, "F(1, 2)");
    CHECK_HAS(run_stakes({"fit", file, "--people", people, "--where", "alpha=y"}).err, "1 participant in 1 condition");
    CHECK_HAS(run_stakes({"fit", file, "--people", scratch.write("p.csv", "id,age\n1,2\n1,3\n")}).err,
              "p.csv:3: 1 has a row already");
    CHECK_HAS(run_stakes({"fit", file, "--people", scratch.write("p.csv", "id,age\nx,2\n")}).err,
              "has none of the trials' IDs");
}

}  // namespace
}  // namespace stakes
