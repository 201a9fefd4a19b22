#include <rapidcheck.h>

#include <set>

#include "engine/analysis/comparison.hpp"
#include "engine/study/writing.hpp"
#include "tests/support/bandits.hpp"
#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

namespace stakes {
namespace {

const char* const crossed = R"(trials = 6
reveal_seconds = 0.2
[[factor]]
name = "stakes"
level = [{name = "low"}, {name = "high", bandit.scale = 10}]
[[factor]]
name = "frame"
varies = "within"
level = [{name = "gain"}, {name = "loss", bandit.shift = -200}]
[[factor]]
name = "drug"
varies = "visits"
level = [{name = "placebo"}, {name = "dopa"}])";

std::string levels_toml(int count) {
    Names levels;
    for (int level = 0; level < count; ++level) levels.push_back(fmt::format("{{name = \"l{}\"}}", level));
    return "level = [" + join(levels) + "]\n";
}

// Whether each item stands in each position, and follows each other item, equally often.
bool is_balanced(const std::vector<Names>& orders) {
    std::map<std::pair<std::size_t, std::string>, std::size_t> places;
    std::map<std::pair<std::string, std::string>, std::size_t> followers;
    const std::size_t items = orders[0].size();
    for (const Names& order : orders) {
        for (std::size_t at = 0; at < items; ++at) {
            ++places[{at, order[at]}];
            if (at > 0) ++followers[{order[at - 1], order[at]}];
        }
    }
    const auto is_even = [&](const auto& entry) { return entry.second * items == orders.size(); };
    return places.size() == items * items && followers.size() == items * (items - 1) &&
           std::ranges::all_of(places, is_even) && std::ranges::all_of(followers, is_even);
}

TEST_CASE("levels within a session, and from visit to visit, follow Williams squares") {
    CHECK(rc::check([] {
        const int count = *rc::gen::inRange(2, 6);
        const Study study =
            study_from(fmt::format("seed = {}\nvisits = {}\n", *rc::gen::inRange(0, 1000), count) +
                       bandit_toml("[[factor]]\nname = \"a\"\nvaries = \"within\"\n" + levels_toml(count) +
                                   "[[factor]]\nname = \"b\"\nvaries = \"visits\"\n" + levels_toml(count)));
        Balance balance;
        std::vector<Names> in_sessions;
        std::vector<Names> over_visits;
        for (int person = 0; person < 2 * count * count; ++person) {
            const Assignment first = balance.next(study, "booth");
            balance.take(first);
            in_sessions.emplace_back();
            for (int turn = 0; const Play& play : plays_of(study, first)) {
                in_sessions.back().push_back(study.tasks[play.task].name);
                RC_ASSERT(play.deal == ++turn);
            }
            over_visits.emplace_back();
            for (int visit = 1; visit <= count; ++visit)
                over_visits.back().push_back(condition_on_visit(study, first, visit).name);
            RC_ASSERT(over_visits.back()[0] == first.condition);
        }
        RC_ASSERT(is_balanced(in_sessions));
        RC_ASSERT(is_balanced(over_visits));
    }));
}

TEST_CASE("crossed levels each change their own settings, and the design is the same when it is written out") {
    const Study study = study_from("visits = 2\n" + bandit_toml(crossed));
    CHECK(names_of(study.tasks) == Names{"bandit_gain", "bandit_loss"});
    CHECK(names_of(study.conditions) == Names{"low_placebo", "low_dopa", "high_placebo", "high_dopa"});
    const Study again = study_from(to_toml(study, Comments::with));
    CHECK(to_toml(again, Comments::without) == to_toml(study, Comments::without));
    CHECK(bandit::design_of(*again.condition("high_dopa").tasks[1]).shown(3) == -170);
    CHECK(bandit::design_of(*again.condition("low_dopa").tasks[0]).shown(3) == 3);

    const auto two = [](const std::string& first, const std::string& second) {
        return bandit_toml(
            fmt::format("[[factor]]\nname = \"a\"\nlevel = [{{name = \"a1\"}}, {{name = \"a2\", "
                        "{}}}]\n[[factor]]\nname = \"b\"\nlevel = [{{name = \"b1\"}}, {{name = \"b2\", {}}}]",
                        first, second));
    };
    CHECK_REFUSED(study_from(two("bandit.scale = 2", "bandit.scale = 3")), "sets bandit.scale twice in a2_b2");
    CHECK_REFUSED(study_from(two("bandit.trials = 8", "bandit.reversal.after = [10]")), "do not go together. In a2_b2");
    CHECK_REFUSED(study_from(bandit_toml(crossed)), "the study has one");
    CHECK_REFUSED(study_from(bandit_toml("[[factor]]\nname = \"a\"\n" + levels_toml(16) + "[[factor]]\nname = \"b\"\n" +
                                         levels_toml(16))),
                  "makes 256 cells");
}

TEST_CASE(
    "a crossover with groups is balanced within each group, analysed on both visits, and refits from its export") {
    const Scratch scratch;
    const std::string study =
        scratch.study("s", "visits = 2\ngroups = [\"patient\", \"control\"]\n" + bandit_toml(crossed));
    const auto record = [&](int person, const std::string& group, bool again) {
        FakeDisplay display;
        take_any_card(display);
        return record_session(
            lab(), {.folder = study, .participant = fmt::format("p{}", person), .again = again, .group = group},
            display);
    };
    CHECK_REFUSED(record(0, "", false), "say which group p0 is in, with --group: patient or control");
    CHECK_REFUSED(record(0, "patiant", false), "Did you mean patient?");
    for (int person = 0; person < 12; ++person) record(person, person % 3 == 0 ? "Patient" : "control", false);
    CHECK_REFUSED(record(0, "control", true), "p0 is in the group patient");
    for (int person = 0; person < 12; ++person) record(person, "", true);
    record(0, "", true);

    CHECK(query(study,
                "SELECT DISTINCT \"group\" || count(*) FROM sessions WHERE visit = 1 GROUP BY \"group\", condition")
              .columns[0]
              .levels() == Names{"control2", "patient1"});
    CHECK(query(study,
                "SELECT count(*) FROM sessions a JOIN sessions b USING (participant, \"group\") WHERE a.visit = 1 AND "
                "b.visit = 2 AND a.condition != b.condition "
                "AND substr(a.condition, 1, 3) = substr(b.condition, 1, 3)")
              .row(0) == Row{12});
    CHECK(run_stakes({"replay", study, "--session", "13", "--verify"}).status == 0);

    const Ended fitted = run_stakes({"fit", study, "--format", "csv", "--model", "softmax"});
    CHECK_HAS(fitted.err, "Left out as a repeat visit: p0.");
    const Table fits = parse_csv(fitted.out);
    REQUIRE(fits.rows() == 48);
    CHECK(fits["condition"].levels().size() == 16);
    run_stakes({"export", study, "--format", "csv", "--out", scratch / "out"});
    const Table refits =
        parse_csv(run_stakes({"fit", scratch / "out/bandit_trials.csv", "--format", "csv", "--model", "softmax"}).out);
    const auto keyed = [](const Table& table) {
        std::set<Names> rows;
        for (std::size_t row = 0; row < table.rows(); ++row)
            rows.insert(
                {table["participant"].text(row), table["condition"].text(row), table["log_likelihood"].text(row)});
        return rows;
    };
    CHECK(keyed(refits) == keyed(fits));
    CHECK(keyed(parse_csv(run_stakes({"fit", study, "--format", "csv", "--model", "softmax"}).out)) ==
          keyed(fits));  // from the store
    const Table trials = parse_csv(contents(scratch / "out/bandit_trials.csv"));
    for (std::size_t row = 0; row < trials.rows(); ++row) {
        const Names parts{trials["group"].text(row), trials["factor_stakes"].text(row), trials["factor_drug"].text(row),
                          trials["factor_frame"].text(row)};
        CHECK(join(parts, "_") == trials["condition"].text(row));
        CHECK(to_number(trials["reward_min"].text(row)) ==
              (parts[1] == "high" ? 10 : 1) - (parts[3] == "loss" ? 200 : 0));
    }

    CHECK(run_stakes({"export", study, "--format", "bids", "--out", scratch / "bids"}).status == 0);
    CHECK(parse_csv(contents(scratch / "bids/sub-p3/ses-2/beh/sub-p3_ses-2_task-banditloss_events.tsv")).rows() == 6);
    CHECK(parse_csv(contents(scratch / "bids/participants.tsv"))["group"].text(3) == "patient");
    CHECK(run_stakes({"sessions", study, "--session", "2", "--group", "patient"}).status == 0);
    CHECK(query(study, "SELECT count(*) FROM sessions WHERE participant = 'p1' AND \"group\" = 'patient'").row(0) ==
          Row{2});
}

TEST_CASE("in a mixed design, cells are compared within people where they share them, and otherwise between") {
    Dataset data{.conditions = {{"a1"}, {"a2"}, {"b1"}, {"b2"}}};
    for (int person = 0; person < 12; ++person)
        data.people.push_back({std::to_string(person / 2), 1, 2 * (person / 6) + person % 2});
    Comparison comparison(data);
    CHECK_HAS(comparison.add("x", std::vector<Sample>{{1, 2, 6}, {2, 4, 9}, {5, 6, 7}, {5, 7, 6}}, {}),
              "compared two at a time");
    Section section;
    comparison.finish(section, "x", "X");
    const Table& pairs = section.tables.back().table;
    REQUIRE(pairs.rows() == 6);
    CHECK((pairs["df"].number(0) == 2 &&
           pairs["t"].number(0) == doctest::Approx(-2 * std::sqrt(3))));  // differences of 1, 2 and 3
    CHECK(pairs["t"].number(1) == doctest::Approx(-3 / std::sqrt(7.0 / 3 + 1.0 / 3)));
}

TEST_CASE(
    "visits have tasks and levels of their own, for either task, and simulated people keep their parameters over "
    "them") {
    const Scratch scratch;
    const std::string study = scratch.study("s", "visits = 2\ngroups = [\"old\", \"young\"]\n" + bandit_toml(R"([[task]]
type = "sell_wait"
visits = [2]
trials_per_cell = 2
block_trials = 4
[[factor]]
name = "time"
varies = "visits"
level = [{name = "before", visits = [1]}, {name = "after", visits = [2]}]
[[factor]]
name = "prize"
varies = "within"
level = [{name = "small"}, {name = "large", sell_wait.money_per_point = 1}])"));
    CHECK_HAS(run_stakes({"check", study}).out, "Visit 1: bandit.\nVisit 2: bandit, sell_wait.");
    const Ended ended = run_stakes({"simulate", study, "--participants", "4", "--parameter", "old:alpha=0.25"});
    REQUIRE_MESSAGE(ended.status == 0, ended.err);
    CHECK(query(study,
                "SELECT DISTINCT visit || condition || task FROM sessions JOIN simulated_parameters ON session = id "
                "ORDER BY 1")
              .columns[0]
              .levels() == Names{"1beforebandit", "2afterbandit", "2aftersell_wait_large", "2aftersell_wait_small"});
    CHECK(query(study,
                "SELECT count(DISTINCT value), sum(value = 0.25) FROM simulated_parameters WHERE parameter = 'alpha'")
              .row(0) == Row{3, 4});
    CHECK(query(study, "SELECT count(DISTINCT value) FROM simulated_parameters WHERE parameter = 'lambda'").row(0) ==
          Row{4});
    const Table fits = parse_csv(run_stakes({"fit", study, "--format", "csv", "--task", "sell_wait"}).out);
    CHECK(fits["condition"].levels() ==
          Names{"old_after_small", "old_after_large", "young_after_small", "young_after_large"});
    CHECK(run_stakes({"predict", study, "--task", "bandit", "--participants", "4"}).status == 0);
}

}  // namespace
}  // namespace stakes
