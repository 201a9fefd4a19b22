#include <nlohmann/json.hpp>
#include <numbers>

#include "engine/core/presence.hpp"
#include "experiments/sell_wait/agents/library.hpp"
#include "experiments/sell_wait/agents/solution.hpp"
#include "tests/support/check.hpp"
#include "tests/support/process.hpp"
#include "tests/support/solved_cases.hpp"

namespace stakes::sell_wait {
namespace {

TEST_CASE("the solver agrees with converged answers from an independent one") {
    for (const SolvedCase& known : std::span(solved_cases()).first(20)) {
        CAPTURE(fmt::format("{} {} {}", known.agent.lambda, known.sigma, known.agent.cost));
        const Solution found = solve_and_watch(known.market, known.sigma, {&known.agent, 1}, 64'000)[0];
        CHECK_NEAR(found.certainty_equivalent, known.certainty_equivalent, 0.002);
        CHECK_NEAR(found.good_first.mean_sale_frame, known.mean_sale_frames[0], 1.5);
        CHECK_NEAR(found.bad_first.mean_sale_frame, known.mean_sale_frames[1], 1.5);
        CHECK_NEAR(found.good_first.sold_good, known.sold_good[0], 0.015);
        CHECK_NEAR(found.bad_first.sold_good, known.sold_good[1], 0.015);
    }
}

// The best expected utility over every sequence of observations, with a weight for each first state and switch frame.
// It uses neither beliefs nor the factoring of wealth.
double brute_force(const Market& market, double sigma, const Attitude& agent, int frame, const Sample& weights) {
    constexpr double step = 0.1;
    const auto good = [&](std::size_t world) {
        return Market::is_good(world % 2 == 0, market.earliest + static_cast<int>(world / 2), frame);
    };
    double expected = 0;
    Sample next(weights.size());
    for (int slice = -50; slice <= 50; ++slice) {
        const double seen = slice * step * sigma;
        double selling = 0;
        for (std::size_t world = 0; world < weights.size(); ++world) {
            next[world] = weights[world] * step * std::exp(-std::pow((seen - (good(world) ? 1 : -1)) / sigma, 2) / 2) /
                          std::sqrt(2 * std::numbers::pi);
            selling += next[world] * utility(agent.lambda, market.payoff(good(world), frame, agent.cost));
        }
        expected +=
            frame == market.frames ? selling : std::max(selling, brute_force(market, sigma, agent, frame + 1, next));
    }
    return expected;
}

TEST_CASE("tiny horizons agree with brute force, for any rewards") {
    for (const Market& market : {Market{2, 2, 2}, {3, 2, 3}, {3, 3, 3}, {3, 2, 3, 4, -1}}) {
        for (const double lambda : {-0.8, 0.0, 0.8}) {
            const Attitude agent{lambda, 0.05};
            const std::size_t worlds = 2 * static_cast<std::size_t>(market.latest - market.earliest + 1);
            const double exact = certainty_equivalent(
                lambda, brute_force(market, 1.5, agent, 1, Sample(worlds, 1.0 / static_cast<double>(worlds))));
            CHECK_NEAR(solve(market, 1.5, {&agent, 1}, Resolution::for_sigma(1.5)).certainty_equivalents[0], exact,
                       0.002);
        }
    }
}

TEST_CASE("stakes solve prints the promised keys") {
    const auto json = nlohmann::json::parse(
        run_stakes({"solve", "--lambda", "-1", "--sigma", "4", "--cost", "0.2", "--frames", "30", "--format", "json"})
            .out);
    CHECK(json["latest"] == 30);
    CHECK(json["bad_first"]["quantiles"] == std::vector{1, 1, 1, 1, 1});
    CHECK(json["good_first"]["sold_good"] == 1.0);
    CHECK_NEAR(json["certainty_equivalent"].get<double>(), std::log((std::exp(2.5) + std::exp(1)) / 2), 1e-3);
    CHECK_NEAR(json["simulated_certainty_equivalent"].get<double>(), json["certainty_equivalent"].get<double>(), 1e-3);
}

TEST_CASE("kept agents are keyed by their design, and a damaged file is made again") {
    const Scratch scratch;
    const Market market{8, 2, 8};
    const auto made = [&](const Market& rules, double cost) {
        std::atomic<bool> worked = false;
        AgentLibrary library(scratch / "agents");
        const Family& family = library.planners(
            rules, {cost}, {.report = [&](std::string_view, std::size_t, std::size_t) { worked = true; }});
        return std::pair(worked.load(), behaviour(family.table, 30, false).mean_sale_frame);
    };
    const double first = made(market, 0.02).second;
    CHECK(made(market, 0.02) == std::pair(false, first));
    const Path file = *std::filesystem::directory_iterator(scratch / "agents");
    std::string bytes = contents(file);
    bytes[bytes.size() / 2] ^= 1;
    for (const std::string& damaged : {bytes, bytes.substr(0, 100)}) {
        write_file(file, damaged);
        CHECK(made(market, 0.02) == std::pair(true, first));
    }
    CHECK(made(market, 0.03).first);
    CHECK(made({8, 3, 8}, 0.02).first);
    CHECK(made({8, 2, 8, 3, 1}, 0.02).first);
}

TEST_CASE("no agents are solved while a participant is playing") {
    const Scratch scratch;
    std::optional<FileLock> playing = announce_participant();
    Names heard;
    AgentLibrary(scratch / "agents")
        .planners({4, 2, 4}, {0.1}, {1, [&](std::string_view what, std::size_t, std::size_t) {
                                         heard.emplace_back(what);
                                         playing.reset();
                                     }});
    CHECK_HAS(heard.at(0), "Waiting until the participant");
}

}  // namespace
}  // namespace stakes::sell_wait
