#include "engine/model/fit.hpp"

#include <fmt/core.h>

#include <algorithm>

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

double Fit::finding(std::string_view parameter) const {
    return index_of(undetermined, parameter) < 0 ? value_of(estimates, parameter) : missing;
}

void Fit::remark(const std::string& text) { note += note.empty() ? text : "; " + text; }

void Fit::give_up_on(const std::string& parameter, std::string_view why) {
    if (index_of(undetermined, parameter) >= 0) return;
    undetermined.push_back(parameter);
    remark(fmt::format("{} not determined{}{}", parameter, why.empty() ? "" : ": ", why));
}

void Fit::add(const Estimate& estimate, double least, double most) {
    estimates.push_back(estimate);
    if (least == most) return remark(estimate.name + " fixed");
    const double span = most - least;
    if (estimate.upper - estimate.lower >= 0.95 * span) give_up_on(estimate.name);
    if (index_of(undetermined, estimate.name) >= 0) return;
    if (estimate.value <= least + 1e-6 * span) remark(estimate.name + " at its lower bound");
    if (estimate.value >= most - 1e-6 * span) remark(estimate.name + " at its upper bound");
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
