
#include "app/lab/cohort.hpp"
#include "app/lab/presets.hpp"
#include "experiments/sell_wait/fitting/fitter.hpp"
#include "experiments/sell_wait/fitting/maximum.hpp"
#include "experiments/sell_wait/fitting/prediction.hpp"
#include "tests/support/check.hpp"
#include "tests/support/fine_trader.hpp"
#include "tests/support/process.hpp"

namespace stakes::sell_wait {
namespace {

const Family& usual_planners() {
    static AgentLibrary library(cache_folder() / "agents");
    return library.planners({}, {0.002, 0.009}, {});
}

TEST_CASE("the chances of all sale frames sum to one, and the gradient is the likelihood's") {
    const Layout layout = layout_of(Design());
    const Sample at{7.3, 11.6, 4.2, 17.5, 0.03};
    for (const Cell& cell : {Cell{0, 0, true}, {1, 1, false}}) {
        for (const int switch_frame : {2, 57, 180}) {
            double sum = 0;
            for (int frame = 1; frame <= 180; ++frame) {
                const Sales one{layout, {{cell, switch_frame, frame}}};
                sum += std::exp(SaleLikelihood(usual_planners(), one).score(at).log_likelihood);
            }
            CHECK_NEAR(sum, 1, 0.001);
        }
    }
    const Sales sales = play_finely(
        Design(), {{"lambda", -0.5}, {"sigma_low", 4.6}, {"sigma_high", 1.8}, {"delay", 17}, {"lapse", 0.03}}, 1);
    SaleLikelihood likelihood(usual_planners(), sales);
    for (std::size_t index = 0; index < at.size(); ++index) {
        const double step = index == 4 ? 1e-4 : 0.02;
        Sample above = at;
        Sample below = at;
        above[index] += step;
        below[index] -= step;
        CHECK(likelihood.score(at).gradient[index] ==
              doctest::Approx((likelihood.score(above).log_likelihood - likelihood.score(below).log_likelihood) /
                              (2 * step))
                  .epsilon(0.03));
    }
}

TEST_CASE("the likelihood recovers a finer solver's participants, and the planner beats the accumulator on them") {
    AgentLibrary library(cache_folder() / "agents");
    int covered = 0;
    for (int person = 0; person < 5; ++person) {
        const Estimates truth{{"lambda", -1.7 + 0.83 * person},
                              {"sigma_low", 4.0 + 0.5 * person},
                              {"sigma_high", 2.1},
                              {"delay", 22.0 - 2.5 * person},
                              {"lapse", 0.02}};
        const Sales sales = play_finely(Design(), truth, person);
        const PlannerFits fits = fit_planner(usual_planners(), sales);
        CHECK_NEAR(fits.free.finding("lambda"), truth[0].value, 0.7);
        CHECK_NEAR(fits.free.finding("delay"), truth[3].value, 1.5);
        CHECK(fits.free.log_likelihood >= fits.neutral.log_likelihood);
        CHECK(fits.free.aic() < fit_accumulator(library.accumulators({}, {}), sales).aic());
        for (const Estimate& each : fits.free.estimates)
            covered += each.lower <= value_of(truth, each.name) && value_of(truth, each.name) <= each.upper ? 1 : 0;
    }
    CHECK(covered >= 21);
}

TEST_CASE("the quantile fit finds an agent that has no delay, and its distance is the paper's") {
    Design design;
    design.trials_per_cell = design.block_trials = 2000;
    const Sales sales = play_finely(design, {{"lambda", 1.2}, {"sigma_low", 5}, {"sigma_high", 2}}, 1);
    const QuantileFitter fitter(usual_planners(), sales.layout);
    const Fit fit = fitter.fit(sales, false);
    CHECK_NEAR(fit.finding("lambda"), 1.2, 0.25);
    CHECK_NEAR(fit.finding("sigma_low"), 5, 0.4);
    CHECK(fitter.fit(sales, true).distance > 2 * fit.distance);
    Sample squares(2);
    for (int cell = 0; cell < 8; ++cell) {
        for (const double share : quantile_shares) {
            squares[cell / 4] +=
                std::pow(quantile(sales.frames_by_cell()[cell], share) -
                             sale_quantile(fitter.behaviour_of(fit, sales.layout.cell(cell)).sold_by, share),
                         2);
        }
    }
    CHECK_NEAR(fit.distance, std::sqrt(squares[0]) + std::sqrt(squares[1]), 1e-9);
}

TEST_CASE("an accumulator's sales are recognised as not planned") {
    const Study study = preset_study(lab(), "sell-wait");
    const PlannedTask task = planned_tasks(lab(), study, {})[0];
    const Cohort cohort = simulate_cohort(lab(), task, "leaky-threshold", {.participants = 4}, {"default"}, true, {});
    for (const auto& fits : task.experiment->fitting->fit(cohort.data, cohort.data.models, {}))
        CHECK(best_models(fits) == Names{"leaky-threshold"});
}

TEST_CASE("too few trials, or a cost at which everyone sells at once, give no lambda") {
    const Scratch scratch;
    const std::string dear = scratch.study(
        "dear", "[[task]]\ntype = \"sell_wait\"\ncoherences = [0.2]\ncosts = [0.5]\nframes = 60\nlatest_switch = 60\n");
    CHECK_HAS(run_stakes({"check", dear}).err, "cannot determine lambda");
    for (const auto& [study, cause] :
         {std::pair{dear, "lambda not determined: every agent sells at once"},
          {scratch.study("short", quick_study), "lambda not determined: too few trials"}}) {
        run_stakes({"simulate", study, "--participants", "1"});
        const std::string out = run_stakes({"fit", study, "--model", "risk-likelihood"}).out;
        CHECK_HAS(out, cause);
        CHECK_HAS(out, "lambda ?");
    }
}

TEST_CASE("other frames, rewards, levels and a model cost are fitted, from the study and from its export alike") {
    const Scratch scratch;
    const std::string study = scratch.study("s", R"([[task]]
type = "sell_wait"
coherences = [0.1, 0.2, 0.4]
costs = [0.3]
frames = 50
earliest_switch = 10
latest_switch = 40
good_reward = 10
bad_reward = 4
trials_per_cell = 120
fit.model_costs = [0.05]
)");
    REQUIRE(run_stakes({"simulate", study, "--participants", "3", "--parameter", "sigma_2=3", "--parameter", "delay=5"})
                .status == 0);
    const std::string own = run_stakes({"fit", study, "--format", "csv"}).out;
    CHECK_NEAR(parse_csv(own)["sigma_2"].number(0), 3, 0.5);
    run_stakes({"export", study, "--out", scratch / "out"});
    CHECK(run_stakes({"fit", scratch / "out/sell_wait_trials.csv", "--format", "csv"}).out == own);
    CHECK(run_stakes({"fit", study, "--format", "csv", "--threads", "1"}).out == own);
}

}  // namespace
}  // namespace stakes::sell_wait
