#include <numeric>

#include "engine/core/random.hpp"
#include "engine/model/distributions.hpp"
#include "engine/model/fit.hpp"
#include "engine/model/k_means.hpp"
#include "engine/model/model_selection.hpp"
#include "engine/model/scoring.hpp"
#include "tests/support/check.hpp"

namespace stakes {
namespace {

TEST_CASE("statistics agree with SciPy") {
    const std::vector<Sample> groups{{4, 7, 5, 6, 9}, {8, 9, 12, 10, missing}, {3, 5, 4, 2, 6, 5}};
    const Anova test = anova(groups);
    CHECK_NEAR(test.f, 13.0790111488, 1e-9);
    CHECK_NEAR(test.p, 0.000967324820825, 1e-12);
    CHECK_NEAR(test.eta_lower, 0.220750921814, 1e-6);
    CHECK_NEAR(test.eta_upper, 0.80260341542, 1e-6);
    const std::vector<Contrast> pairs = pairwise(groups);
    CHECK_NEAR(pairs[0].p, 0.0225284282601, 1e-9);
    CHECK_NEAR(pairs[0].p_holm, 2 * 0.0225284282601, 1e-9);
    CHECK_NEAR(pairs[2].p_holm, 3 * 0.00189751465467, 1e-9);
    CHECK_NEAR(summarise(groups[0]).upper, 8.5883883881, 1e-8);
    CHECK_NEAR(quantile(groups[2], 0.3), 3.5, 1e-12);
    CHECK_NEAR(summarise_share(8, 10).lower, 0.490162471537, 1e-9);
    CHECK(std::isnan(anova(std::vector<Sample>{{1, 1}, {1, 1}}).p));
}

TEST_CASE("repeated measures agree with SciPy and with the textbook's orthonormal contrasts") {
    const std::vector<Sample> groups{
        {4, 6, 3, 8, 5, 7, missing}, {5, 9, 7, 8, 4, 11, 1}, {9, 8, 10, 13, 12, 9, missing}};
    const Anova test = repeated_anova(groups);
    CHECK_NEAR(test.f, 8.361344537815125, 1e-9);
    CHECK_NEAR(test.between, 1.2355815373876626, 1e-9);
    CHECK_NEAR(test.p, 0.02359300215157933, 1e-9);
    CHECK_NEAR(test.eta_squared, 0.6257861635220126, 1e-9);
    CHECK_NEAR(pairwise(groups, true)[0].p, 0.08958917392934111, 1e-9);
}

TEST_CASE("the nested test gives the plain and the boundary p") {
    const NestedTest test = nested_test({.log_likelihood = -50}, {.log_likelihood = -50 + interval_drop});
    CHECK_NEAR(test.p, 0.05, 1e-12);
    CHECK_NEAR(test.p_boundary, 0.025, 1e-12);
    CHECK(nested_test({.log_likelihood = -50}, {.log_likelihood = -50}).p_boundary == 1);
    CHECK(best_models(std::vector<Fit>{{"a", 9, 2, -10}, {"b", 9, 2, -9.5}, {"c", 9, 3, -9.5}}) == Names{"b", "a"});
}

TEST_CASE("k-means finds separate groups, numbered from the largest mean, whatever the threads") {
    Random random(1, "points");
    std::vector<Sample> points(60);
    for (int at = 0; at < 60; ++at) points[at] = {at % 3 * 10 + random.normal(), random.normal()};
    const std::vector<int> groups = k_means(points, 3, {.threads = 3});
    for (int at = 0; at < 60; ++at) CHECK(groups[at] == 2 - at % 3);
    CHECK(k_means(points, 7, {.threads = 3}) == k_means(points, 7, Work::serial()));
    CHECK(k_means(std::vector<Sample>(4, {1, 1}), 3, {}) == std::vector(4, 0));
}

TEST_CASE("scoring finds a normal sample's mean and SD, and the profile interval known for them") {
    Random random(2, "sample");
    Sample sample(200);
    for (double& value : sample) value = 3 + 2 * random.normal();
    const Scoring scoring{[&](const Sample& at) {
                              Score score(2);
                              for (const double value : sample) {
                                  const double z = (value - at[0]) / at[1];
                                  score.add(-z * z / 2 - std::log(at[1]), std::array{z / at[1], (z * z - 1) / at[1]});
                              }
                              return score;
                          },
                          {-10, 0.1},
                          {10, 10}};
    const Optimum best = scoring.climb({-5, 8}, -1, 1e-8);
    const Summary known = summarise(sample);
    const double sd = known.sd * std::sqrt(199.0 / 200);
    CHECK_NEAR(best.at[0], known.mean, 1e-3);
    CHECK_NEAR(best.at[1], sd, 1e-3);
    const double peak = best.score.log_likelihood;
    CHECK_NEAR(scoring.profile_end(best, 0, 1, peak, peak - interval_drop),
               known.mean + sd * std::sqrt(std::expm1(2 * interval_drop / 200)), 0.005);
}

TEST_CASE("model selection has the closed form when each person is certain") {
    std::vector<Sample> evidence(7, {0, -100});
    evidence.resize(9, {-100, 0});
    const ModelSelection found = select_models(evidence);
    CHECK_NEAR(found.frequency[0], 8.0 / 11, 0.01);
    CHECK_NEAR(found.exceedance[0], 1 - 56.0 / 1024, 0.01);                       // P(Beta(8, 3) > 1/2)
    CHECK_NEAR(found.omnibus_risk, (1.0 / 512) / (1.0 / 512 + 1.0 / 360), 1e-6);  // 2^-9 against B(8, 3)
    CHECK_NEAR(select_models(std::vector<Sample>(20, {-3, -3})).protected_exceedance[0], 0.5, 0.02);
}

TEST_CASE("a trivial lead in everyone's evidence does not become a confident selection") {
    // The posterior of the first model's frequency r is proportional to (1 + c r)^30.
    const double c = std::expm1(0.06);
    const auto mass_below = [&](double r) { return std::pow(1 + c * r, 31) - 1; };
    const ModelSelection found = select_models(std::vector<Sample>(30, {0.06, 0}));
    CHECK_NEAR(found.exceedance[0], 1 - mass_below(0.5) / mass_below(1), 0.02);
}

}  // namespace
}  // namespace stakes
