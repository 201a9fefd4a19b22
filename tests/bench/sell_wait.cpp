#include <algorithm>

#include "experiments/sell_wait/agents/solution.hpp"
#include "experiments/sell_wait/fitting/fitter.hpp"
#include "experiments/sell_wait/fitting/maximum.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/fine_trader.hpp"
#include "tests/support/solved_cases.hpp"

namespace stakes::bench {

using namespace sell_wait;

void solver(const Peers& peers) {
    const std::vector<SolvedCase>& cases = solved_cases();
    std::array<Sample, 3> errors{Sample(cases.size()), Sample(cases.size()), Sample(cases.size())};
    parallel_for({}, "", cases.size(), [&](std::size_t at) {
        const SolvedCase& known = cases[at];
        const Solution found = solve_and_watch(known.market, known.sigma, {&known.agent, 1}, 64'000)[0];
        errors[0][at] = std::abs(found.certainty_equivalent - known.certainty_equivalent);
        errors[1][at] = std::max(std::abs(found.good_first.mean_sale_frame - known.mean_sale_frames[0]),
                                 std::abs(found.bad_first.mean_sale_frame - known.mean_sale_frames[1]));
        errors[2][at] = std::max(std::abs(found.good_first.sold_good - known.sold_good[0]),
                                 std::abs(found.bad_first.sold_good - known.sold_good[1]));
    });
    fmt::print("Worst of {} cases: certainty equivalent {:.4f}, mean sale frame {:.2f}, share sold good {:.4f}\n",
               cases.size(), quantile(errors[0], 1), quantile(errors[1], 1), quantile(errors[2], 1));

    const Scratch scratch;
    double theirs = missing;
    if (!peers.empty()) {
        Process({"g++", "-O3", "-march=native", "-std=c++20", (peers / "reference/sell_wait.cpp").string(), "-o",
                 scratch / "reference"})
            .wait();
        Sample times;
        for (const char* sigma : {"1.5", "3.5", "8"})
            times.push_back(number_after(
                Process({scratch / "reference", "0.5", sigma, "0.005", "180", "2", "180", "121", "25", "0"}).wait().err,
                "solved in "));
        theirs = mean(times);
    }
    AgentLibrary library(scratch / "agents");
    const double each = seconds_for([&] { library.planners({}, {0.003, 0.007}, Work::serial()); }) / (2 * 21 * 20);
    fmt::print(
        "A design's 840 agents, solved and simulated on one thread: {:.1f} ms each; the reference solves one in {:.2f} "
        "s ({:.0f} times)\n",
        1000 * each, theirs, theirs / each);

    const std::string study = scratch.study("s", "[[task]]\ntype = \"sell_wait\"\n");
    const Names fresh_cache{"XDG_CACHE_HOME=" + scratch / "cache"};
    for (const char* which : {"The first fit of a design", "A later participant"}) {
        must({"simulate", study, "--participants", "1"});
        const double seconds = must({"fit", study, "--format", "csv"}, fresh_cache).seconds;
        fmt::print("{}, five models, whole process: {:.3f} s ({:.3f} reference solves)\n", which, seconds,
                   seconds / theirs);
    }
}

// With this many trials little sampling error is left, so what remains is mostly the approximation's.
void approximation(const Peers& /*peers*/) {
    Design design;
    design.trials_per_cell = 4800;
    AgentLibrary library(cache_folder() / "agents");
    const Family& planners = library.planners({}, layout_of(design).agent_costs(), {});
    parallel_for({}, "", 6, [&](std::size_t person) {
        const auto at = static_cast<double>(person);
        const Estimates truth{{"lambda", -1.85 + 0.74 * at},
                              {"sigma_low", 6.6 - 0.6 * at},
                              {"sigma_high", 1.7 + 0.3 * at},
                              {"delay", 12 + 2.1 * at},
                              {"lapse", 0.02}};
        std::string line;
        for (const Estimate& each : fit_planner(planners, play_finely(design, truth, person)).free.estimates)
            line += fmt::format("{} {:.2f} ({:+.3f})  ", each.name, value_of(truth, each.name),
                                each.value - value_of(truth, each.name));
        fmt::print("True (and error) with 38,400 trials: {}\n", line);
    });
}

void recovery(const Peers& /*peers*/) {
    constexpr int people = 200;
    AgentLibrary library(cache_folder() / "agents");
    const Layout layout = layout_of(Design());
    const Family& planners = library.planners({}, layout.agent_costs(), {});
    const QuantileFitter quantiles(planners, layout);
    Sample truth(people);
    Sample fitted(people);
    Sample by_quantiles(people);
    Sample covered(people);
    Sample widths(people);
    parallel_for({}, "", people, [&](std::size_t person) {
        Random random(person, "recovery");
        truth[person] = random.uniform(-2, 2);
        const auto [clear, faint] = std::ranges::minmax({random.uniform(1.5, 7), random.uniform(1.5, 7)});
        const Sales sales = play_finely(Design(),
                                        {{"lambda", truth[person]},
                                         {"sigma_low", faint},
                                         {"sigma_high", clear},
                                         {"delay", random.uniform(10, 25)},
                                         {"lapse", random.uniform(0, 0.04)}},
                                        person);
        const Estimate lambda = fit_planner(planners, sales).free.estimates[0];
        fitted[person] = lambda.value;
        covered[person] = lambda.lower <= truth[person] && truth[person] <= lambda.upper ? 1 : 0;
        widths[person] = lambda.upper - lambda.lower;
        by_quantiles[person] = value_of(quantiles.fit(sales, false).estimates, "lambda");
    });
    fmt::print(
        "{} people simulated by a finer solver: lambda correlates at {:.3f} ({:.2f} by quantiles); intervals cover "
        "{:.3f}, with a median width of {:.2f}\n",
        people, correlation(truth, fitted), correlation(truth, by_quantiles), mean(covered), quantile(widths, 0.5));
}

}  // namespace stakes::bench
