#include "experiments/sell_wait/fitting/fitter.hpp"

#include "experiments/sell_wait/fitting/maximum.hpp"

namespace stakes::sell_wait {
namespace {

struct Tools {
    const Family* planners = nullptr;
    const Family* accumulators = nullptr;
    std::optional<QuantileFitter> quantiles;
};

bool is_by_quantiles(const std::string& model) { return model == "risk-sensitive" || model == "risk-neutral"; }

std::vector<Fit> fit_person(const Sales& sales, const Tools& tools, const Names& models) {
    std::vector<Fit> fits;
    std::optional<PlannerFits> planner;
    for (const std::string& model : models) {
        if (sales.trials.empty()) {
            fits.push_back(not_applicable(model, "no trial has a sale"));
        } else if (is_by_quantiles(model)) {
            fits.push_back(tools.quantiles->fit(sales, model == "risk-neutral"));
        } else if (model == "leaky-threshold") {
            fits.push_back(fit_accumulator(*tools.accumulators, sales));
        } else {
            if (!planner) planner = fit_planner(*tools.planners, sales);
            fits.push_back(model == planner->free.model ? planner->free : planner->neutral);
        }
    }
    return fits;
}

}  // namespace

std::vector<ModelInfo> agent_models() {
    const auto with_sigmas = [](Names before, const Names& after) {
        const Layout widest{.levels = most_levels};
        for (int level = 0; level < widest.levels; ++level) before.push_back(widest.sigma_name(level));
        before.insert(before.end(), after.begin(), after.end());
        return before;
    };
    const Names motor{"delay", "lapse"};
    return {
        {"risk-likelihood", "The risk-sensitive planner with a motor delay and lapses, by the likelihood of each sale",
         with_sigmas({"lambda"}, motor)},
        {"neutral-likelihood", "The same at lambda = 0", with_sigmas({}, motor)},
        {"leaky-threshold", "No planning: sell when leakily summed evidence passes a threshold",
         with_sigmas({"threshold", "leak"}, motor)},
        {"risk-sensitive", "The paper's planner, by quantiles", with_sigmas({"lambda"}, {})},
        {"risk-neutral", "The same at lambda = 0", with_sigmas({}, {})}};
}

const Family& family_for(AgentLibrary& library, const std::string& model, const Layout& layout, const Work& work) {
    return model == "leaky-threshold" ? library.accumulators(layout.market, work)
                                      : library.planners(layout.market, layout.agent_costs(), work);
}

Fits fit_people(AgentLibrary& library, const Dataset& data, const Names& models, const Work& work) {
    std::map<Layout, Tools> tools;
    for (const Person& person : data.people) {
        const Layout layout = sales_of(data, person).layout;
        if (tools.contains(layout)) continue;
        Tools& own = tools[layout];
        for (const std::string& model : models) {
            (model == "leaky-threshold" ? own.accumulators : own.planners) = &family_for(library, model, layout, work);
            if (is_by_quantiles(model) && !own.quantiles) own.quantiles.emplace(*own.planners, layout, work);
        }
    }
    Fits fits(data.people.size());
    parallel_for(work, "Fitting agents", fits.size(), [&](std::size_t person) {
        const Sales sales = sales_of(data, data.people[person]);
        fits[person] = fit_person(sales, tools.at(sales.layout), models);
    });
    return fits;
}

}  // namespace stakes::sell_wait
