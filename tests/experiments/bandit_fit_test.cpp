#include <rapidcheck.h>

#include "experiments/bandit/fitting/likelihood.hpp"
#include "experiments/bandit/fitting/maximum.hpp"
#include "experiments/bandit/fitting/shared_fit.hpp"
#include "experiments/bandit/fitting/trajectory.hpp"
#include "tests/support/check.hpp"

namespace stakes::bandit {
namespace {

struct Played {
    int decks = 2;
    std::vector<int> chosen;
    Sample points;

    Choices choices(double scale = 1, double shift = 0) const {
        Choices made{.decks = decks, .range = {scale + shift, 10 * scale + shift}};
        for (int at = 0; at < std::ssize(chosen); ++at)
            made.draws.push_back({chosen[at], at == 0, made.range.share(points[at] * scale + shift), at});
        return made;
    }
};

// Learners of all sorts, and some who stick to a deck or take turns.
Played someone(std::uint64_t seed, int decks, int trials) {
    Random random(seed, "someone");
    const double alpha = std::pow(random.uniform(), 2);
    const double gamma = std::exp(random.uniform(-2.5, 1));
    const double habit = random.below(3) == 0 ? random.uniform(-3, 4) : 0;
    Played played{decks};
    Sample value(decks, 5.5);
    Sample means(decks);
    for (int trial = 0; trial < trials; ++trial) {
        if (trial % 25 == 0) std::ranges::generate(means, [&] { return random.uniform(3, 8); });
        std::pair best{-infinity, 0};
        for (int deck = 0; deck < decks; ++deck) {
            best = std::max(best, {gamma * value[deck] + (trial > 0 && deck == played.chosen.back() ? habit : 0) -
                                       std::log(-std::log(random.uniform())),
                                   deck});
        }
        const int deck = played.chosen.emplace_back(best.second);
        value[deck] +=
            alpha * (played.points.emplace_back(std::round(means[deck] + random.uniform(-2, 2))) - value[deck]);
    }
    return played;
}

// The equations of docs/models.md, written again in raw points.
double by_the_book(const Played& played, const std::string& model, const Estimates& estimates) {
    const auto get = [&](const char* name) { return value_of(estimates, name); };
    Sample value(played.decks, model == "decay" ? 0 : 5.5);
    Sample variance(played.decks, 1);
    double sum = 0;
    for (std::size_t trial = 0; trial < played.chosen.size(); ++trial) {
        const int chosen = played.chosen[trial];
        const int last = trial == 0 ? -1 : played.chosen[trial - 1];
        Sample logs(played.decks);
        for (int deck = 0; deck < played.decks && model != "guessing"; ++deck) {
            const double stay = trial > 0 && played.points[trial - 1] > 5.5 ? get("win_stay") : 1 - get("lose_shift");
            logs[deck] = model == "win-stay" ? std::log(deck == last ? stay : (1 - stay) / (played.decks - 1))
                         : model == "matching"
                             ? get("gamma") * std::log(value[deck])
                             : get("gamma") * (value[deck] +
                                               (model == "perseveration" && deck == last ? 9 * get("stickiness") : 0));
        }
        const double top = std::ranges::max(logs);
        double total = 0;
        for (const double each : logs) total += std::exp(each - top);
        sum += logs[chosen] - top - std::log(total);
        const double error = played.points[trial] - value[chosen];
        const double rate = model == "kalman"      ? variance[chosen] / (variance[chosen] + 1)
                            : model == "gain-loss" ? get(error > 0 ? "alpha_gain" : "alpha_loss")
                                                   : get("alpha");
        for (int deck = 0; deck < played.decks; ++deck) {
            if (model == "decay")
                value[deck] = (1 - get("decay")) * value[deck] + (deck == chosen ? played.points[trial] : 0);
            if (model != "decay")
                value[deck] += deck == chosen ? rate * error : model == "unchosen" ? -get("beta") * error : 0;
            variance[deck] = (deck == chosen ? (1 - rate) * variance[deck] : variance[deck]) + get("drift");
        }
    }
    return sum;
}

TEST_CASE("each model's likelihood is that of its equations, and no random point beats its fit") {
    for (const LearningModel& model : learning_models()) {
        CAPTURE(model.name);
        for (int seed = 0; seed < 12; ++seed) {
            const Played played = someone(seed, 2 + seed % 3, 60);
            const Choices choices = played.choices();
            const Fit fit = fit_model(model, choices);
            CHECK_NEAR(fit.log_likelihood, by_the_book(played, model.name, fit.estimates), 1e-8);
            const Space space(model, choices);
            Likelihood likelihood(model, choices);
            Random random(seed, "probes");
            std::vector<Probe> probes(3200);
            for (Probe& probe : probes)
                probe.at = {std::clamp(random.uniform(-0.02, 1.02), 0.0, 1.0),
                            std::clamp(random.uniform(-0.05, 1.05), 0.0, 1.0)};
            likelihood.profile(probes);
            const Probe best = std::ranges::max(probes, {}, &Probe::height);
            CHECK(trace_model(model, choices, space.values(best.at), best.inner) < fit.log_likelihood + 0.001);
        }
    }
}

TEST_CASE("fits reach the maximum that an independent dense search found") {
    const std::vector<std::array<double, 3>> dense{
        {-54.263573, -54.304077, -53.777252},    {-84.284676, -84.327661, -84.085681},
        {-100.871981, -99.909468, -100.783853},  {-53.376561, -52.395682, -53.376561},
        {-82.564379, -82.990065, -82.019955},    {-57.803889, -58.842464, -57.803889},
        {-44.028024, -44.095721, -44.028024},    {-54.248265, -54.541700, -54.248265},
        {-68.518426, -67.533502, -68.485731},    {-45.188294, -45.263201, -42.575124},
        {-87.850211, -87.850081, -87.804930},    {-106.549718, -107.030207, -104.122882},
        {-47.983166, -47.826598, -47.983166},    {-79.672751, -78.960404, -79.672751},
        {-110.247759, -110.299747, -106.647170}, {-55.433633, -55.402844, -55.151530},
        {-84.015354, -84.784404, -84.015233},    {-49.355836, -49.586631, -49.349174}};
    for (int seed = 0; seed < std::ssize(dense); ++seed) {
        const Choices choices = someone(seed, 2 + seed % 3, 80).choices();
        for (int model = 0; model < 3; ++model)
            CHECK_NEAR(fit_model(learning_models()[model], choices).log_likelihood, dense[seed][model], 0.001);
    }
}

TEST_CASE("a shift leaves softmax alone; a scale leaves matching alone and divides softmax's gamma") {
    CHECK(rc::check([](std::uint64_t seed) {
        const Played played = someone(seed, 2, 80);
        const auto same = [&](const char* model, double scale, double shift, double gamma_factor) {
            const Fit control = fit_model(learning_model(model), played.choices());
            const Fit other = fit_model(learning_model(model), played.choices(scale, shift));
            RC_ASSERT(std::abs(control.log_likelihood - other.log_likelihood) < 1e-9);
            RC_ASSERT(std::abs(value_of(control.estimates, "alpha") - value_of(other.estimates, "alpha")) < 1e-9);
            RC_ASSERT(std::abs(value_of(control.estimates, "gamma") * gamma_factor -
                               value_of(other.estimates, "gamma")) < 1e-9);
        };
        same("softmax", 1, 80, 1);
        same("matching", 10, 0, 1);
        same("softmax", 10, 0, 0.1);
    }));
}

TEST_CASE("interval ends are where a dense profile falls by 1.92") {
    for (const char* name : {"softmax", "unchosen"}) {
        const LearningModel& model = learning_model(name);
        for (int seed = 0; seed < 10; ++seed) {
            CAPTURE(seed);
            const Choices choices = someone(seed + 100, 2, 120).choices();
            const Fit fit = fit_model(model, choices);
            const Space space(model, choices);
            Likelihood likelihood(model, choices);
            std::map<std::string, Sample> inside;
            for (int share = 0; share <= (model.parameters.size() > 1 ? 60 : 0); ++share) {
                for (int from = 0; from < 320; from += 16) {
                    std::array<Values, 16> values{};
                    for (int lane = 0; lane < 16; ++lane)
                        values[lane] = space.values({(from + lane) / 319.0, share / 60.0});
                    likelihood.load(values);
                    for (int step = 0; step <= 400; ++step) {
                        const double gamma = 100 * std::pow(step / 400.0, 3);
                        const Lanes heights = likelihood.at(gamma);
                        for (int lane = 0; lane < 16; ++lane) {
                            if (heights.each[lane] < fit.log_likelihood - interval_drop) continue;
                            for (const auto& [parameter, value] :
                                 {std::pair{"alpha", values[lane][0]}, {"beta", values[lane][1]}, {"gamma", gamma / 9}})
                                inside[parameter].push_back(value);
                        }
                    }
                }
            }
            for (const Estimate& estimate : fit.estimates) {
                CAPTURE(estimate.name);
                const auto [lower, upper] = std::ranges::minmax(inside[estimate.name]);
                CHECK_NEAR(estimate.lower, lower, 0.05 * (upper - lower));
                CHECK_NEAR(estimate.upper, upper, 0.05 * (upper - lower));
            }
        }
    }
}

TEST_CASE("what the data cannot tell, and what a model cannot fit, is said") {
    Played loyal = someone(1, 2, 40);
    std::ranges::fill(loyal.chosen, 0);
    const Fit fit = fit_model(learning_model("softmax"), loyal.choices());
    CHECK_HAS(fit.note(), "always chose the same deck");
    CHECK(std::isnan(fit.finding("alpha")));
    CHECK_HAS(fit_model(learning_model("matching"), someone(1, 2, 40).choices(1, -5)).note(),
              "needs a positive reward range");
    CHECK_HAS(fit_model(learning_model("softmax"), someone(1, 1, 40).choices()).note(), "only one deck");
    CHECK_HAS(fit_model(learning_model("softmax"), someone(1, 2, 40).choices(0, 5)).note(), "no width");
}

TEST_CASE("a study's bounds and start value hold, and a new game starts afresh") {
    const Played played = someone(3, 2, 50);
    Choices choices = played.choices();
    choices.settings = {.start = "first-card", .alpha_min = 0.3, .alpha_max = 0.3, .gamma_max = 0.9};
    const Fit bounded = fit_model(learning_model("softmax"), choices);
    CHECK(bounded.free_parameters == 1);
    CHECK(value_of(bounded.estimates, "alpha") == 0.3);
    CHECK(find_estimate(bounded.estimates, "gamma")->upper <= 0.1 + 1e-12);
    CHECK(choices.game(0.25).start == 0.25);

    Choices twice = played.choices();
    const Choices once = twice;
    twice.draws.insert(twice.draws.end(), once.draws.begin(), once.draws.end());
    const double single = fit_model(learning_model("softmax"), once).log_likelihood;
    CHECK_NEAR(fit_model(learning_model("softmax"), twice).log_likelihood, 2 * single, 0.002);
    CHECK_NEAR(fit_shared(learning_model("softmax"), std::vector{once, played.choices(1, 80)}, {}).log_likelihood,
               2 * single, 0.002);
}

}  // namespace
}  // namespace stakes::bandit
