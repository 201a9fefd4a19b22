#include "experiments/sell_wait/fitting/quantiles.hpp"

#include <algorithm>

namespace stakes::sell_wait {
namespace {

constexpr double lambda_step = 0.5;  // in nodes
constexpr double sigma_step = 1.0 / 3;
constexpr std::size_t fewest_in_a_cell = 10;

}  // namespace

Sample sale_quantiles(const Sales& sales) {
    Sample found;
    for (const Sample& frames : sales.frames_by_cell()) {
        for (const double share : quantile_shares) found.push_back(quantile(frames, share));
    }
    return found;
}

QuantileFitter::QuantileFitter(const Family& planners, const Layout& layout, const Work& work)
    : planners_(&planners),
      layout_(layout),
      lambdas_(2 * planners.shapes() - 1),
      sigmas_(3 * planners.sigma.nodes - 2) {
    solved_.resize(2 * planners.costs.size() * planners.shapes() * planners.sigma.nodes);
    parallel_for(work.unreported(), "", solved_.size(),
                 [&](std::size_t at) { solved_[at] = behaviour(planners.table, at / 2, at % 2 == 0); });
    for (int lambda = 0; lambda < lambdas_; ++lambda) {
        for (int sigma = 0; sigma < sigmas_; ++sigma) {
            for (int cell = 0; cell < layout.cells() / layout.levels; ++cell) {
                const Behaviour agent = blended(lambda * lambda_step, sigma * sigma_step, layout.cell(cell));
                for (const double share : quantile_shares) quantiles_.push_back(sale_quantile(agent.sold_by, share));
            }
        }
    }
}

Behaviour QuantileFitter::blended(double lambda_position, double sigma_position, const Cell& cell) const {
    Behaviour sum{Sample(layout_.market.frames)};
    for (const Family::Part& part : planners_->blend({&lambda_position, 1}, sigma_position)) {
        if (part.weight == 0) continue;
        const Behaviour& each =
            solved_[2 * planners_->agent(part.shape_index, part.sigma_node, layout_.model_costs[cell.cost]) +
                    (cell.good_first ? 0 : 1)];
        for (std::size_t at = 0; at < sum.sold_by.size(); ++at) sum.sold_by[at] += part.weight * each.sold_by[at];

        sum.sold_good += part.weight * each.sold_good;
    }
    return sum;
}

Behaviour QuantileFitter::behaviour_of(const Fit& fit, const Cell& cell) const {
    const double lambda = find_estimate(fit.estimates, "lambda") == nullptr ? 0 : value_of(fit.estimates, "lambda");
    return blended(planners_->shape[0].position(lambda),
                   planners_->sigma.position(value_of(fit.estimates, layout_.sigma_name(cell.level))), cell);
}

Fit QuantileFitter::fit(const Sales& sales, bool risk_neutral) const {
    Fit fit{.model = risk_neutral ? "risk-neutral" : "risk-sensitive", .trials = static_cast<int>(sales.trials.size())};
    const Sample own = sale_quantiles(sales);
    const std::size_t width = own.size() / layout_.levels;
    const int neutral = lambdas_ / 2;
    Sample distances(lambdas_, infinity);
    std::vector<std::vector<int>> best_sigmas(lambdas_);
    for (int lambda = risk_neutral ? neutral : 0; lambda <= (risk_neutral ? neutral : lambdas_ - 1); ++lambda) {
        distances[lambda] = 0;
        for (int level = 0; level < layout_.levels; ++level) {
            std::pair best{infinity, 0};
            for (int sigma = 0; sigma < sigmas_; ++sigma) {
                const double* agent = &quantiles_[(lambda * sigmas_ + sigma) * width];
                double squares = 0;
                for (std::size_t at = 0; at < width; ++at) {
                    const double gap = own[level * width + at] - agent[at];
                    squares += std::isnan(gap) ? 0 : gap * gap;
                }
                best = std::min(best, {squares, sigma});
            }
            distances[lambda] += std::sqrt(best.first);
            best_sigmas[lambda].push_back(best.second);
        }
    }
    // Among equals, the one nearest to neutral.
    int best = neutral;
    for (int lambda = 0; lambda < lambdas_; ++lambda) {
        if (std::pair(distances[lambda], std::abs(lambda - neutral)) <
            std::pair(distances[best], std::abs(best - neutral)))
            best = lambda;
    }
    fit.distance = distances[best];
    const ParameterGrid& grid = planners_->shape[0];
    if (!risk_neutral) {
        const double value = std::round(grid.value(best * lambda_step) * 1e12) / 1e12;
        Estimate& lambda = fit.estimates.emplace_back(within_bounds({"lambda", value}, grid.least, grid.most));
        if (std::ranges::count(distances, fit.distance) > lambdas_ / 4)
            lambda.mark_undetermined("many agents behave alike at this cost");
        const auto cells = sales.frames_by_cell();
        if (std::ranges::any_of(cells, [](const Sample& frames) { return frames.size() < fewest_in_a_cell; }))
            lambda.mark_undetermined("too few trials");
    }
    for (int level = 0; level < layout_.levels; ++level) {
        const ParameterGrid& sigma = planners_->sigma;
        if (!sales.has_level(level)) continue;
        const Estimate found{layout_.sigma_name(level), sigma.value(best_sigmas[best][level] * sigma_step)};
        fit.estimates.push_back(within_bounds(found, sigma.least, sigma.most));
    }
    fit.free_parameters = static_cast<int>(fit.estimates.size());
    return fit;
}

}  // namespace stakes::sell_wait
