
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
    const Fits alone = task.experiment->fit(cohort.data, {"softmax"}, {});
    const Table pooled = task.experiment->pool(cohort.data, {"softmax"}, {}).sections[0].tables.back().table;
    for (const char* name : {"alpha", "gamma"}) {
        double alone_error = 0;
        double pooled_error = 0;
        double covered = 0;
        for (std::size_t person = 0; person < 200; ++person) {
            const double truth = value_of(cohort.truth[person], name);
            const auto found = [&](const char* column) {
                return cell(pooled, column, {cohort.data.people[person].id, "control", "softmax", name});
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
        CHECK_HAS(task.experiment->pool(data, {"softmax", "matching"}, {}).headlines.back(), rule + " leads");
        CHECK_HAS(join(task.experiment->analyse(data, task.experiment->fit(data, task.models, {}), {}).headlines),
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
