#pragma once

#include <span>

#include "engine/core/strings.hpp"
#include "engine/core/value.hpp"

namespace stakes {

// A 95% profile interval holds the values whose log likelihood is within this of the maximum.
constexpr double interval_drop = 1.9207294103470622;
// Smaller gaps in AIC are ties.
constexpr double tie_aic = 2;

struct Estimate {
    std::string name;
    double value = missing;
    double lower = missing;
    double upper = missing;
};

using Estimates = std::vector<Estimate>;

const Estimate* find_estimate(std::span<const Estimate> estimates, std::string_view name);
double value_of(std::span<const Estimate> estimates, std::string_view name);  // NaN if absent

struct ModelInfo {
    std::string name;
    std::string help;
    Names parameters;
};

// One model fitted to one participant.
struct Fit {
    std::string model;
    int trials = 0;
    int free_parameters = 0;
    double log_likelihood = missing;
    double distance = missing;
    std::string note;
    Names undetermined;  // parameters whose value maximises the likelihood, but is no finding
    Estimates estimates;

    double aic() const { return 2 * (free_parameters - log_likelihood); }
    double bic() const { return free_parameters * std::log(trials) - 2 * log_likelihood; }
    bool fitted() const { return !std::isnan(log_likelihood) || !std::isnan(distance); }
    // NaN unless the data determine it.
    double finding(std::string_view parameter) const;

    void remark(const std::string& text);
    void give_up_on(const std::string& parameter, std::string_view why = {});
    // Adds the estimate, with a note if it is at a bound or its interval spans them.
    void add(const Estimate& estimate, double least, double most);
};

const Fit* find_fit(std::span<const Fit> fits, std::string_view model);

// The models within 2 AIC of the best, the best first. More than one is a tie.
Names best_models(std::span<const Fit> fits);

struct NestedTest {
    double chi_squared;
    double p;
    double p_boundary;  // from the half-and-half mixture, for a parameter tested at its bound
};

// For models that differ by one parameter.
NestedTest nested_test(const Fit& simple, const Fit& full);

}  // namespace stakes
