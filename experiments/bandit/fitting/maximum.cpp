#include "experiments/bandit/fitting/maximum.hpp"

#include <algorithm>

#include "experiments/bandit/fitting/likelihood.hpp"
#include "experiments/bandit/fitting/trajectory.hpp"

namespace stakes::bandit {
namespace {

// Single precision stops a hair short of a bound.
double snapped(double gamma, const Space& space) {
    if (gamma >= space.gamma_most() * (1 - 1e-6)) return space.gamma_most();
    return gamma <= space.gamma_least() * (1 + 1e-6) + 1e-20 ? space.gamma_least() : gamma;
}

// Choices that a model all but dictates make its surface jagged, with peaks too narrow for the usual survey.
LatticeSearch search_for_peak(Likelihood& likelihood, int trials) {
    constexpr double jagged_above = -0.2;  // log likelihood per trial
    const Measure measure = [&](std::span<Probe> probes) { likelihood.profile(probes); };
    const std::vector<int> points = likelihood.space().survey_points();
    LatticeSearch usual(points, measure);
    const double height = usual.peak().height;
    if (points.empty() || height < jagged_above * trials) return usual;
    LatticeSearch finer = usual.refined(2.5);
    return std::move(finer.peak().height >= height - 1e-4 ? finer : usual);
}

double gamma_end(Likelihood& likelihood, const LatticeSearch& search, int direction, double floor) {
    const Space& space = likelihood.space();
    const double bound = direction < 0 ? space.gamma_least() : space.gamma_most();
    // A parabola at each surveyed point says where to start looking.
    std::vector<Probe> starts{search.peak()};
    std::ranges::copy_if(search.survey(), std::back_inserter(starts),
                         [&](const Probe& probe) { return probe.height >= floor; });
    for (Probe& probe : starts) {
        if (snapped(probe.inner, space) == bound) return bound;
        probe.height =
            direction * probe.inner + std::sqrt(2 * (probe.height - floor) / (std::abs(probe.curvature) + 1e-30));
    }
    const auto kept = std::min<std::ptrdiff_t>(std::ssize(starts), Lanes::count);
    std::partial_sort(starts.begin() + 1, starts.begin() + kept, starts.end(),
                      [](const Probe& a, const Probe& b) { return a.height > b.height; });
    starts.resize(kept);
    const Measure measure = [&](std::span<Probe> probes) { likelihood.furthest_gamma(probes, direction, floor); };
    measure(starts);
    const Probe end = search.climb(measure, std::ranges::max(starts, {}, &Probe::height), 0.01,
                                   direction * std::log(bound + 1e-30) - 1e-6);
    return snapped(std::exp(direction * end.height), space);
}

}  // namespace

Fit fit_model(const LearningModel& model, const Choices& choices) {
    Fit fit{.model = model.name, .trials = static_cast<int>(choices.draws.size())};
    if (const auto obstacle = Space(model, choices).obstacle())
        return not_applicable(model.name, *obstacle, fit.trials);
    Likelihood likelihood(model, choices);
    const Space& space = likelihood.space();
    const LatticeSearch search = search_for_peak(likelihood, fit.trials);
    const Probe& peak = search.peak();
    const double floor = peak.height - interval_drop;
    const double gamma = snapped(peak.inner, space);
    const Values values = space.values(peak.at);
    fit.log_likelihood = trace_model(model, choices, values, gamma);
    const bool one_deck = choices.always_one_deck();

    const auto add = [&](Estimate estimate, double least, double most) -> Estimate& {
        estimate.lower = std::min(estimate.value, estimate.lower);
        estimate.upper = std::max(estimate.value, estimate.upper);
        Estimate& added = fit.estimates.emplace_back(within_bounds(std::move(estimate), least, most));
        if (one_deck) added.mark_undetermined("always chose the same deck");
        fit.free_parameters += least < most ? 1 : 0;
        return added;
    };
    for (std::size_t index = 0; index < model.parameters.size(); ++index) {
        const Parameter& parameter = model.parameters[index];
        const double lower =
            -search.furthest([&](const UnitPoint& at) { return -space.value(at, index); }, -space.least(index), floor);
        const double upper =
            search.furthest([&](const UnitPoint& at) { return space.value(at, index); }, space.most(index), floor);
        Estimate& added = add({parameter.name, values[index], lower, upper}, space.least(index), space.most(index));
        const bool at_moving_bound = parameter.kind == Parameter::Kind::share && peak.at[index] > 1 - 1e-9 &&
                                     values[index] < space.most(index) * (1 - 1e-6);
        if (at_moving_bound && added.determined() && added.value > 0) added.state = Estimate::State::at_upper_bound;
    }
    if (model.has_gamma()) {
        const double unit = space.gamma_per_point();
        add({"gamma", gamma * unit, gamma_end(likelihood, search, -1, floor) * unit,
             gamma_end(likelihood, search, 1, floor) * unit},
            space.gamma_least() * unit, space.gamma_most() * unit);
        if (fit.estimates.size() > 2)
            std::rotate(fit.estimates.begin() + 1, fit.estimates.end() - 1, fit.estimates.end());
    }
    return fit;
}

}  // namespace stakes::bandit
