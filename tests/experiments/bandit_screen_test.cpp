#include <set>

#include "engine/session/frame_lock.hpp"
#include "engine/session/loop.hpp"
#include "engine/session/replay.hpp"
#include "tests/support/bandits.hpp"
#include "tests/support/check.hpp"

namespace stakes::bandit {
namespace {

struct Watched {
    std::vector<Attempt> trials;
    std::string letters;  // of every scene, the closing one included
    Progress progress;
};

// Plays a study on the display, and checks that it replays.
Watched watch(const std::string& toml, FakeDisplay& display, double frame_hz = 60, std::uint64_t seed = 7) {
    const Study study = study_from(toml);
    SessionSetup setup = setup_of(study);
    setup.apparatus.frame_hz = frame_hz;
    setup.seed = seed;
    display.period_ns = period_of(frame_hz);
    Watched watched;
    display.act = [&, act = display.act](const Attempt& attempt, int frame, const Scene& scene) {
        if (!watched.letters.ends_with(scene.letters)) watched.letters += scene.letters;
        return act && act(attempt, frame, scene);
    };
    MemoryRecorder recorder;
    watched.progress = play(setup, display, recorder);
    watched.trials = recorder.finished("bandit");
    CHECK(replay(setup, recorder.steps).mismatches == Names());
    return watched;
}

Watched watch(const std::string& toml, std::uint64_t seed = 7) {
    FakeDisplay display;
    take_any_card(display);
    return watch(toml, display, 60, seed);
}

double ms_between(const Value& from, const Value& to) { return to_ms(to.whole() - from.whole()); }

TEST_CASE("a press just before the deadline counts, however late it is reported, and one just after is a miss") {
    for (int lag = 0; lag <= 3; ++lag) {
        FakeDisplay display;
        display.lag = lag;
        display.report_delay = 3 - lag;
        display.act = [&](const Attempt& attempt, int frame, const Scene&) {
            if (attempt.trial > 0 && attempt.trial < 3 && frame == 0)
                display.press(key_named("F"), display.flip_ns() + (attempt.trial == 1 ? 499'000'000 : 501'000'000));
            return attempt.trial > 0;
        };
        const Watched watched = watch(bandit_toml("trials = 3\ntiming.deadline_seconds = 0.5"), display);
        REQUIRE(watched.trials.size() == 3);
        CHECK(field(watched.trials[0], "rt_ms").number() == 499);
        for (const Attempt& missed : std::span(watched.trials).subspan(1)) {
            CHECK(field(missed, "missed") == Value(1));
            for (const char* column : {"choice", "side", "reward", "optimal", "rt_ms", "press_ns"})
                CHECK(field(missed, column).empty());
            CHECK(field(missed, "total") == field(watched.trials[0], "total"));
        }
        CHECK_HAS(watched.letters, "TOO SLOW");
    }
}

TEST_CASE(
    "waits are whole frames of the screen's own rate, take every length in their span, and trials can last alike") {
    for (const double hertz : {60.0, 144.0}) {
        const double frame_ms = to_ms(period_of(hertz));
        FakeDisplay display;
        display.act = [&](const Attempt& attempt, int frame, const Scene&) {
            if (attempt.trial % 10 != 0 && frame == 5 + attempt.trial % 7) display.press(key_named("J"), display.now());
            return attempt.trial > 0;
        };
        const Watched watched =
            watch(bandit_toml("trials = 150\nreveal_seconds = 0.2\ndeck = [{means = [5]}, {means = [6]}]\n"
                              "timing = {deadline_seconds = 0.5, miss_seconds = 0.25, wait_seconds = [0.25, 0.3333], "
                              "trial_seconds = 1.5, gap_seconds = [0.5, 0.5833]}"),
                  display, hertz);
        std::set<long> waits;
        std::set<long> gaps;
        for (std::size_t at = 0; at + 1 < watched.trials.size(); ++at) {
            const Attempt& trial = watched.trials[at];
            const double length =
                ms_between(field(trial, "onset_ns"), field(watched.trials[at + 1], "onset_ns")) / frame_ms;
            CHECK_NEAR(length, std::round(length), 1e-6);
            gaps.insert(std::lround(length - 1.5 * hertz));
            CHECK(field(trial, "dropped_frames") == Value(0));
            // The wait begins with the frame after the press.
            if (field(trial, "missed") == Value(0))
                waits.insert(std::lround(ms_between(field(trial, "press_ns"), field(trial, "feedback_ns")) / frame_ms) -
                             1);
        }
        const auto span_of = [](const std::set<long>& frames) {
            return std::array{*frames.begin(), *frames.rbegin(), static_cast<long>(frames.size())};
        };
        CHECK(span_of(waits) == (hertz == 60 ? std::array{15L, 20L, 6L} : std::array{36L, 48L, 13L}));
        CHECK(span_of(gaps) == (hertz == 60 ? std::array{30L, 35L, 6L} : std::array{72L, 84L, 13L}));
    }
}

TEST_CASE("144 Hz is unfit for dots, and gives cards its own frames") {
    const auto judged = [](double hertz, bool any_rate) {
        std::vector<Flip> flips;
        flips.reserve(90);
        for (int frame = 0; frame < 90; ++frame)
            flips.push_back({frame, frame * period_of(hertz), TimeSource::presentation});
        return judge_frame_lock(flips, true, any_rate);
    };
    CHECK_FALSE(judged(144, false).fit());
    CHECK((judged(144, true).fit() && judged(144, true).refreshes_per_frame == 1));
    CHECK_NEAR(judged(144, true).frame_hz, 144, 0.001);
    CHECK((judged(119.9, true).frame_hz == 60 && judged(119.9, true).refreshes_per_frame == 2));
    CHECK_FALSE(judged(30, true).fit());
}

TEST_CASE("a trial is marked for frames lost after the choice, and before it only under a deadline") {
    for (const auto& [timing, wanted] :
         {std::pair{"", std::array{0, 3, 0}}, {"timing.deadline_seconds = 2", {2, 3, 0}}}) {
        FakeDisplay display;
        take_any_card(display);
        display.stalls = [](int frame) { return frame == 10 ? 2 : frame == 130 ? 3 : 0; };
        const Watched watched = watch(bandit_toml(std::string("trials = 3\n") + timing), display);
        for (int at = 0; at < 3; ++at) CHECK(field(watched.trials[at], "dropped_frames") == Value(wanted.at(at)));
    }
}

TEST_CASE("a card shows its gain, then its loss, and the total follows each from its start") {
    const Watched watched =
        watch(bandit_toml("trials = 2\nrestart = true\nstart_total = 2000\nreward_min = -200\nreward_max = 100\nbonus "
                          "= 0\nshow.meter = false\nsides = \"fixed\"\n"
                          "deck = [{gains = [100], losses = [250, 0]}, {gains = [100], losses = [250, 0]}]"));
    const std::size_t gain = watched.letters.find("Total: 2100");
    CHECK((watched.letters.find("Total: 2000") < gain && gain < watched.letters.find("−250") &&
           watched.letters.find("−250") < watched.letters.find("Total: 1850")));
    const Attempt& first = watched.trials[0];
    CHECK(Row{field(first, "gain"), field(first, "loss"), field(first, "reward"), field(first, "total")} ==
          Row{100.0, 250.0, -150.0, 1850.0});
    CHECK_NEAR(ms_between(field(first, "feedback_ns"), field(first, "loss_ns")), 1000, 0.01);
    CHECK(field(watched.trials[1], "loss_ns").empty());
}

TEST_CASE("a withheld card is paid, but is neither on the screen nor among the rewards") {
    const Watched watched =
        watch(bandit_toml("trials = 3\nrestart = true\nreward_max = 900\nfeedback = \"none\"\nbonus = "
                          "0\nmoney_per_point = 0.01\ndeck = [{cards = [777]}, {cards = [777]}]"));
    for (const Attempt& trial : watched.trials)
        CHECK(Row{field(trial, "reward"), field(trial, "feedback_ns"), field(trial, "adjusted_reward"),
                  field(trial, "total")} == Row{{}, {}, 777.0, 0.0});
    CHECK_FALSE((has(watched.letters, "777") || has(watched.letters, "1554")));
    CHECK_HAS(watched.letters, "You collected 2331 points");
    CHECK(watched.progress.pay == 23.31);
}

TEST_CASE("complete feedback shows both cards, and a forced draw takes no other key") {
    const Watched watched = watch(bandit_toml(
        "trials = 8\nrestart = true\nreward_max = 900\nsides = \"shuffled\"\ndeck = [{cards = [701]}, {cards = "
        "[802]}]\n"
        "offer = [{decks = [\"A\", \"B\"], feedback = \"complete\"}, {decks = [\"A\", \"B\"], forced = \"B\"}]"));
    for (const Attempt& trial : watched.trials) {
        const bool a_is_left = field(trial, "option_1").text() == "A";
        const bool forced = field(trial, "forced") == Value(1);
        CHECK(field(trial, a_is_left ? "outcome_1" : "outcome_2") == (forced ? Value() : 701.0));
        CHECK(field(trial, a_is_left ? "outcome_2" : "outcome_1") == Value(802.0));
        if (forced) CHECK(Row{field(trial, "choice"), field(trial, "optimal")} == Row{"B", {}});
    }
    CHECK_HAS(watched.letters, "TAKE THIS CARD");
}

TEST_CASE("no bonus is promised or shown where there is none, and the meter, total and bonus hide one by one") {
    const auto shown = [](const std::string& settings) {
        return watch(
                   "[[task]]\ntype = \"bandit\"\npractice_trials = 0\ntrials = 2\nstart_total = 4321\ncriterion = "
                   "8765\n" +
                   settings)
            .letters;
    };
    const std::string none = shown("bonus = 0");
    CHECK_FALSE((has(none, "bonus") || has(none, "Bonus") || has(none, "of $0.00")));
    CHECK_FALSE((has(shown("show.bonus = false"), "bonus") || has(shown("show.total = false"), "4321") ||
                 has(shown("show.meter = false"), "meter")));
    for (const char* part : {"win a bonus of $2.00", "Bonus", "4321", "The meter"}) CHECK_HAS(shown(""), part);
    CHECK_HAS(shown("show.meter = false"), "Total: 4321");
    CHECK_REFUSED(shown("bonus = 0\nwords.instructions = [\"Win {bonus}\"]"), "bonus is 0, but the words promise one");
}

TEST_CASE("shared cards are everyone's and own cards each person's, and every game has new patterns") {
    const auto seen = [](const std::string& dealt, std::uint64_t seed, const char* column) {
        Names cells;
        const std::string toml =
            bandit_toml(fmt::format("trials = 8\ngames = 3\ndealt = \"{}\"\nshow.symbols = \"patterns\"\ndeck = "
                                    "[{{means = [5], sd = 2}}, {{means = [5], sd = 2}}]",
                                    dealt));
        for (const Attempt& trial : watch(toml, seed).trials) cells.push_back(field(trial, column).text());
        return cells;
    };
    CHECK(seen("shared", 1, "reward") == seen("shared", 2, "reward"));
    CHECK(seen("own", 1, "reward") != seen("own", 2, "reward"));
    const Names symbols = seen("shared", 1, "symbol");
    CHECK(std::set(symbols.begin(), symbols.end()).size() == 6);
    CHECK(symbols != seen("shared", 2, "symbol"));
}

TEST_CASE("a design that would not be what it says is refused") {
    CHECK_REFUSED(bandit_design("deck = [{means = [10], sd = 8}, {means = [5], sd = 1}]"), "would clip many cards");
    CHECK_REFUSED(
        bandit_design(
            "reward_min = 0\nshow.faces = \"smileys\"\nrestart = true\ndeck = [{cards = [1, 0]}, {cards = [0, 1]}]"),
        "no cards on both sides of 5");
    CHECK_REFUSED(bandit_design("deck = [{cards = [1, 2], chances = [0.5, 0.4]}, {means = [5]}]"), "sum to 0.9");
    CHECK_REFUSED(bandit_design("schedule = \"draw\"\nfeedback = \"complete\""), "would show a deck's next card");
    CHECK_REFUSED(bandit_design("timing = {deadline_seconds = 2, wait_seconds = [1, 3], trial_seconds = 5}"),
                  "a trial can take 6");
    CHECK_REFUSED(bandit_design("games = 2\nreversal.after = [10]\ngame = [{trials = 5}, {trials = 8}]"),
                  "no effect in a game of 8");
}

TEST_CASE("a setting that has no effect is refused by name and line, unless it keeps its default") {
    const std::string listed = "trials = 2\ndeck = [{cards = [1, 2]}, {cards = [3, 4]}]\n";
    CHECK_REFUSED(bandit_design(listed + "spread = 3"), ":7: spread has no effect on listed cards");
    CHECK(refusal([&] { bandit_design(listed + "spread = 2"); }).empty());
    for (const std::string& settings :
         Names{listed + "dealt = \"own\"",
               listed + "drift.sd = 1",
               "drift.pull = 0.1\ndeck = [{means = [3], sd = 1}, {means = [3]}]",
               "timing.miss_seconds = 2",
               "reversal.stages = 3",

               "reversal.after = [20]",
               "bonus = 0\nshow.meter = false\ncriterion = 9",
               "schedule = \"offer\"",
               "restart = true\ndeck = [{means = [3]}, {means = [3]}]",
               "fit.start_value = 1",
               "deck = [{means = [3], mean_sd = 2}, {means = [3]}]",
               "deck = [{means = [3], exact_in = 10}, {means = [3]}]",
               "deck = [{means = [3], losses = [1]}, {means = [3]}]",
               "deck = [{means = [3], chances = [1]}, {means = [3]}]",
               "trials = 1\ndeck = [{cards = [3], sd = 2}, {cards = [3]}]",
               "offer = [{decks = [\"A\", \"B\"]}]\ndeck = [{means = [3]}, {means = [3]}, {means = [3]}]",
               "[[condition]]\nname = \"c\"\nbandit.timing.miss_seconds = 3",
               "[equipment]\nonset_code = 9",
               "[[question]]\noptions = [\"a\"]\nmin = 3",
               "[[task]]\ntype = \"sell_wait\"\nmotion_check.trials = 7"}) {
        CAPTURE(settings);
        CHECK_REFUSED(study_from(bandit_toml(settings)), "has no effect");
    }
}

}  // namespace
}  // namespace stakes::bandit
