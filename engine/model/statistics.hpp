#pragma once

#include <span>
#include <vector>

#include <cmath>
#include "engine/core/value.hpp"

namespace stakes {

// Every function here leaves out NaNs, and gives NaN where too few values remain.
using Sample = std::vector<double>;

constexpr double z_95 = 1.959963984540054;

inline double logistic(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

struct Summary {
    int count = 0;
    double mean = missing;
    double sd = missing;
    double lower = missing;  // the mean's 95% interval
    double upper = missing;
};

// What a measure cannot go beyond, and so neither can its interval.
struct Limits {
    double least = -infinity;
    double most = infinity;
};

// NaN stands for no limit yet, and for no value.
inline void widen(Limits& range, double value) {
    if (value < range.least || std::isnan(range.least)) range.least = value;
    if (value > range.most || std::isnan(range.most)) range.most = value;
}

constexpr Limits share_limits{0, 1};
constexpr Limits not_negative{0, infinity};

// Student's interval. Between two limits it is taken on the log odds, which keeps its coverage near either.
Summary summarise(std::span<const double> sample, Limits limits = {});
double mean(std::span<const double> sample);
double total_of(std::span<const double> values);  // NaN if any is
double quantile(Sample sample, double share);     // R's type 7
double correlation(std::span<const double> x, std::span<const double> y);
// Wilson's 95% interval.
Summary summarise_share(int hits, int count);

struct Anova {
    double f = missing;
    double between = 0;
    double within = 0;
    double p = missing;
    double eta_squared = missing;
    double eta_lower = missing;
    double eta_upper = missing;
};

// One way, over the groups that are not empty. The interval of eta² is slow, so it is left out unless asked for.
Anova anova(std::span<const Sample> groups, bool with_interval = true);

// For groups that hold the same people in the same order, over those who have a value in each group that is not empty.
// The degrees of freedom have the Greenhouse-Geisser correction, and eta² is partial.
Anova repeated_anova(std::span<const Sample> groups);

// Welch's or the paired test of first minus second, with Hedges' g.
struct Contrast {
    std::size_t first = 0;
    std::size_t second = 0;
    double difference = missing;
    double lower = missing;
    double upper = missing;
    double t = missing;
    double degrees = missing;
    double p = missing;
    double p_holm = missing;
    double g = missing;
    double g_lower = missing;
    double g_upper = missing;
};

// Every pair of groups that can be tested, corrected by Holm's method. Groups that share nobody are never paired.
std::vector<Contrast> pairwise(std::span<const Sample> groups, bool paired = false);

}  // namespace stakes
