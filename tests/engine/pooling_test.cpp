#include "engine/inference/posterior.hpp"
#include "engine/model/convergence.hpp"
#include "engine/model/distributions.hpp"
#include "experiments/bandit/fitting/models.hpp"
#include "tests/support/check.hpp"

namespace stakes::inference {
namespace {

std::vector<Sample> autoregressions(double carried, double last_offset = 0, double last_scale = 1) {
    Random random(1, "chains");
    std::vector<Sample> chains(4, Sample(5000));
    for (Sample& chain : chains) {
        double value = random.normal();
        for (double& draw : chain) {
            value = carried * value + std::sqrt(1 - carried * carried) * random.normal();
            draw = &chain == &chains.back() ? last_offset + last_scale * value : value;
        }
    }
    return chains;
}

TEST_CASE("R-hat and effective draws are those known for autoregressions, and see a chain that differs") {
    for (const double carried : {0.0, 0.5, 0.9}) {
        const Convergence found(autoregressions(carried));
        CHECK(found.r_hat() < 1.01);
        CHECK_NEAR(found.bulk_draws() / (20'000 * (1 - carried) / (1 + carried)), 1, 0.15);
    }
    CHECK_NEAR(Convergence(autoregressions(0)).tail_draws(), 20'000, 2000);
    // Two of eight halves are 0.5 away, so their means' variance is 0.25 × 12 / 56.
    const Convergence shifted(autoregressions(0, 0.5));
    CHECK_NEAR(shifted.r_hat(), std::sqrt(1 + 0.25 * 12 / 56), 0.004);
    CHECK(shifted.separation() > 50);
    CHECK(Convergence(autoregressions(0, 0, 2)).r_hat() > 1.03);
    CHECK(Convergence(std::vector(4, Sample(100, 1))).r_hat() > 2);
}

// People who choose the first of two decks so many times in `trials`, with a model of that bias alone.
struct Biased {
    Biased(const std::string& rule, const std::string& keys)
        : model(bandit::read_learning_model("bias",
                                            fmt::format("[parameters]\nb = {{ min = -4, max = 4, {} "
                                                        "}}\n[formulas]\nchoose = \"softmax(({}) * (deck == 1))\"",
                                                        keys, rule),
                                            "")
                    .formulas) {}

    void add(int hits, int trials, int person, int condition = 0) {
        formula::SeriesBuilder builder;
        builder.add({.options = 2, .opens = true}, Sample{0, 1, 0.5});
        for (int trial = 0; trial < trials; ++trial)
            builder.add({.options = 2, .scored = true, .chosen = trial < hits ? 0 : 1},
                        Sample{trial + 1.0, 0, 0, 0, 0});
        series.push_back(std::make_unique<formula::Series>(builder.finish()));
        members.push_back({{series.back().get(), {share_limits}}, person, condition});
    }

    Posterior pool(const Work& work = {}, std::uint64_t seed = 1) const {
        return sample_posterior(*model, members, {seed, true}, work);
    }

    std::shared_ptr<const formula::Model> model;
    std::vector<std::unique_ptr<formula::Series>> series;
    std::vector<Member> members;
};

Summary summary_of(const Posterior& posterior, const GroupQuantity& quantity) {
    Sample draws;
    for (const GroupDraw& draw : posterior.draws) std::ranges::copy(quantity.in(draw).each, std::back_inserter(draws));
    return summarise(draws);
}

// A weighted mean and SD.
struct Known {
    double total = 0;
    double first = 0;
    double second = 0;

    void add(double weight, double value) {
        total += weight;
        first += weight * value;
        second += weight * value * value;
    }
    void check(const Summary& found) const {
        const double sd = std::sqrt(second / total - std::pow(first / total, 2));
        CHECK_NEAR(found.mean, first / total, 0.1 * sd);
        CHECK_NEAR(found.sd, sd, 0.1 * sd);
    }
};

double normal_mean_of(const std::function<double(double)>& function, double step = 0.125) {
    double sum = 0;
    for (int at = static_cast<int>(-5 / step); at * step <= 5; ++at)
        sum += step * normal_density(at * step) * function(at * step);
    return sum;
}

double chance_of(int hits, int trials, double bias) {
    return std::pow(logistic(bias), hits) * std::pow(logistic(-bias), trials - hits);
}

TEST_CASE("the pooled posterior and each left-out prediction are those that quadrature gives") {
    const std::vector hits{3, 9, 12, 14, 15, 15, 17, 20, 11, 16, 13, 18};
    for (const bool probit : {false, true}) {
        Biased people("b", probit
                               ? "group_sd = \"normal(0.2, 0.3)\""
                               : "link = \"identity\", group_mean = \"cauchy(1, 0.5)\", group_sd = \"cauchy(0, 1)\"");
        for (int person = 0; person < std::ssize(hits); ++person) people.add(hits[person], 20, person);
        Known means;
        Known sds;
        Sample without(hits.size());
        for (int row = -100; row <= 150; ++row) {
            for (int column = 0; column < 150; ++column) {
                const double centre = row * 0.02;
                const double sd = (column + 0.5) * (probit ? 0.008 : 0.03);
                double weight = probit ? normal_density(centre) * normal_density((sd - 0.2) / 0.3)
                                       : 1 / (1 + std::pow((centre - 1) / 0.5, 2)) / (1 + sd * sd);
                Sample each;
                for (const int own : hits)
                    weight *= each.emplace_back(normal_mean_of(
                        [&](double z) {
                            return chance_of(own, 20, probit ? 8 * normal_below(centre + sd * z) - 4 : centre + sd * z);
                        },
                        0.2));
                means.add(weight, centre);
                sds.add(weight, sd);
                for (std::size_t at = 0; at < each.size(); ++at) without[at] += weight / each[at];
            }
        }
        const Posterior posterior = people.pool();
        REQUIRE(posterior.verdict == Posterior::Verdict::converged);
        means.check(summary_of(posterior, {GroupQuantity::Kind::mean, 0}));
        sds.check(summary_of(posterior, {GroupQuantity::Kind::sd, 0}));
        // The first person is far from the rest, and so is hard to take out of the posterior.
        for (std::size_t at = 0; at < hits.size(); ++at)
            CHECK_NEAR(posterior.predictions[at], std::log(means.total / without[at]), at == 0 ? 0.6 : 0.2);
    }
}

TEST_CASE("with each person seen twice, both SDs and the predictions are those that quadrature gives") {
    const std::vector<std::array<int, 2>> hits{{3, 5}, {9, 4}, {6, 6}, {8, 9}, {2, 6}, {7, 5}, {5, 4}, {9, 8}};
    Biased people("b", "link = \"identity\", group_mean = \"normal(0.4, 0.001)\"");
    for (int person = 0; person < std::ssize(hits); ++person) {
        for (const int own : hits[person]) people.add(own, 10, person);
    }
    Known between;
    Known within;
    Sample without(hits.size());
    for (int row = 0; row < 30; ++row) {
        for (int column = 0; column < 30; ++column) {
            const double sd = (row + 0.5) * 0.08;
            const double wobble = (column + 0.5) * 0.08;
            double weight = normal_density(sd) * normal_density(wobble);
            Sample each;
            for (const auto& own : hits) {
                weight *= each.emplace_back(normal_mean_of(
                    [&](double z) {
                        const auto visit = [&](int count) {
                            return normal_mean_of(
                                [&](double e) { return chance_of(count, 10, 0.4 + sd * z + wobble * e); }, 0.4);
                        };
                        return visit(own[0]) * visit(own[1]);
                    },
                    0.4));
            }
            between.add(weight, sd);
            within.add(weight, wobble);
            for (std::size_t at = 0; at < each.size(); ++at) without[at] += weight / each[at];
        }
    }
    const Posterior posterior = people.pool();
    REQUIRE(posterior.verdict == Posterior::Verdict::converged);
    between.check(summary_of(posterior, {GroupQuantity::Kind::sd, 0}));
    within.check(summary_of(posterior, {GroupQuantity::Kind::within_sd, 0}));
    for (std::size_t at = 0; at < hits.size(); ++at)
        CHECK_NEAR(posterior.predictions[at], std::log(between.total / without[at]), 0.15);
}

TEST_CASE("chains in modes of like weight give no estimates, and one in a negligible mode is rescued") {
    const std::string narrow = "link = \"identity\", group_sd = \"normal(0, 0.05)\"";
    Biased mirrored("b^2", narrow);
    // Below 0 it also expects the first deck late, where these people choose it early.
    Biased lopsided("b^2 + (b < 0) * if(trial > 20, 1, -1)", narrow);
    for (int person = 0; person < 20; ++person) {
        mirrored.add(34, 40, person);
        lopsided.add(34, 40, person);
    }
    const Posterior split = mirrored.pool();
    CHECK(split.verdict == Posterior::Verdict::several_modes);
    CHECK(split.members.empty());
    const Posterior whole = lopsided.pool();
    REQUIRE(whole.verdict == Posterior::Verdict::converged);
    CHECK(whole.rescued > 0);
    CHECK_NEAR(summary_of(whole, {GroupQuantity::Kind::mean, 0}).mean, std::sqrt(std::log(34.0 / 6)), 0.02);
}

TEST_CASE("a seed gives the same draws on any number of threads, with progress, and the work can be cancelled") {
    Biased people("b", "link = \"identity\"");
    for (int person = 0; person < 100; ++person) people.add(100 + person, 250, person, person % 2);
    REQUIRE(is_large(100 * 250));
    std::atomic<bool> cancel = false;
    int reports = 0;
    const Posterior one = people.pool({1, [&](std::string_view /*what*/, std::size_t done, std::size_t total) {
                                           reports += done <= total ? 1 : -1000;
                                       }});
    const Posterior three = people.pool({.threads = 3});
    CHECK(reports > 20);
    REQUIRE(one.draws.size() == three.draws.size());
    CHECK(one.draws.back().sds[0].each == three.draws.back().sds[0].each);
    CHECK(one.predictions == three.predictions);
    CHECK(one.draws[0].sds[0].each != people.pool({}, 2).draws[0].sds[0].each);
    CHECK_THROWS_AS(people.pool({2, [&](auto... /*progress*/) { cancel = true; }, &cancel}), Cancelled);
}

}  // namespace
}  // namespace stakes::inference
