#include <nlohmann/json.hpp>

#include "app/lab/enrolment.hpp"
#include "app/lab/housekeeping.hpp"
#include "app/lab/presets.hpp"
#include "app/lab/selection.hpp"
#include "app/lab/tables.hpp"
#include "tests/support/check.hpp"
#include "tests/support/fake_display.hpp"
#include "tests/support/process.hpp"

namespace stakes {
namespace {

const char* const two_conditions = R"(title = "<script>alert(1)</script>"
exclude.most_same_choice_share = 0.9
[[task]]
type = "bandit"
practice_trials = 0
reveal_seconds = 0.2
fit.start = "first-card"
[[condition]]
name = "low"
[[condition]]
name = "high"
bandit.scale = 10
)";

void play_one(const Path& study, const std::string& id, int frames = never, bool again = false) {
    FakeDisplay display;
    Random random(1, id);
    display.act = [&](const Attempt& attempt, int frame, const Scene&) {
        if (attempt.trial > 0 && frame == 12)
            display.press(button_key(id == "loyal" ? 0 : random.below(2)), display.now());
        display.situation.closed = display.frame() >= frames;
        return attempt.trial > 0;
    };
    record_session(study, id, display, "booth", false, again);
}

TEST_CASE("a reused ID is refused with the ways forward, and a stopped session frees its place") {
    const Scratch scratch;
    const std::string study = scratch.study("s", two_conditions);
    play_one(study, "p07");
    play_one(study, "p08", 200);
    CHECK_REFUSED(play_one(study, "p07"), "Use --again");
    CHECK_REFUSED(play_one(study, "p08"), "Use --resume");
    CHECK_REFUSED(play_one(study, "P 07"), "differs only in case or spaces");
    CHECK_REFUSED(play_one(study, " \t"), "one line of text");
    play_one(study, "p09");
    play_one(study, "p07", never, true);
    const std::vector<Session> sessions = list_sessions(lab(), study);
    CHECK(sessions[0].condition != sessions[1].condition);
    CHECK(std::tie(sessions[2].condition, sessions[2].place) == std::tie(sessions[1].condition, sessions[1].place));
    CHECK((sessions[3].visit == 2 && sessions[3].condition == sessions[0].condition));
    CHECK(next_id(sessions, kind::real, "booth") == "p10");
    CHECK(next_id(sessions, kind::real, "other") == "other-01");

    run_stakes({"simulate", study, "--participants", "5"});
    run_stakes({"sessions", study, "--session", "3", "--exclude", "asleep"});
    const Ended usual = run_stakes({"fit", study, "--format", "csv"});
    CHECK(parse_csv(usual.out)["participant"].levels() == Names{"p07"});
    for (const char* note : {"Using 1 real session; 5 of other kinds", "Left out as excluded: p09 (asleep)",
                             "still running: p08", "a repeat visit: p07"})
        CHECK_HAS(usual.err, note);
    CHECK(parse_csv(run_stakes({"fit", study, "--format", "csv", "--include", "repeats", "--include", "stopped"})
                        .out)["participant"]
              .levels() == Names{"p07", "p08", "p07 (visit 2)"});
    CHECK(nlohmann::json::parse(run_stakes({"fit", study, "--kind", "simulated", "--format", "json"}).out).size() ==
          15);
}

TEST_CASE("an ID that reads like a visit is its own person, in the study and in its export") {
    const Scratch scratch;
    const std::string study = scratch.study("s", two_conditions);
    play_one(study, "a");
    play_one(study, "a (visit 2)");
    play_one(study, "a", never, true);
    play_one(study, "b (visit 3)");
    REQUIRE(run_stakes({"export", study, "--include", "repeats", "--out", scratch / "csv"}).status == 0);
    const std::vector<Path> exported{scratch / "csv/bandit_trials.csv"};
    Store store = lab().open(study, Store::Access::read);
    for (const Selection& selection :
         {select_sessions(lab(), store, {.include = {"repeats"}}), select_files(lab(), exported, {})}) {
        std::vector<Row> people;
        for (const Person& person : selection.datasets[0].people) people.push_back({person.participant, person.visit});
        CHECK(people == std::vector<Row>{{"a", 1}, {"a (visit 2)", 1}, {"a", 2}, {"b (visit 3)", 1}});
        CHECK(selection.datasets[0].individuals() == 3);
    }
    const std::string fits = run_stakes({"fit", study, "--include", "repeats", "--format", "csv"}).out;
    CHECK(run_stakes({"fit", exported[0], "--format", "csv"}).out == fits);
    CHECK(parse_csv(fits)["participant"].levels() == parse_csv(contents(exported[0]))["participant"].levels());

    const std::string old = scratch.write(
        "old.csv",
        "participant,session_kind,choice,reward\nc,real,A,1\nc,real,B,2\nc (visit 2),real,A,1\nc (visit 2),real,B,2\n");
    CHECK(select_files(lab(), std::vector<Path>{exported[0], old}, {}).datasets[0].individuals() == 4);
}

TEST_CASE("an export of format 1 keeps its visits, and another lab's column called visit is used only if named") {
    const Scratch scratch;
    const auto people_in = [&](const std::string& header, const std::string& first, const std::string& second,
                               const Names& columns) {
        const std::vector<Path> file{scratch.write(
            "t.csv", fmt::format("{0},choice,reward\n{1},A,1\n{1},B,2\n{2},A,1\n{2},B,2\n", header, first, second))};
        const Selection selection = select_files(lab(), file, {.columns = columns});
        return std::pair(selection.datasets[0].people.size(), selection.datasets[0].individuals());
    };
    using Counts = std::pair<std::size_t, std::size_t>;
    CHECK(people_in("participant,session_kind", "a,real", "a (visit 2),real", {}) == Counts{2, 1});
    CHECK(people_in("participant", "a", "a (visit 2)", {}) == Counts{2, 2});
    CHECK(people_in("participant,visit", "a,pre", "a,post", {}) == Counts{1, 1});
    CHECK(people_in("participant,wave", "a,1", "a,2", {"visit=wave"}) == Counts{2, 1});
    CHECK_REFUSED(people_in("participant,wave", "a,1", "a,1.5", {"visit=wave"}), "t.csv:4: the visit is 1.5");
}

TEST_CASE("stored fits come back with their states, and are worded as fresh ones are") {
    const Scratch scratch;
    const std::string study =
        scratch.study("s", replace_all(two_conditions, "practice_trials", "reward_min = -5\npractice_trials"));
    for (const char* id : {"loyal", "p1", "p2", "p3"}) play_one(study, id);
    const Names call{"fit", study, "--model", "all"};
    const std::string fresh = run_stakes(call).out;
    CHECK(query(study, "SELECT 1 FROM fits").rows() == 4 * 19);
    CHECK(run_stakes(call).out == fresh);
    for (const char* part :
         {"parameters not determined: always chose the same deck", "not applicable: matching needs", "bound"})
        CHECK_HAS(fresh, part);
    const Table loyal = query(study, "SELECT state FROM fit_estimates WHERE session = 1");
    CHECK(loyal["state"].levels() == Names{"undetermined"});
    // The words in the table are for people, and nothing reads them back.
    Database(data_file(study), false).script("UPDATE model_fits SET note = 'failed', undetermined = 'alpha'");
    CHECK(run_stakes(call).out == fresh);
}

TEST_CASE("editing the study changes no old fit, and different designs are kept apart") {
    const Scratch scratch;
    const std::string study = scratch.study("s", two_conditions);
    run_stakes({"simulate", study, "--participants", "4"});
    std::filesystem::copy(study, scratch / "copy");
    const std::string before = run_stakes({"fit", scratch / "copy", "--format", "csv"}).out;
    scratch.study("s", "not even TOML");
    CHECK(run_stakes({"fit", study, "--format", "csv"}).out == before);
    scratch.study("s", replace_all(two_conditions, "scale = 10", "scale = 5"));
    run_stakes({"simulate", study, "--participants", "4"});
    const Ended mixed = run_stakes({"fit", study, "--format", "csv"});
    CHECK_HAS(mixed.err, "2 different designs in condition high");
    Names conditions = parse_csv(mixed.out)["condition"].levels();
    std::ranges::sort(conditions);
    CHECK(conditions == Names{"high (design 1)", "high (design 2)", "low"});
    run_stakes({"export", study, "--out", scratch / "csv"});
    const Table trials = parse_csv(contents(scratch / "csv/bandit_trials.csv"));
    for (std::size_t row = 0; row < trials.rows(); row += 20) {
        const std::string version = trials["design_version"].text(row);
        CHECK(trials["condition"].text(row) == (version.empty() ? "low" : "high (design " + version + ")"));
    }

    scratch.study("copy", replace_all(two_conditions, "first-card", "midpoint"));
    REQUIRE(run_stakes({"simulate", scratch / "copy", "--participants", "4"}).status == 0);
    CHECK_HAS(run_stakes({"fit", scratch / "copy"}).err, "different designs");
    CHECK(parse_csv(
              run_stakes({"fit", scratch / "copy", "--format", "csv", "--set", "fit.start=midpoint"}).out)["condition"]
              .levels()
              .size() == 2);
}

TEST_CASE("exports refit to the study's own fits, and users' text stays text") {
    const Scratch scratch;
    const std::string study = scratch.study("s", two_conditions);
    for (const char* id : {"=1+1", "a-b", "ab", "<b>../x", "loyal"}) play_one(study, id);
    play_one(study, "left early", 300);
    for (const char* format : {"csv", "bids", "hbayesdm", "payments"})
        REQUIRE(run_stakes({"export", study, "--format", format, "--out", scratch / format}).status == 0);
    CHECK(run_stakes({"fit", scratch / "csv/bandit_trials.csv", "--format", "csv", "--model", "all"}).out ==
          run_stakes({"fit", study, "--format", "csv", "--model", "all"}).out);
    CHECK_HAS(contents(scratch / "csv/bandit_trials.csv"), "\n'=1+1,");
    const std::string codebook = contents(scratch / "csv/codebook.csv");
    for (const auto& entry : std::filesystem::directory_iterator(scratch / "csv")) {
        const std::string file = entry.path().filename().string();
        if (!file.ends_with(".csv") || file == "codebook.csv") continue;
        for (const Column& column : parse_csv(contents(entry.path())).columns)
            CHECK_MESSAGE(has(codebook, file + ',' + column.name + ','), file, column.name);
    }
    CHECK_HAS(contents(scratch / "payments/payments.csv"), "left early,1,");
    const Table theirs = parse_csv(contents(scratch / "hbayesdm/bandit_hbayesdm.txt"));
    const Table ours = parse_csv(contents(scratch / "csv/bandit_trials.csv"));
    REQUIRE(theirs["subjID"].size() == ours.rows());
    for (std::size_t row = 0; row < ours.rows(); ++row) {
        CHECK(theirs["choice"].number(row) == (ours["choice"].text(row) == "A" ? 1 : 2));
        CHECK(theirs["gain"].number(row) + theirs["loss"].number(row) == ours["adjusted_reward"].number(row));
    }
    CHECK_HAS(contents(scratch / "bids/README"), "Left out as unfinished: 1 session");
    CHECK_FALSE(has(contents(scratch / "bids/README"), "left early"));

    const std::string people = contents(scratch / "bids/participants.tsv");
    for (const char* row : {"sub-11\t'=1+1", "sub-ab\ta-b", "sub-bx\t"}) CHECK_HAS(people, row);
    const Table events = parse_csv(contents(scratch / "bids/sub-ab/beh/sub-ab_task-bandit_events.tsv"));
    CHECK((events.rows() == 20 && events["onset"].number(0) == 0));
    CHECK_NEAR(events["onset"].number(1), (13 + 24) / 60.0, 1e-6);
    CHECK_NEAR(events["duration"].number(1), 0.2, 1e-6);
    CHECK_FALSE(nlohmann::json::parse(contents(scratch / "bids/task-bandit_events.json")).contains("TaskName"));
    CHECK_HAS(run_stakes({"export", study, "--format", "bids", "--out", scratch / "bids"}).err, "is not empty");

    REQUIRE(run_stakes({"report", study, "--exhibits", scratch / "exhibits"}).status == 0);
    const std::string html = contents(report_file(study));
    CHECK_FALSE(
        (has(html, "<script") || has(html, "<b>..") || has(html, "http:") || has(html, ">nan") || has(html, " nan")));
    for (const char* part :
         {"&lt;script&gt;", "The declared rules exclude 1 of 5", "After exclusions: Adjusted points",
          "After exclusions: In random-effects", "100% of choices for one option", "Values started at the first card",
          "measured at 60.00", "Left out as unfinished: 1 session"}) {
        CHECK_HAS(html, part);
    }
    CHECK(contents(scratch / "exhibits/bandit_behaviour.pdf").starts_with("%PDF"));
    CHECK_HAS(contents(scratch / "exhibits/bandit_schedule.svg"), "<svg");
}

TEST_CASE("regressors follow the fitted model, and add up to its likelihood") {
    const Scratch scratch;
    make_study(lab(), scratch / "s", "ratio-difference-1");
    run_stakes({"simulate", scratch / "s", "--participants", "1"});
    run_stakes({"fit", scratch / "s", "--model", "softmax", "--out", scratch / "out"});
    const Table fit = parse_csv(contents(scratch / "out/fits.csv"));
    const Table rows = parse_csv(contents(scratch / "out/bandit_regressors.csv"));
    double sum = 0;
    for (std::size_t row = 0; row < 80; ++row) {
        sum += std::log(rows["probability_chosen"].number(row));
        const Column& value = rows["value_" + rows["choice"].text(row)];
        CHECK_NEAR(rows["prediction_error"].number(row), rows["reward"].number(row) - value.number(row), 1e-9);
        if (row < 79)
            CHECK_NEAR(value.number(row + 1),
                       value.number(row) + fit["alpha"].number(0) * rows["prediction_error"].number(row), 1e-9);
    }
    CHECK_NEAR(sum, fit["log_likelihood"].number(0), 1e-9);
}

TEST_CASE("a report reads with one participant and empty conditions, the same on any number of threads") {
    const Scratch scratch;
    for (const char* preset : {"ratio-difference-1", "demo"}) {
        const std::string study = scratch / preset;
        make_study(lab(), study, preset);
        run_stakes({"simulate", study, "--participants", "1"});
        for (const char* threads : {"1", "3"})
            REQUIRE(run_stakes({"report", study, "--threads", threads, "--out", scratch / threads}).status == 0);
        const std::string html = contents(scratch / "1");
        CHECK(html == contents(scratch / "3"));
        CHECK_HAS(html, "1 simulated participant");
        CHECK_FALSE((has(html, " nan") || has(html, ">nan") || has(html, ">inf")));
    }
}

TEST_CASE("mistakes exit with 2, other failures with 1, and with no display the demo is simulated") {
    const Scratch scratch;
    make_study(lab(), scratch / "s", "demo");
    for (const Names& call : {Names{"fti"},
                              {"fit"},
                              {"fit", scratch / "s"},
                              {"fit", scratch / "absent.csv"},
                              {"new", scratch / "s"},
                              {"check", scratch / ""},
                              {"simulate", scratch / "s", "--participants", "0"},
                              {"simulate", scratch / "s", "--model", "sofmax"},
                              {"simulate", scratch / "s", "--parameter", "alpha=2"},
                              {"simulate", scratch / "s", "--parameter", "alhpa=1"},
                              {"run", scratch / "s", "--participant", "p", "--condition", "x"},
                              {"run", scratch / "s", "--participant", "p"}}) {
        CAPTURE(join(call, " "));
        const Ended ended = run_stakes(call);
        CHECK((ended.status == 2 && ended.out.empty() && ended.err.starts_with("stakes: ")));
    }
    CHECK(run_stakes({"timing"}).status == 1);
    CHECK(std::distance(std::filesystem::directory_iterator(scratch / "s"), {}) == 1);
    const auto error = nlohmann::json::parse(run_stakes({"fit", scratch / "s", "--json-messages"}).err);
    CHECK(error["kind"] == "error");
    CHECK_HAS(error["text"].get<std::string>(), "has no sessions yet. Record some");
    const Ended demo = run_stakes({});
    CHECK_HAS(demo.err, "There is no display");
    CHECK_HAS(demo.out, "report.html");
}

}  // namespace
}  // namespace stakes
