#pragma once

#include <memory>
#include <span>

#include "engine/core/strings.hpp"
#include "engine/core/value.hpp"

namespace stakes {

// A 95% profile interval holds the values whose log likelihood is within this of the maximum.
constexpr double interval_drop = 1.9207294103470622;
// Smaller gaps in AIC are ties.
constexpr double tie_aic = 2;

struct Estimate {
    // An undetermined value maximises the likelihood, but is no finding.
    enum class State { interior, at_lower_bound, at_upper_bound, fixed, undetermined };

    std::string name;
    double value = missing;
    double lower = missing;
    double upper = missing;
    State state = State::interior;
    std::string reason;  // why it is undetermined, if more can be said than that its interval is wide

    bool determined() const { return state != State::undetermined; }
    // The first reason given is kept.
    void mark_undetermined(std::string_view why);
    // The state in words; empty if it is interior.
    std::string remark() const;
};

constexpr auto spellings(Estimate::State /*state*/) {
    return std::array{"interior", "at_lower_bound", "at_upper_bound", "fixed", "undetermined"};
}

// The estimate with the state that its value and interval have between these bounds.
Estimate within_bounds(Estimate estimate, double least, double most);

using Estimates = std::vector<Estimate>;

const Estimate* find_estimate(std::span<const Estimate> estimates, std::string_view name);
double value_of(std::span<const Estimate> estimates, std::string_view name);  // NaN if absent

namespace formula {
struct Model;
}

struct ModelInfo {
    // When it is fitted without being named. Each takes in the one before.
    enum class Use { always, in_reports, never };

    std::string name;
    std::string help;
    Names parameters;
    Use use = Use::always;
    // The rest is for a model that a file defines.
    std::shared_ptr<const formula::Model> formulas;
    std::string text;
    Names columns;  // of the data, beyond the task's own
    bool built_in = true;

    // What a stored fit must have been made by.
    std::string version() const;
    // For one that reads `columns`.
    std::string why_it_cannot_play() const;
};

using Models = std::vector<ModelInfo>;

const ModelInfo& model_named(const Models& models, std::string_view name);  // which must be there

// The release and a hash of the code that fits. Every cache is keyed by it, so that a corrected model never leaves its
// old fits or tables in use.
std::string_view fitting_version();

// One model fitted to one participant.
struct Fit {
    // A failure, unlike a model that does not apply, may not recur.
    enum class Outcome { fitted, not_applicable, failed };

    std::string model;
    int trials = 0;
    int free_parameters = 0;
    double log_likelihood = missing;
    double distance = missing;
    Estimates estimates;
    Outcome outcome = Outcome::fitted;
    std::string reason;  // for any other outcome

    double aic() const { return 2 * (free_parameters - log_likelihood); }
    double bic() const { return free_parameters * std::log(trials) - 2 * log_likelihood; }
    bool fitted() const { return !std::isnan(log_likelihood) || !std::isnan(distance); }
    // NaN unless the data determine it.
    double finding(std::string_view parameter) const;

    // The outcome and the estimates' states, in words.
    std::string note() const;
};

constexpr auto spellings(Fit::Outcome /*outcome*/) { return std::array{"fitted", "not_applicable", "failed"}; }

inline Fit not_applicable(std::string model, std::string reason, int trials = 0) {
    return {.model = std::move(model),
            .trials = trials,
            .outcome = Fit::Outcome::not_applicable,
            .reason = std::move(reason)};
}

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
