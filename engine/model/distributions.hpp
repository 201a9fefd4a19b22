#pragma once

// Boost.Math, kept to one file because it is slow to compile. Impossible arguments give NaN.

namespace stakes {

double normal_density(double z);
double normal_below(double z);
double normal_quantile(double share);
double chi_squared_tail(double value, double degrees);
double t_two_tails(double t, double degrees);
double t_critical(double degrees);  // for a 95% interval
double f_tail(double value, double between, double within);
// The noncentrality at which `value` is the `share` quantile of F, or 0 if there is none.
double f_noncentrality(double value, double between, double within, double share);
double digamma(double x);
double log_gamma(double x);

}  // namespace stakes
