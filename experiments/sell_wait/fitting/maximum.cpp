#include "experiments/sell_wait/fitting/maximum.hpp"

#include <algorithm>

namespace stakes::sell_wait {
namespace {

constexpr std::size_t fewest_trials = 40;
constexpr double widest_finding = 0.6;  // an interval over more of lambda's range says nothing

struct Start {
    double height = -infinity;
    Sample at;
};

class Search {
public:
    Search(const Family& family, const Sales& sales) : family_(&family), sales_(&sales), likelihood_(family, sales) {
        scoring.score = [this](const Sample& at) { return likelihood_.score(at); };
        for (const ParameterGrid& grid : family.shape) scoring.most.push_back(grid.nodes - 1);
        scoring.most.insert(scoring.most.end(), sales.layout.levels, family.sigma.nodes - 1);
        scoring.most.insert(scoring.most.end(), {most_delay, most_lapse});
        scoring.least.resize(scoring.most.size());
        scoring.least.back() = least_lapse;
        for (int delay = 0; delay <= most_delay; delay += 4) delays_.emplace_back(delay);
    }
    Search(const Search&) = delete;
    Search& operator=(const Search&) = delete;

    Scoring scoring;

    // The best sigmas and delay on a coarse grid, for one shape.
    Start survey(int shape_index) {
        constexpr double lapse = 0.04;
        const int nodes = family_->shape[0].nodes;
        const auto [second, first] = std::div(shape_index, nodes);
        Sample shape{static_cast<double>(first), static_cast<double>(second)};
        shape.resize(family_->shape.size());
        std::vector<Start> by_delay(delays_.size(), {0, shape});
        for (int level = 0; level < sales_->layout.levels; ++level) {
            std::vector<std::pair<double, int>> best(delays_.size(), {-infinity, 0});
            for (int node = 0; node < family_->sigma.nodes; node += 3) {
                const Sample heights = likelihood_.survey(level, shape_index, node, delays_, lapse);
                for (std::size_t delay = 0; delay < best.size(); ++delay)
                    best[delay] = std::max(best[delay], {heights[delay], node});
            }
            for (std::size_t delay = 0; delay < best.size(); ++delay) {
                by_delay[delay].height += best[delay].first;
                by_delay[delay].at.push_back(best[delay].second);
            }
        }
        const auto best = std::ranges::max_element(by_delay, {}, &Start::height);
        best->at.insert(best->at.end(), {4.0 * static_cast<double>(best - by_delay.begin()), lapse});
        return *best;
    }

    // Adds every parameter from `from` on, with its profile interval.
    void estimate(Fit& fit, const Optimum& best, std::size_t from) const {
        const std::size_t shapes = family_->shape.size();
        for (std::size_t index = from; index < best.at.size(); ++index) {
            const auto level = static_cast<int>(index - shapes);
            const bool is_sigma = index >= shapes && level < sales_->layout.levels;
            if (is_sigma && !sales_->has_level(level)) continue;
            const ParameterGrid* grid = index < shapes ? &family_->shape[index] : is_sigma ? &family_->sigma : nullptr;
            const auto value = [&](double position) { return grid == nullptr ? position : grid->value(position); };
            const std::string name = is_sigma                     ? sales_->layout.sigma_name(level)
                                     : grid != nullptr            ? grid->name
                                     : index + 1 < best.at.size() ? "delay"
                                                                  : "lapse";
            const Estimate found{name, value(best.at[index]), value(end(best, best, index, -1)),
                                 value(end(best, best, index, 1))};
            fit.estimates.push_back(within_bounds(found, value(scoring.least[index]), value(scoring.most[index])));
        }
        fit.trials = static_cast<int>(sales_->trials.size());
        fit.free_parameters = static_cast<int>(fit.estimates.size());
        fit.log_likelihood = best.score.log_likelihood;
    }

    double end(const Optimum& best, const Optimum& inside, std::size_t index, int direction) const {
        const double peak = best.score.log_likelihood;
        return scoring.profile_end(inside, static_cast<int>(index), direction, peak, peak - interval_drop);
    }

private:
    const Family* family_;
    const Sales* sales_;
    SaleLikelihood likelihood_;
    std::vector<Delays> delays_;
};

double height(const Optimum& optimum) { return optimum.score.log_likelihood; }

// The profile over every other solved lambda. Each is climbed from its own survey, or from its neighbour's top if
// higher.
std::vector<Optimum> scan_lambda(Search& search, int nodes) {
    std::vector<Optimum> scan;
    for (int node = 0; node < nodes; node += 2) scan.push_back(search.scoring.climb(search.survey(node).at, 0, 0.02));
    const auto borrow = [&](Optimum& to, const Optimum& from) {
        Sample at = from.at;
        at[0] = to.at[0];
        if (search.scoring.score(at).log_likelihood > height(to) - 1)
            to = std::ranges::max(to, search.scoring.climb(at, 0, 0.02), {}, height);
    };
    for (std::size_t at = 1; at < scan.size(); ++at) borrow(scan[at], scan[at - 1]);
    for (std::size_t at = scan.size() - 1; at-- > 0;) borrow(scan[at], scan[at + 1]);
    return scan;
}

bool everyone_sells_at_once(const Family& planners, const Sales& sales, const Sample& at) {
    std::array<float, 1> unsold{};
    return std::ranges::all_of(sales.trials, [&](const Sale& sale) {
        for (int node = 0; node < planners.shapes(); ++node) {
            const auto sigma = static_cast<int>(std::lround(at[1 + sale.cell.level]));
            planners.table.unsold(planners.agent(node, sigma, sales.layout.model_costs[sale.cell.cost]),
                                  sale.cell.good_first, sale.switch_frame, 2, unsold);
            if (unsold[0] > 0.02) return false;
        }
        return true;
    });
}

}  // namespace

PlannerFits fit_planner(const Family& planners, const Sales& sales) {
    Search search(planners, sales);
    const ParameterGrid& grid = planners.shape[0];
    std::vector<Optimum> profile = scan_lambda(search, grid.nodes);
    const Optimum neutral = search.scoring.climb(profile[profile.size() / 2].at, 0);
    const std::size_t scanned = profile.size();
    const double surveyed = height(std::ranges::max(profile, {}, height));
    for (std::size_t at = 0; at < scanned; ++at) {
        const double here = height(profile[at]);
        const bool peak =
            (at == 0 || here >= height(profile[at - 1])) && (at + 1 == scanned || here > height(profile[at + 1]));
        if (peak && here > surveyed - 10) profile.push_back(search.scoring.climb(profile[at].at));
    }
    profile.push_back(neutral);
    std::ranges::stable_sort(profile, {}, [](const Optimum& each) { return each.at[0]; });
    const Optimum& best = *std::ranges::max_element(profile, {}, height);
    const auto plausible = [&](const Optimum& each) { return height(each) >= height(best) - interval_drop; };
    const auto lowest = std::ranges::find_if(profile, plausible);
    const auto highest = std::find_if(profile.rbegin(), profile.rend(), plausible).base() - 1;
    Estimate lambda = within_bounds({"lambda", grid.value(best.at[0]), grid.value(search.end(best, *lowest, 0, -1)),
                                     grid.value(search.end(best, *highest, 0, 1))},
                                    grid.least, grid.most);

    PlannerFits fits{{.model = "risk-likelihood"}, {.model = "neutral-likelihood"}};
    Fit& fit = fits.free;
    if (sales.trials.size() < fewest_trials) lambda.mark_undetermined("too few trials");
    if (everyone_sells_at_once(planners, sales, best.at))
        lambda.mark_undetermined("every agent sells at once at this cost and sigma");
    if (std::ranges::all_of(sales.trials, [&](const Sale& sale) { return sale.frame == sales.layout.market.frames; }))
        lambda.mark_undetermined("never sold");
    // A dip that barely leaves the interval is only its ragged edge.
    if (std::any_of(lowest, highest,
                    [&](const Optimum& each) { return height(each) < height(best) - interval_drop - 0.5; }))
        lambda.mark_undetermined("the likelihood has two peaks");
    if (lambda.upper - lambda.lower > widest_finding * (grid.most - grid.least))
        lambda.mark_undetermined("its interval covers most of its range");
    fit.estimates.push_back(lambda);
    search.estimate(fit, best, 1);
    search.scoring.least[0] = search.scoring.most[0] = neutral.at[0];
    search.estimate(fits.neutral, neutral, 1);
    return fits;
}

Fit fit_accumulator(const Family& accumulators, const Sales& sales) {
    Search search(accumulators, sales);
    const int thresholds = accumulators.shape[0].nodes;
    std::vector<Start> starts;
    for (const int leak : {1, 4}) {
        std::vector<Start> row;
        for (int threshold = 1; threshold < thresholds; threshold += 3)
            row.push_back(search.survey(leak * thresholds + threshold));
        starts.push_back(std::ranges::max(row, {}, &Start::height));
    }
    Fit fit{.model = "leaky-threshold"};
    search.estimate(fit,
                    std::ranges::max(search.scoring.climb(starts[0].at, -1, 0.005),
                                     search.scoring.climb(starts[1].at, -1, 0.005), {}, height),
                    0);
    return fit;
}

}  // namespace stakes::sell_wait
