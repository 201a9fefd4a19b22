#include <rapidcheck.h>

#include "engine/inference/likelihood.hpp"
#include "experiments/bandit/fitting/fitter.hpp"
#include "experiments/bandit/fitting/models.hpp"
#include "tests/support/check.hpp"

namespace stakes::bandit {
namespace {

struct Played {
    int decks = 2;
    std::vector<int> chosen;
    Sample points;

    // As a file's trials are once read. Each `game` plays them all again.
    Dataset data(double scale = 1, double shift = 0, const FitSettings& settings = {}, int games = 1) const {
        Dataset made{.imported = true,
                     .trials = Table({"choice", "reward", "reward_min", "reward_max", "decks", "game"})};
        for (int game = 0; game < games; ++game) {
            for (std::size_t at = 0; at < chosen.size(); ++at)
                made.trials.add({std::to_string(chosen[at]), points[at] * scale + shift, scale + shift,
                                 10 * scale + shift, decks, std::to_string(game)});
        }
        const auto design = std::make_shared<Design>();
        design->fit = settings;
        made.people.push_back({.count = made.trials.rows(), .design = design});
        return made;
    }
};

Fit fitted(std::string_view model, const Dataset& data) {
    return fit_person(data, data.people[0], {learning_model(model)})[0];
}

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
    for (const ModelInfo& model : std::span(learning_models()).first(9)) {
        CAPTURE(model.name);
        for (int seed = 0; seed < 12; ++seed) {
            const Played played = someone(seed, 2 + seed % 3, 60);
            const Dataset data = played.data();
            const Fit fit = fitted(model.name, data);
            CHECK_NEAR(fit.log_likelihood, by_the_book(played, model.name, fit.estimates), 1e-8);
            const Choices choices = choices_of(data, data.people[0]);
            const inference::Likelihood likelihood(*model.formulas, choices.series, ~0U);
            inference::Evaluation found;
            std::vector<Batch> shares(model.parameters.size());
            Random random(seed, "probes");
            double highest = -infinity;
            for (int round = 0; round < 4000; ++round) {
                for (Batch& share : shares) {
                    const int power = random.between(1, 4);
                    for (double& each : share.each)
                        each = std::pow(std::clamp(random.uniform(-0.02, 1.02), 0.0, 1.0), power);
                }
                likelihood.place(shares, found);
                likelihood.measure(found);
                highest = std::max(highest, std::ranges::max(found.height.each));
            }
            CHECK(highest < fit.log_likelihood + 0.001);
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
        const Dataset data = someone(seed, 2 + seed % 3, 80).data();
        for (int model = 0; model < 3; ++model)
            CHECK_NEAR(fitted(learning_models()[model].name, data).log_likelihood, dense[seed][model], 0.001);
    }
}

TEST_CASE("a shift leaves softmax alone; a scale leaves matching alone and divides softmax's gamma") {
    CHECK(rc::check([](std::uint64_t seed) {
        const Played played = someone(seed, 2, 80);
        const auto same = [&](const char* model, double scale, double shift, double gamma_factor) {
            const Fit control = fitted(model, played.data());
            const Fit other = fitted(model, played.data(scale, shift));
            // Formulas work in the points as shown, so rounding can end the two searches a hair apart.
            RC_ASSERT(std::abs(control.log_likelihood - other.log_likelihood) < 1e-4);
            RC_ASSERT(!(std::abs(control.finding("alpha") - other.finding("alpha")) > 1e-3));
            RC_ASSERT(!(std::abs(control.finding("gamma") * gamma_factor / other.finding("gamma") - 1) > 1e-2));
        };
        same("softmax", 1, 80, 1);
        same("matching", 10, 0, 1);
        same("softmax", 10, 0, 0.1);
    }));
}

TEST_CASE("interval ends are where a dense profile falls by 1.92") {
    for (const char* name : {"softmax", "unchosen"}) {
        const formula::Model& model = *learning_model(name).formulas;
        for (int seed = 0; seed < 10; ++seed) {
            CAPTURE(seed);
            const Dataset data = someone(seed + 100, 2, 120).data();
            const Fit fit = fitted(name, data);
            const Choices choices = choices_of(data, data.people[0]);
            const inference::Likelihood likelihood(model, choices.series, ~0U);
            inference::Evaluation found;
            std::map<std::string, Sample> inside;
            for (int share = 0; share <= (model.parameters.size() > 2 ? 30 : 0); ++share) {
                for (int rate = 0; rate < 160; ++rate) {
                    for (int from = 0; from < 240; from += Batch::count) {
                        std::vector<Batch> shares{std::pow(rate / 159.0, 2), 0, share / 30.0};
                        for (int lane = 0; lane < int{Batch::count}; ++lane)
                            shares[1][lane] = std::pow((from + lane) / 239.0, 3);
                        likelihood.place(std::span(shares).first(model.parameters.size()), found);
                        likelihood.measure(found);
                        for (std::size_t lane = 0; lane < Batch::count; ++lane) {
                            if (found.height[lane] < fit.log_likelihood - interval_drop) continue;
                            for (std::size_t at = 0; at < model.parameters.size(); ++at)
                                inside[model.parameters[at].name].push_back(found.value(at)[lane]);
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
    const Fit fit = fitted("softmax", loyal.data());
    CHECK_HAS(fit.note(), "always chose the same deck");
    CHECK(std::isnan(fit.finding("alpha")));
    CHECK_HAS(fitted("matching", someone(1, 2, 40).data(1, -5)).note(), "needs a positive reward range");
    CHECK_HAS(fitted("softmax", someone(1, 1, 40).data()).note(), "only one deck");
    CHECK_HAS(fitted("softmax", someone(1, 2, 40).data(0, 5)).note(), "no width");
}

TEST_CASE("a study's bounds and start value hold, and a new game starts afresh") {
    const Played played = someone(3, 2, 50);
    const Dataset narrow =
        played.data(1, 0, {.start = "first-card", .alpha_min = 0.3, .alpha_max = 0.3, .gamma_max = 0.9});
    const Fit bounded = fitted("softmax", narrow);
    CHECK(bounded.free_parameters == 1);
    CHECK(value_of(bounded.estimates, "alpha") == 0.3);
    CHECK(find_estimate(bounded.estimates, "gamma")->upper <= 0.1 + 1e-12);
    CHECK(choices_of(narrow, narrow.people[0]).series.numbers[2] == played.points[0]);
    const Dataset wide = played.data(1, 0, {.gamma_min = 450, .gamma_max = 900, .beta_max = 0});
    const Estimate strong = fitted("softmax", wide).estimates[1];
    CHECK_NEAR(strong.lower, 50, 1e-9);
    CHECK_NEAR(strong.upper, 100, 1e-9);
    CHECK(fitted("unchosen", wide).free_parameters == 2);

    const double single = fitted("softmax", played.data()).log_likelihood;
    CHECK_NEAR(fitted("softmax", played.data(1, 0, {}, 2)).log_likelihood, 2 * single, 0.002);
    Dataset both = played.data();
    const Dataset shifted = played.data(1, 80);
    both.people.push_back({.first = both.trials.rows(), .count = both.trials.rows(), .design = both.people[0].design});
    for (std::size_t row = 0; row < shifted.trials.rows(); ++row) both.trials.add(shifted.trials.row(row));
    const std::array<const Person*, 2> people{&both.people[0], &both.people[1]};
    CHECK_NEAR(fit_shared(both, people, learning_model("softmax"), {}).log_likelihood, 2 * single, 0.002);
}

}  // namespace
}  // namespace stakes::bandit
