#include "engine/inference/maximum.hpp"

#include "engine/core/random.hpp"
#include "engine/inference/intervals.hpp"
#include "engine/inference/search.hpp"

namespace stakes::inference {
namespace {

using formula::Obstacle;

// Most that are unmet are so from the first trial, which saves the search. The final trace finds any other.
std::optional<Obstacle> need_unmet_at_once(const formula::Model& model, const formula::Series& series) {
    if (model.needs.empty()) return {};
    formula::Tracer tracer(model, series.situations, Sample(model.parameters.size()));
    for (std::size_t at = 0; at < series.events.size(); ++at) {
        const auto trial = tracer.step(series.events[at].situation, &series.numbers[series.events[at].first_number]);
        if (!trial.situation->scored) continue;
        const auto obstacle = obstacle_in(trial, at);
        return obstacle && obstacle->kind == Obstacle::Kind::unmet_need ? obstacle : std::nullopt;
    }
    return {};
}

std::optional<Obstacle> lack_of_bounds(const Landscape& landscape) {
    if (landscape.unbounded() < 0) return {};
    return Obstacle{Obstacle::Kind::no_bounds, 0, static_cast<std::size_t>(landscape.unbounded())};
}

}  // namespace

Maximum maximise(const formula::Model& model, const Subject& subject, bool with_intervals) {
    if (const auto need = need_unmet_at_once(model, *subject.series)) return {{missing, need}};
    Landscape landscape(model, subject);
    if (const auto lack = lack_of_bounds(landscape)) return {{missing, lack}};
    find_peak(landscape);
    const Visited& visited = landscape.visited();
    const bool defined = std::isfinite(visited.height(visited.highest()));
    const std::vector<Limits> intervals =
        with_intervals && defined ? find_intervals(landscape) : std::vector(landscape.size(), Limits{missing, missing});
    const std::span<const double> values = visited.values(visited.highest());
    Maximum found{trace(model, *subject.series, values)};
    for (std::size_t at = 0; at < values.size(); ++at) {
        const auto [least, most] = landscape.range(at);
        Estimate& estimate = found.estimates.emplace_back(within_bounds(
            {model.parameters[at].name, values[at], intervals[at].least, intervals[at].most}, least, most));
        found.free_parameters += landscape.is_free(at) ? 1 : 0;
        // A bound that another parameter sets lies inside the whole range.
        const double position = visited.position(visited.highest())[at];
        if (estimate.state == Estimate::State::interior && (position == 0 || position == 1))
            estimate.state = position == 0 ? Estimate::State::at_lower_bound : Estimate::State::at_upper_bound;
    }
    return found;
}

std::optional<Obstacle> first_obstacle(const formula::Model& model, const Subject& subject) {
    if (const auto need = need_unmet_at_once(model, *subject.series)) return need;
    if (const auto lack = lack_of_bounds(Landscape(model, subject))) return lack;
    Random random(0, "obstacles");
    std::vector<Batch> shares;
    for (const Limits& allowed : subject.allowed) {
        for (double& share : shares.emplace_back().each)
            share = std::lerp(allowed.least, allowed.most, std::pow(random.uniform(), 2));
    }
    Evaluation placed;
    Likelihood(model, *subject.series, ~formula::ParameterSet()).place(shares, placed);
    std::optional<Obstacle> obstacle;
    Sample values(shares.size());
    for (std::size_t lane = 0; lane < Batch::count; ++lane) {
        for (std::size_t at = 0; at < values.size(); ++at) values[at] = placed.value(at)[lane];
        obstacle = trace(model, *subject.series, values).obstacle;
        if (!obstacle || obstacle->kind == Obstacle::Kind::unmet_need ||
            obstacle->kind == Obstacle::Kind::not_probabilities)
            break;
    }
    return obstacle;
}

}  // namespace stakes::inference
