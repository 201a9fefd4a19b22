#include "engine/model/fit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/hash.hpp"
#include "engine/model/distributions.hpp"

namespace stakes {

const Estimate* find_estimate(std::span<const Estimate> estimates, std::string_view name) {
    const auto found = std::ranges::find(estimates, name, &Estimate::name);
    return found == estimates.end() ? nullptr : &*found;
}

double value_of(std::span<const Estimate> estimates, std::string_view name) {
    const Estimate* estimate = find_estimate(estimates, name);
    return estimate == nullptr ? missing : estimate->value;
}

void Estimate::mark_undetermined(std::string_view why) {
    state = State::undetermined;
    if (reason.empty()) reason = why;
}

std::string Estimate::remark() const {
    switch (state) {
        case State::interior: break;
        case State::at_lower_bound: return name + " at its lower bound";
        case State::at_upper_bound: return name + " at its upper bound";
        case State::fixed: return name + " fixed";
        case State::undetermined: return name + " not determined" + (reason.empty() ? "" : ": " + reason);
    }
    return {};
}

Estimate within_bounds(Estimate estimate, double least, double most) {
    constexpr double widest_interval = 0.95;  // as shares of the span
    constexpr double at_bound = 1e-6;
    const double span = most - least;
    if (least == most) {
        estimate.state = Estimate::State::fixed;
    } else if (estimate.upper - estimate.lower >= widest_interval * span) {
        estimate.state = Estimate::State::undetermined;
    } else if (estimate.value <= least + at_bound * span) {
        estimate.state = Estimate::State::at_lower_bound;
    } else if (estimate.value >= most - at_bound * span) {
        estimate.state = Estimate::State::at_upper_bound;
    }
    return estimate;
}

const ModelInfo& model_named(const Models& models, std::string_view name) {
    return models.at(std::ranges::find(models, name, &ModelInfo::name) - models.begin());
}

std::string ModelInfo::why_it_cannot_play() const {
    return fmt::format("{} cannot play this task: it reads data.{}, which a simulated trial does not have", name,
                       columns.at(0));
}

std::string ModelInfo::version() const {
    return std::string(fitting_version()) + (text.empty() ? "" : '.' + fingerprint(text));
}

double Fit::finding(std::string_view parameter) const {
    const Estimate* estimate = find_estimate(estimates, parameter);
    return estimate != nullptr && estimate->determined() ? estimate->value : missing;
}

std::string Fit::note() const {
    if (outcome != Outcome::fitted) return (outcome == Outcome::failed ? "failed: " : "not applicable: ") + reason;
    const auto shares_reason = [&](const Estimate& each) {
        return !each.reason.empty() && each.reason == estimates[0].reason;
    };
    if (estimates.size() > 1 && std::ranges::all_of(estimates, shares_reason))
        return "parameters not determined: " + estimates[0].reason;
    Names remarks;
    for (const Estimate& estimate : estimates) {
        if (estimate.state != Estimate::State::interior) remarks.push_back(estimate.remark());
    }
    return join(remarks, "; ");
}

const Fit* find_fit(std::span<const Fit> fits, std::string_view model) {
    const auto found = std::ranges::find(fits, model, &Fit::model);
    return found == fits.end() || !found->fitted() ? nullptr : &*found;
}

Names best_models(std::span<const Fit> fits) {
    std::vector<std::pair<double, std::string>> ranked;
    for (const Fit& fit : fits) {
        if (!std::isnan(fit.log_likelihood)) ranked.emplace_back(fit.aic(), fit.model);
    }
    std::ranges::sort(ranked);
    Names best;
    // A nested model with its extra parameter at 0 is exactly 2 behind, which rounding must not turn into a tie.
    for (const auto& [aic, model] : ranked) {
        if (aic - ranked[0].first < tie_aic - 1e-3) best.push_back(model);
    }
    return best;
}

NestedTest nested_test(const Fit& simple, const Fit& full) {
    const double gain = full.log_likelihood - simple.log_likelihood;
    if (gain < 1e-4) return {0, 1, 1};
    const double p = chi_squared_tail(2 * gain, 1);
    return {2 * gain, p, p / 2};
}

}  // namespace stakes
