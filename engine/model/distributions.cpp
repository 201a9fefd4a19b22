#include "engine/model/distributions.hpp"

#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/non_central_f.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <numbers>

namespace stakes {
namespace {

namespace math = boost::math;
using Quiet = math::policies::policy<math::policies::domain_error<math::policies::ignore_error>,
                                     math::policies::overflow_error<math::policies::ignore_error>,
                                     math::policies::evaluation_error<math::policies::ignore_error>,
                                     math::policies::promote_double<false>>;

}  // namespace

double normal_density(double z) { return std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi); }

double normal_below(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

double normal_quantile(double share) { return -std::numbers::sqrt2 * math::erfc_inv(2 * share, Quiet()); }

double chi_squared_tail(double value, double degrees) { return math::gamma_q(degrees / 2, value / 2, Quiet()); }

double t_two_tails(double t, double degrees) {
    return 2 * cdf(math::students_t_distribution<double, Quiet>(degrees), -std::abs(t));
}

double t_critical(double degrees) { return quantile(math::students_t_distribution<double, Quiet>(degrees), 0.975); }

double f_tail(double value, double between, double within) {
    return cdf(complement(math::fisher_f_distribution<double, Quiet>(between, within), value));
}

double f_noncentrality(double value, double between, double within, double share) {
    if (!(value * between < 1e7)) return value * between;
    double low = 0;
    double high = 10 * value * between + 100;
    for (int halving = 0; halving < 50; ++halving) {
        const double middle = (low + high) / 2;
        (cdf(math::non_central_f_distribution<double, Quiet>(between, within, middle), value) > share ? low : high) =
            middle;
    }
    return low;
}

double digamma(double x) { return math::digamma(x, Quiet()); }
double log_gamma(double x) { return math::lgamma(x, Quiet()); }

}  // namespace stakes
