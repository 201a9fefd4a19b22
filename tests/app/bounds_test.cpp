#include "app/lab/presets.hpp"
#include "engine/core/random.hpp"
#include "engine/model/statistics.hpp"
#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

namespace stakes {
namespace {

TEST_CASE("the interval of a share is Student's on the log odds") {
    // The mean is 0.9 and its error 0.1 / √3, so the log odds are ln 9 ± 4.3027 × 0.057735 / 0.09.
    const Summary summary = summarise(Sample{0.8, 0.9, 1}, share_limits);
    CHECK_NEAR(summary.lower, 0.36287, 1e-4);
    CHECK_NEAR(summary.upper, 0.99302, 1e-4);
    CHECK(std::isnan(summarise(Sample{1, 1, 1}, share_limits).lower));
    CHECK(summarise(Sample{0.1, 3}, not_negative).lower == 0);
}

TEST_CASE("near the ceiling it covers the true mean, where Student's own does not") {
    constexpr int studies = 4000;
    for (const int people : {3, 10, 30}) {
        Random random(1, "shares", people);
        std::array<double, 2> covered{};
        for (int study = 0; study < studies; ++study) {
            Sample shares(people);
            for (double& share : shares) {
                const double chance = std::pow(random.uniform(), 1.0 / 9);  // Beta(9, 1), whose mean is 0.9
                for (int trial = 0; trial < 40; ++trial) share += random.uniform() < chance ? 1 : 0;
                share /= 40;
            }
            for (const int bounded : {0, 1}) {
                const Summary found = summarise(shares, bounded == 1 ? share_limits : Limits());
                covered.at(bounded) += found.lower <= 0.9 && 0.9 <= found.upper ? 1.0 / studies : 0;
            }
        }
        CHECK_NEAR(covered[1], 0.95, 0.01);
        CHECK(covered[0] < covered[1] - 0.01);
    }
}

TEST_CASE("no table of a small study has an interval beyond what its measure can be") {
    const Scratch scratch;
    const std::string study =
        scratch.study("s", R"(task = [{type = "bandit"}, {type = "sell_wait", trials_per_cell = 2, block_trials = 4}]
condition = [{name = "a"}, {name = "b"}])");
    REQUIRE(run_stakes({"simulate", study, "--participants", "4"}).status == 0);
    REQUIRE(run_stakes({"report", study, "--exhibits", scratch / "out"}).status == 0);
    REQUIRE(
        run_stakes({"predict", study, "--task", "bandit", "--participants", "2", "--out", scratch / "out"}).status ==
        0);
    int shares = 0;
    for (const char* name : {"bandit_behaviour", "bandit_behaviour_pairwise", "bandit_parameters",
                             "bandit_beta_optimal", "bandit_predictions", "sell_wait_sales", "sell_wait_sold_good"}) {
        const Table table = parse_csv(contents(scratch / fmt::format("out/{}.csv", name)));
        for (std::size_t row = 0; row < table.rows(); ++row) {
            const std::string what = fold(name + table.columns[0].text(row) + table.columns[1].text(row));
            const auto is = [&](const char* part) { return has(what, part); };
            if (table["lower"].empty(row) || is("points") || is("stickiness")) continue;
            const bool share = !is("gamma") && !is("drift") && !is("frame");
            CHECK_MESSAGE(table["lower"].number(row) >= (is("pairwise") ? -1 : 0), what);
            CHECK_MESSAGE((!share || table["upper"].number(row) <= 1), what);
            shares += share ? 1 : 0;
        }
    }
    CHECK(shares > 15);
}

TEST_CASE("the bounds of the learning rate leave decay alone, in fits and in pooled estimates") {
    const Scratch scratch;
    make_study(lab(), scratch / "s", "card-draws");
    REQUIRE(
        run_stakes({"simulate", scratch / "s", "--participants", "6", "--model", "decay", "--parameter", "decay=0.7"})
            .status == 0);
    for (const char* how : {"--threads=2", "--pooled"}) {
        const auto fitted = [&](const char* model, const char* setting) {
            return run_stakes({"fit", scratch / "s", "--model", model, "--format", "csv", "--set", setting, how}).out;
        };
        CHECK_HAS(fitted("decay", "fit.alpha_max=1"), "decay");
        for (const char* setting : {"fit.alpha_max=0.2", "fit.alpha_min=0.9"}) {
            CHECK(fitted("decay", setting) == fitted("decay", "fit.alpha_max=1"));
            CHECK(fitted("gain-loss", setting) != fitted("gain-loss", "fit.alpha_max=1"));
        }
    }
}

}  // namespace
}  // namespace stakes
