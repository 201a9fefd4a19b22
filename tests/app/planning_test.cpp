
#include "app/lab/cohort.hpp"
#include "app/lab/presets.hpp"
#include "engine/analysis/fit_table.hpp"
#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

namespace stakes {
namespace {

double cell(const Table& table, const std::string& column, const Names& keys) {
    for (std::size_t row = 0; row < table.rows(); ++row) {
        const Row cells = table.row(row);
        if (std::equal(keys.begin(), keys.end(), cells.begin(),
                       [](const std::string& key, const Value& value) { return value.text() == key; }))
            return table[column].number(row);
    }
    return missing;
}

TEST_CASE(
    "the slides' argument: softmax ignores a shift and exploits a scale; matching ignores a scale and suffers a "
    "shift") {
    const Table table = predict(lab(), preset_study(lab(), "ratio-difference-1"), {{.participants = 200}}, {})
                            .sections[0]
                            .tables[0]
                            .table;
    const auto optimal = [&](const char* model, const char* condition) {
        return cell(table, "mean", {model, "optimal", condition});
    };
    CHECK_NEAR(optimal("softmax", "distance"), optimal("softmax", "control"), 1e-9);
    CHECK_NEAR(optimal("matching", "ratio"), optimal("matching", "control"), 1e-9);
    CHECK(optimal("matching", "distance") < optimal("matching", "control") - 0.15);
    CHECK(cell(table, "mean", {"softmax", "switches", "ratio"}) <
          cell(table, "mean", {"softmax", "switches", "control"}) / 2);
}

TEST_CASE("predictions for guessing and for staying are those of arithmetic") {
    const Study study = preset_study(lab(), "ratio-difference-1");
    const Table guessing = predict(lab(), study, {{2000, {"guessing"}}}, {}).sections[0].tables[0].table;
    for (const char* condition : {"control", "distance", "ratio"}) {
        CHECK_NEAR(cell(guessing, "mean", {"guessing", "points", condition}), (380 + 450) / 2.0, 2);  // the decks' sums
        CHECK_NEAR(cell(guessing, "mean", {"guessing", "optimal", condition}), 0.5, 0.005);
    }
    // Such a person switches with a chance of 0.3 on each of 79 draws, whatever the card.
    const Table staying = predict(lab(), study, {{2000, {"win-stay"}, {"win_stay=0.7", "lose_shift=0.3"}}}, {})
                              .sections[0]
                              .tables[0]
                              .table;
    const auto switches = [&](const char* column) {
        return cell(staying, column, {"win-stay", "switches", "control"});
    };
    const double sd = std::sqrt(0.3 * 0.7 / 79);
    CHECK_NEAR(switches("mean"), 0.3, 0.004);
    CHECK_NEAR(switches("sd"), sd, 0.003);
    CHECK_NEAR(switches("upper") - switches("lower"), 2 * 1.961 * switches("sd") / std::sqrt(2000), 1e-5);
}

// Switching with chances of 0.30 and 0.33 gives d = 0.03 / √((0.3 × 0.7 + 0.33 × 0.67) / 2 / 79) = 0.574. The powers
// are those of the noncentral t distribution, for a two-sided test at .05.
TEST_CASE("power for a known effect is that of the t test") {
    const PlanOptions options{{2000, {"win-stay"}, {"win_stay=0.7", "lose_shift=0.3"}},
                              "",
                              {},
                              {"win_stay=0.67", "lose_shift=0.33"},
                              {10, 30, 60}};
    const Findings found = power(lab(), preset_study(lab(), "card-draws"), options, {});
    for (const auto& [size, chance] : {std::pair{"10", 0.229}, {"30", 0.590}, {"60", 0.877}})
        CHECK_NEAR(cell(found.sections[0].tables[0].table, "power", {"switches", size}), chance, 0.045);
    CHECK_HAS(found.headlines[0], "60 for switches");
}

TEST_CASE("recovery's figures are those of its simulated people's own choices") {
    const Study study = preset_study(lab(), "card-draws");
    const PlanOptions options{{100, {"win-stay"}}};
    const Cohort cohort =
        simulate_cohort(lab(), planned_tasks(lab(), study, options)[0], "win-stay", options, {"default"}, false, {});
    // The best estimate of win_stay is the share of stays after a card above 5.5.
    Sample truths;
    Sample shares;
    double squares = 0;
    const Column& choice = cohort.data.trials["choice"];
    for (const Person& person : cohort.data.people) {
        Sample stays;
        for (std::size_t row = person.first; row + 1 < person.first + person.count; ++row) {
            if (cohort.data.trials["reward"].number(row) > 5.5)
                stays.push_back(choice.level(row) == choice.level(row + 1) ? 1 : 0);
        }
        truths.push_back(value_of(cohort.truth[shares.size()], "win_stay"));
        shares.push_back(std::min(0.999, mean(stays)));
        squares += std::pow(shares.back() - truths.back(), 2);
    }
    const Table table = recover(lab(), study, options, {}).sections[0].tables[0].table;
    CHECK_NEAR(cell(table, "rmse", {"win-stay", "win_stay"}), std::sqrt(squares / 100), 0.0005);
    CHECK_NEAR(cell(table, "correlation", {"win-stay", "win_stay"}), correlation(truths, shares), 0.002);
}

TEST_CASE("a usual model that cannot play is noted, but one that was asked for, or a bad parameter, is refused") {
    const Study study = study_from("task = [{type = \"bandit\", reward_min = -5}]");
    CHECK_HAS(join(predict(lab(), study, {{5}}, {}).headlines), "matching cannot play this task");
    CHECK_REFUSED(predict(lab(), study, {{5, {"matching"}}}, {}), "matching cannot play this task");
    CHECK_REFUSED(predict(lab(), study, {{5, {}, {"alpha=2"}}}, {}), "alpha is 2");
}

TEST_CASE("recovery finds the parameters, with intervals that cover them") {
    const Section section =
        recover(lab(), preset_study(lab(), "card-draws"), {{300, {"softmax", "guessing"}}}, {}).sections[0];
    CHECK(cell(section.tables[0].table, "correlation", {"softmax", "alpha"}) > 0.5);
    for (const char* name : {"alpha", "gamma"})
        CHECK_NEAR(cell(section.tables[0].table, "coverage", {"softmax", name}), 0.95, 0.04);
    CHECK(cell(section.tables[1].table, "softmax", {"softmax"}) > 0.9);
    CHECK(cell(section.tables[1].table, "softmax", {"guessing"}) < 0.1);
}

TEST_CASE("power is the nominal 5% with no effect, and rises with the sample when there is one") {
    const Study study = preset_study(lab(), "ratio-difference-1");
    const Table none = power(lab(), study, {{400, {"softmax"}}, "", {"control", "distance"}, {}, {20, 200}}, {})
                           .sections[0]
                           .tables[0]
                           .table;
    for (const char* size : {"20", "200"}) CHECK_NEAR(cell(none, "power", {"points", size}), 0.05, 0.015);
    const Table some =
        power(lab(), study, {{400, {"softmax"}, {"alpha=0.3:0.5"}}, "", {}, {"alpha=0.5:0.7"}, {10, 100}}, {})
            .sections[0]
            .tables[0]
            .table;
    CHECK(cell(some, "power", {"alpha", "10"}) < 0.5);
    CHECK(cell(some, "power", {"alpha", "100"}) > 0.85);
}

TEST_CASE("pooling lowers the error, covers the truth, and finds the rule that made the data") {
    const Study study = preset_study(lab(), "ratio-difference-2");
    const PlannedTask task = planned_tasks(lab(), study, {})[0];
    const Cohort cohort = simulate_cohort(lab(), task, "softmax", {.participants = 200}, {"control"}, true, {});
    const Fits alone = task.experiment->fitting->fit(cohort.data, definitions(task, {"softmax"}), {});
    const Table pooled = task.experiment->fitting->pool(cohort.data, definitions(task, {"softmax"}), {}, {})
                             .findings.sections[0]
                             .tables.back()
                             .table;
    for (const char* name : {"alpha", "gamma"}) {
        double alone_error = 0;
        double pooled_error = 0;
        double covered = 0;
        for (std::size_t person = 0; person < 200; ++person) {
            const double truth = value_of(cohort.truth[person], name);
            const auto found = [&](const char* column) {
                return cell(pooled, column, {cohort.data.people[person].participant, "control", "softmax", name});
            };
            alone_error += std::pow(value_of(alone[person][0].estimates, name) - truth, 2);
            pooled_error += std::pow(found("estimate") - truth, 2);
            covered += found("lower") <= truth && truth <= found("upper") ? 0.005 : 0;
        }
        CHECK(pooled_error < 0.85 * alone_error);
        CHECK_NEAR(covered, 0.95, 0.04);
    }
    for (const std::string rule : {"softmax", "matching"}) {
        const Dataset data =
            simulate_cohort(lab(), task, rule, {.participants = 30}, names_of(study.conditions), false, {}).data;
        CHECK_HAS(task.experiment->fitting->pool(data, definitions(task, {"softmax", "matching"}), {}, {})
                      .findings.headlines.back(),
                  rule + " leads");
        CHECK_HAS(
            join(task.experiment->reporting->analyse(data, task.experiment->fitting->fit(data, data.models, {}), {})
                     .headlines),
            rule + " fits better");
    }
}

TEST_CASE("the planning commands give tables for both tasks, where conditions differ in their parameters too") {
    const Scratch scratch;
    const std::string study = scratch.study(
        "s", std::string(quick_study) +
                 "[[condition]]\nname = \"one\"\n[[condition]]\nname = \"two\"\nsell_wait.coherences = [0.4, 0.1]\n");
    const auto table_of = [&](Names call) {
        call.insert(call.end(), {study, "--format", "csv"});
        const Ended ended = run_stakes(call);
        REQUIRE_MESSAGE(ended.status == 0, ended.err);
        return parse_csv(ended.out);
    };
    CHECK(index_of(table_of({"predict", "--participants", "20"})["model"].levels(), "risk-likelihood") >= 0);
    const Table recovered = table_of({"recover", "--participants", "20", "--model", "risk-likelihood"});
    Names parameters = recovered["parameter"].levels();
    std::ranges::sort(parameters);
    CHECK(parameters == Names{"delay", "lambda", "lapse", "sigma_high", "sigma_low"});
    CHECK(index_of(table_of({"power", "--participants", "20", "--sizes", "10"})["measure"].levels(), "sigma_high") >=
          0);
    REQUIRE(run_stakes({"simulate", study, "--participants", "8"}).status == 0);
    CHECK(index_of(table_of({"fit", "--pooled"})["table"].levels(), "bandit_pooled_differences") >= 0);
}

}  // namespace
}  // namespace stakes
