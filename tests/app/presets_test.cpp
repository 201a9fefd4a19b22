#include "app/lab/presets.hpp"

#include "app/lab/fitting.hpp"
#include "app/lab/material.hpp"
#include "engine/core/hash.hpp"
#include "engine/store/database.hpp"
#include "tests/support/bandits.hpp"
#include "tests/support/check.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/learners.hpp"
#include "tests/support/process.hpp"

namespace stakes {
namespace {

std::string made_from(const Scratch& scratch, const std::string& preset) {
    make_study(lab(), scratch / preset, preset);
    return scratch / preset;
}

std::string succeeds(const Names& arguments) {
    const Ended ended = run_stakes(arguments);
    CHECK_MESSAGE(ended.status == 0, ended.err);
    return ended.out;
}

Table fits_of(Names arguments) {
    arguments.insert(arguments.begin(), {"fit", "--format", "csv"});
    return parse_csv(succeeds(arguments));
}

void check_same_fits(const Table& own, const Table& again) {
    REQUIRE(own.rows() == again.rows());
    for (std::size_t row = 0; row < own.rows(); ++row) {
        for (const char* column : {"participant", "condition", "model", "trials", "log_likelihood"})
            CHECK(own[column].text(row) == again[column].text(row));
    }
}

// The sums are those of release 0.6.0.
TEST_CASE("the sources' presets and the demo deal the cards that they always have") {
    for (const auto& [preset, sum] : {std::pair{"demo", 50026},
                                      {"ratio-difference-1", 6920896},
                                      {"ratio-difference-2", 6873807},
                                      {"card-draws", 923295}}) {
        const Scratch scratch;
        const std::string study = made_from(scratch, preset);
        succeeds({"simulate", study, "--participants", "30", "--model", "guessing"});
        CHECK(query(study, "SELECT sum(reward * trial * position) FROM bandit_trials").columns[0].number(0) == sum);
    }
}

TEST_CASE(
    "each standard task is checked, played, resumed, verified, fitted by its own models, reported, recovered and "
    "exported") {
    struct Expected {
        std::string preset;
        int trials;
        Names models;
        std::string measure;
    };
    for (const Expected& each : {Expected{"iowa", 100, {"pvl-delta", "pvl-decay", "vpp", "orl"}, "Net score"},
                                 {"reversal", 80, {"ewa", "fictitious"}, "Perseverative errors"},
                                 {"drifting", 300, {"kalman-bonus"}, "Share of draws that switch deck"},
                                 {"many-games", 200, {"hybrid"}, "highest expected value, by trial"},
                                 {"pairs", 496, {"relative"}, "chosen in the transfer phase"}}) {
        CAPTURE(each.preset);
        const Scratch scratch;
        const std::string study = made_from(scratch, each.preset);
        CHECK_FALSE(has(run_stakes({"check", study}).err, "Warning"));

        FakeDisplay first;
        take_any_card(first);
        first.stalls = [&](int frame) { return first.situation.closed = frame > 3000, 0; };
        record_session(study, "p1", first);
        FakeDisplay second;
        take_any_card(second);
        record_session(study, "p1", second, "booth", true);
        CHECK(query(study, "SELECT count(*), count(DISTINCT trial), max(trial) FROM bandit_trials").row(0) ==
              Row(3, each.trials));
        succeeds({"replay", study, "--session", "1", "--verify"});
        succeeds({"report", study, "--out", scratch / "r.html"});
        CHECK_HAS(contents(scratch / "r.html"), each.measure);

        succeeds({"simulate", study, "--participants", "3"});
        for (const char* kind : {"real", "simulated"}) {
            succeeds({"export", study, "--kind", kind, "--format", "csv", "--out", scratch / kind});
            const Table own = fits_of({study, "--kind", kind});
            CHECK(own["model"].levels() == each.models);
            check_same_fits(own, fits_of({scratch / kind + "/bandit_trials.csv"}));
        }
        CHECK_HAS(succeeds({"recover", study, "--participants", "4", "--model", each.models[0]}),
                  "true and fitted values correlate");
    }
}

// Each is what an independent reading of the formulas found, by differential evolution on the exported trials.
TEST_CASE("a guesser's fit in each standard task reaches the independent maximum") {
    for (const auto& [preset, trials, best] : {std::tuple{"iowa", 100, -138.4919},
                                               {"reversal", 80, -54.6664},
                                               {"drifting", 296, -407.5444},
                                               {"many-games", 200, -138.4815},
                                               {"pairs", 496, -343.8010}}) {
        const Scratch scratch;
        const std::string study = made_from(scratch, preset);
        succeeds({"simulate", study, "--participants", "1", "--model", "guessing"});
        const Table fits = fits_of({study});
        CHECK(fits["trials"].text(0) == std::to_string(trials));
        CHECK_NEAR(fits["log_likelihood"].number(0), best + 0.02, 0.0201);
    }
}

TEST_CASE("conditions that differ in their kind of design export one table, which refits to the study's fits") {
    const Scratch scratch;
    const std::string study = scratch.study("s", bandit_toml(R"(trials = 24
reward_min = -10
deck = [{means = [2]}, {means = [4]}, {means = [6]}]
[[condition]]
name = "plain"
[[condition]]
name = "rich"
bandit = {games = 2, on_offer = 2, feedback = "complete", transfer = 1, timing.deadline_seconds = 1, restart = true, deck = [{gains = [5], losses = [9, 0]}, {means = [4], sd = 2}, {means = [6]}]}
[[condition]]
name = "forced"
bandit = {games = 2, game = [{forced = ["A", "C"]}]})"));
    succeeds({"simulate", study, "--participants", "6"});
    succeeds({"export", study, "--format", "csv", "--out", scratch / "out"});
    check_same_fits(fits_of({study, "--model", "gain-loss"}),
                    fits_of({scratch / "out/bandit_trials.csv", "--model", "gain-loss"}));
    CHECK(query(study, "SELECT DISTINCT trials FROM fits JOIN bandit_trials USING (session) WHERE condition = 'forced'")
              .row(0) == Row{44});
}

// A letter for each trial's deck, and a dot for a miss.
Estimates outcomes_of(const std::string& settings, const std::string& decks) {
    const Scratch scratch;
    const std::string study = scratch.study("s", bandit_toml("sides = \"fixed\"\nreveal_seconds = 0.2\n" + settings));
    FakeDisplay display;
    display.act = [&](const Attempt& attempt, int frame, const Scene&) {
        if (attempt.trial > 0 && frame == 2 && decks.at(attempt.trial - 1) != '.')
            display.press(button_key(decks.at(attempt.trial - 1) - 'A'), display.now());
        return attempt.trial > 0;
    };
    record_session(study, "p", display);
    const Dataset data = study_material(lab(), study, {}).selection.datasets.at(0);
    return data.experiment->fitting->outcomes(data, data.people[0]);
}

TEST_CASE("the customary measures are those worked out by hand") {
    const std::string iowa_like =
        "trials = 10\nrestart = true\nreward_min = -20\ndeck = [{gains = [10], losses = [0, 30]}, {gains = [5], losses "
        "= [0, 6]}, {gains = [5], losses = [2]}]";
    CHECK(value_of(outcomes_of(iowa_like, "AABBBCCCAB"), "net_score") == 4);

    // A wins, and after trial 4 B does. The wrong choices after that come in runs of 3, 1 and 2.
    const std::string certain =
        "trials = 14\nrestart = true\nreward_min = -1\nreward_max = 1\ntiming.deadline_seconds = 0.2\ndeck = [{cards = "
        "[1]}, {cards = [-1]}]\n";
    const Estimates fixed = outcomes_of(certain + "reversal.after = [4]", "AABAAAABAB.BAA");
    CHECK(value_of(fixed, "perseverative_errors") == 5);
    CHECK(value_of(fixed, "win_stay") == doctest::Approx(2.0 / 5));    // after trials 1 and 4, but not 2, 8 and 12
    CHECK(value_of(fixed, "lose_shift") == doctest::Approx(3.0 / 6));  // after trials 3, 7 and 9, but not 5, 6 and 13
    CHECK(value_of(fixed, "missed") == doctest::Approx(1.0 / 14));

    const Estimates by_criterion = outcomes_of(certain + "reversal.correct = 3",
                                               "AAA"
                                               "AABABB"
                                               "BAAA"
                                               "B");
    CHECK(value_of(by_criterion, "perseverative_errors") == 2 + 1);
    CHECK(value_of(by_criterion, "reversals") == 3);

    const Estimates pairs = outcomes_of(
        "trials = 4\ndeck = [{means = [7]}, {means = [3]}, {means = [2]}, {means = [5]}]\n"
        "offer = [{name = \"high\", decks = [\"A\", \"B\"]}, {name = \"low\", decks = [\"C\", \"D\"]}]",
        "AAAA");
    CHECK((value_of(pairs, "correct_high") == 1 && value_of(pairs, "correct_low") == 0));
}

TEST_CASE("check refuses a listed model that is unknown, or does not suit the design") {
    const Scratch scratch;
    const auto checked = [&](const std::string& model) {
        return run_stakes(
            {"check",
             scratch.study("s", bandit_toml("deck = [{means = [3]}, {means = [5]}, {means = [7]}]\nfit.models = [\"" +
                                            model + "\"]"))});
    };
    CHECK_HAS(checked("fictitious").err, "it needs two decks on offer");
    CHECK_HAS(checked("ewe").err, "Did you mean ewa?");
    CHECK_HAS(checked("ewa").err, "it needs wins and losses that differ in sign");
    CHECK(checked("pvl-delta").status == 0);
}

TEST_CASE("a setting of the fit that none of the design's models takes is refused by check, and named by fit") {
    const Scratch scratch;
    const auto study_with = [&](const std::string& models) {
        return scratch.study("s",
                             bandit_toml(R"(fit = {alpha_max = 0.2, start = "first-card", models = )" + models + "}"));
    };
    succeeds({"check", study_with(R"(["pvl-delta", "softmax"])")});
    const std::string study = study_with(R"(["pvl-delta"])");
    const Ended checked = run_stakes({"check", study});
    CHECK(checked.status == 2);
    CHECK_HAS(checked.err, "fit.alpha_max has no effect on pvl-delta");
    CHECK_HAS(checked.err, "fit.start has no effect on pvl-delta");
    succeeds({"simulate", study, "--participants", "1"});
    CHECK_HAS(run_stakes({"fit", study}).err, "fit.alpha_max has no effect on pvl-delta");
    CHECK_FALSE(has(run_stakes({"fit", study, "--model", "softmax"}).err, "no effect"));
}

TEST_CASE("check warns of a bonus that is won from the start") {
    const Scratch scratch;
    CHECK_HAS(run_stakes({"check", scratch.study("s", bandit_toml("start_total = 2000"))}).err, "needs no learning");
    CHECK_FALSE(has(run_stakes({"check", scratch.study("s", bandit_toml(""))}).err, "needs no learning"));
}

TEST_CASE("nobody meets a pattern again in another level or visit while unused ones remain") {
    const Scratch scratch;
    const std::string study = scratch.study(
        "s", "visits = 2\n" + bandit_toml("trials = 10\ngames = 4\nshow.symbols = \"patterns\"\n[[factor]]\nvaries = "
                                          R"("within"
level = [{name = "short"}, {name = "long", bandit.games = 9}])"));
    succeeds({"simulate", study, "--participants", "8", "--model", "guessing"});
    const auto count = [&](const std::string& rows) {
        return query(study, "SELECT count(*) FROM (SELECT 1 FROM bandit_trials " + rows + ")").columns[0].number(0);
    };
    CHECK(count("GROUP BY participant, symbol") > 8 * 50);
    CHECK(count("GROUP BY participant, symbol HAVING count(DISTINCT session || task || game) > 1") == 0);
    succeeds({"export", study, "--format", "hbayesdm", "--out", scratch / "out"});
    CHECK(parse_csv(contents(std::filesystem::directory_iterator(scratch / "out")->path()))["factor_factor"]
              .levels()
              .size() == 2);
}

TEST_CASE("the methods say how the cards and sides were dealt, and what the decks showed") {
    const Scratch scratch;
    const auto report_of = [&](const std::string& name, const std::string& toml) {
        const std::string study = scratch.study(name, toml);
        succeeds({"simulate", study, "--participants", "1"});
        succeeds({"report", study, "--out", scratch / "report.html"});
        return contents(scratch / "report.html");
    };
    CHECK_HAS(
        report_of("listed", "visits = 2\n" + bandit_toml("restart = true\ndeck = [{cards = [1]}, {cards = [2]}]")),
        "cards came in their listed order");
    const std::string games = report_of("games", bandit_toml("games = 2\nshow.symbols = \"patterns\""));
    CHECK_HAS(games, "sides were shuffled for each game");
    CHECK_HAS(games, "the decks show grey patterns");
}

TEST_CASE("the manual's examples of designs pass check, and can be simulated and fitted") {
    int examples = 0;
    for (const std::string page : {"bandits", "designs"}) {
        const std::string text = contents(STAKES_SOURCE "/docs/" + page + ".md");
        for (auto at = text.find("```toml\n"); at != std::string::npos;
             at = text.find("```toml\n", at + 1), ++examples) {
            const Scratch scratch;
            const std::string example = text.substr(at + 8, text.find("```\n", at + 1) - at - 8);
            CAPTURE(example);
            const std::string study =
                scratch.study("s", (page == "bandits" ? "[[task]]\ntype = \"bandit\"\n" : "") + example);
            const std::string checked = succeeds({"check", study});
            if (has(example, "misleading")) CHECK_FALSE(has(checked, "earns -"));
            succeeds({"simulate", study, "--participants", "4"});
            succeeds({"fit", study, "--model", "softmax"});
        }
    }
    CHECK(examples >= 6);
}

TEST_CASE(
    "BIDS events have a row for the decks, the response and the feedback where a design spaces them, and can be "
    "fitted") {
    const Scratch scratch;
    const std::string study =
        scratch.study("s", bandit_toml("timing = {deadline_seconds = 1, wait_seconds = 2, gap_seconds = 1}"));
    FakeDisplay display;
    display.act = [&](const Attempt& attempt, int frame, const Scene&) {
        if (attempt.trial > 0 && attempt.trial != 2 && frame == 29)
            display.press(button_key(attempt.trial / 3 % 2), display.now() + frame_ns / 2);
        return attempt.trial > 0;
    };
    record_session(study, "p", display);
    succeeds({"export", study, "--format", "bids", "--out", scratch / "bids"});
    const std::string file = scratch / "bids/sub-p/beh/sub-p_task-bandit_events.tsv";
    const Table events = parse_csv(contents(file));
    CHECK(events.rows() == 19 * 3 + 2);
    // The press is seen on frame 31, and the cross comes on the frame after the deadline's.
    const std::vector<std::tuple<std::string, double, double>> wanted{
        {"decks", 0, 29.5}, {"response", 29.5, 0}, {"feedback", 151, 60}, {"decks", 271, 60}, {"miss", 332, 60}};
    for (std::size_t row = 0; const auto& [type, onset, frames] : wanted) {
        CHECK(events["trial_type"].text(row) == type);
        CHECK_NEAR(events["onset"].number(row), onset / 60, 1e-5);
        CHECK_NEAR(events["duration"].number(row++), frames / 60, 1e-5);
    }
    CHECK_HAS(run_stakes({"fit", file}).err, "--where trial_type=decks");
    CHECK(fits_of({file, "--where", "trial_type=decks"})["log_likelihood"].text(0) ==
          fits_of({study})["log_likelihood"].text(0));
}

TEST_CASE(
    "pictures are stored with the design: a session resumes, verifies and merges without them, and another picture is "
    "another design") {
    const Scratch scratch;
    const std::string toml =
        bandit_toml("deck = [{means = [3], picture = \"art/a.png\"}, {means = [7], picture = \"b.png\"}]");
    const std::string study = scratch.study("s", toml);
    CHECK_HAS(run_stakes({"check", study}).err, "names art/a.png, but there is no such file");
    scratch.write("s/art/a.png", picture_of(0xFF0000));
    scratch.write("s/b.png", "GIF89a");
    CHECK_HAS(run_stakes({"check", study}).err, "b.png is no PNG or JPEG");
    scratch.write("s/b.png", picture_of(0x00FF00).substr(0, 60));
    CHECK_HAS(run_stakes({"check", study}).err, "b.png is damaged");
    CHECK_HAS(run_stakes({"check", scratch.study("far", replace_all(toml, "art/", "../s/art/"))}).err,
              "outside the study's folder");

    for (const auto& [id, colour] : {std::pair{"p1", 0x00FF00}, {"p2", 0x0000FF}}) {
        scratch.write("s/b.png", picture_of(colour));
        FakeDisplay display;
        display.stalls = [&](int frame) { return display.situation.closed = frame > 300, 0; };
        record_session(study, id, display);
    }
    std::filesystem::remove_all(scratch / "s/art");
    std::filesystem::remove(scratch / "s/b.png");
    for (const char* id : {"p1", "p2"}) {
        FakeDisplay display;
        display.act = [](const Attempt& attempt, int frame, const Scene& scene) {
            if (attempt.trial > 0 && frame == 0) CHECK(scene.pictures.size() == 2);
            return false;
        };
        record_session(study, id, display, "booth", true);
    }
    const std::string copy = scratch.study("copy", toml);
    succeeds({"merge", copy, study});
    succeeds({"replay", copy, "--session", "2", "--verify"});
    CHECK(fits_of({copy})["condition"].levels().size() == 2);
    Database(data_file(copy), false).script("UPDATE design_files SET bytes = 'x'");
    CHECK_HAS(run_stakes({"replay", copy, "--session", "2", "--verify"}).err, "has been altered");
}

TEST_CASE(
    "a session of stimulus version 1 keeps its idle settings and its stored optimal, and is analysed by expected "
    "value") {
    const Scratch scratch;
    const std::string study = scratch.study(
        "s", bandit_toml("trials = 4\nsides = \"fixed\"\ndeck = [{cards = [10, 1, 1, 1]}, {cards = [5, 5, 5, 5]}]"));
    FakeDisplay display;
    record_session(study, "p", display);
    Database database(data_file(study), false);
    const std::string old =
        replace_all(database.first("SELECT toml FROM designs").text(), "\nscale = 1", "\nspread = 5\nscale = 1");
    database.execute("INSERT INTO designs VALUES (?, ?)", {fingerprint(old), old});
    database.execute("UPDATE sessions SET design = ?", {fingerprint(old)});
    database.script(
        "UPDATE task_versions SET stimulus_version = 1 WHERE type = 'bandit'; UPDATE bandit_attempts SET optimal = "
        "trial = 1");
    succeeds({"replay", study, "--session", "1", "--verify"});
    succeeds({"export", study, "--format", "csv", "--out", scratch / "out"});
    const Table trials = parse_csv(contents(scratch / "out/bandit_trials.csv"));
    for (std::size_t row = 0; row < 4; ++row) CHECK(trials["optimal"].number(row) == 0);
}

TEST_CASE("resuming in the middle of learning, a day later, is asked about and flagged") {
    const Scratch scratch;
    const std::string study = scratch.study("s", bandit_toml(""));
    const auto stop_at = [&](const char* id, int last, const char* ago) {
        FakeDisplay display;
        display.stalls = [&](int frame) { return display.situation.closed = frame > last, 0; };
        const std::int64_t session = record_session(study, id, display);
        Database(data_file(study), false)
            .execute("UPDATE sessions SET saved_at = strftime('%Y-%m-%dT%H:%M:%fZ', 'now', ?) WHERE id = ?",
                     {ago, session});
        Ended ended = run_stakes({"run", study, "--participant", id, "--resume"});
        FakeDisplay again;
        record_session(study, id, again, "booth", true);
        return ended;
    };
    const Ended asked = stop_at("away", 500, "-26 hours");
    CHECK(asked.status == 2);
    CHECK_HAS(asked.err, "away stopped 26 hours ago, in the middle of bandit");
    CHECK_HAS(asked.err, "--after-gap");
    CHECK_HAS(stop_at("brief", 500, "-10 minutes").err, "no display");
    CHECK_HAS(stop_at("unbegun", 5, "-26 hours").err, "no display");

    const Ended fitted = run_stakes({"fit", study, "--format", "csv", "--model", "softmax"});
    CHECK_HAS(fitted.err, "Resumed after a long gap: away (26 hours).");
    const Table fits = parse_csv(fitted.out);
    CHECK_NEAR(fits["gap_hours"].number(0), 26, 0.1);
    CHECK((fits["gap_hours"].empty(1) && fits["gap_hours"].empty(2)));
    succeeds({"report", study, "--out", scratch / "r.html"});
    CHECK_HAS(contents(scratch / "r.html"), "a gap of 26 hours while learning");
}

}  // namespace
}  // namespace stakes
