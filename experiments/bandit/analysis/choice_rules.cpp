#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/analysis/fit_table.hpp"
#include "experiments/bandit/analysis/analysis.hpp"
#include "experiments/bandit/fitting/fitter.hpp"

namespace stakes::bandit {

namespace {

enum class Better { softmax, matching, tie, softmax_alone };

constexpr auto spellings(Better /*better*/) {
    return std::array{"softmax", "matching", "tie", "matching does not apply"};
}

Better better_of(const Fit& softmax, const Fit& matching) {
    if (!matching.fitted()) return Better::softmax_alone;
    if (best_models(std::array{softmax, matching}).size() != 1) return Better::tie;
    return softmax.aic() < matching.aic() ? Better::softmax : Better::matching;
}

}  // namespace

Findings choice_rules(const Dataset& data, const Fits& fits, const Work& work) {
    const Names models = fitted_models(fits);
    std::vector<const Person*> people;
    std::set<int> conditions;
    for (std::size_t index = 0; index < fits.size(); ++index) {
        if (find_fit(fits[index], "softmax") == nullptr) continue;
        people.push_back(&data.people[index]);
        conditions.insert(data.people[index].condition);
    }
    if (conditions.size() < 2 || !has_slides_model(data, models, "softmax") ||
        !has_slides_model(data, models, "matching"))
        return {};

    struct Start {
        std::string name;
        std::string rule;
        double value;
    };
    const FitSettings own = design_of(*people[0]->design).fit;
    std::vector<Start> starts{{"the midpoint", "midpoint", 0},
                              {"the first card", "first-card", 0},
                              {"1 point", "value", 1},
                              {"0 points", "value", 0}};
    const auto is_own = [&](const Start& start) { return start.rule == own.start && start.value == own.start_value; };
    if (std::ranges::stable_partition(starts, is_own).size() == starts.size())
        starts.insert(starts.begin(), {plain(own.start_value) + " points", "value", own.start_value});

    Table table({"start", "softmax_alpha", "softmax_gamma", "softmax_log_likelihood", "matching_alpha",
                 "matching_gamma", "matching_log_likelihood", "aic_gap", "better"});
    std::vector<Better> verdicts;
    Sample gaps;
    std::vector<Fit> shared(2 * starts.size());
    parallel_for(work, "Fitting the choice rules to everyone", shared.size(), [&](std::size_t at) {
        shared[at] = fit_shared(data, people, data.model(at % 2 == 0 ? "softmax" : "matching"),
                                {starts[at / 2].rule, starts[at / 2].value});
    });
    for (const Start& start : starts) {
        const std::span<const Fit> rules(&shared[2 * verdicts.size()], 2);
        verdicts.push_back(better_of(rules[0], rules[1]));
        gaps.push_back(std::abs(rules[0].aic() - rules[1].aic()));
        Row row{start.name};
        for (const Fit& rule : rules)
            row.insert(row.end(),
                       {value_of(rule.estimates, "alpha"), value_of(rule.estimates, "gamma"), rule.log_likelihood});
        row.insert(row.end(), {gaps.back(), name_of(verdicts.back())});
        table.add(row);
    }
    if (verdicts[0] == Better::softmax_alone) return {};
    Names changes;
    for (std::size_t at = 1; at < starts.size(); ++at) {
        if (verdicts[at] != Better::softmax_alone && verdicts[at] != verdicts[0])
            changes.push_back(fmt::format("from {} it is {}", starts[at].name,
                                          verdicts[at] == Better::tie ? "a tie" : name_of(verdicts[at])));
    }
    return {{fmt::format(
                "With one set of parameters for all conditions and values that start at {}, {}. {}", starts[0].name,
                verdicts[0] == Better::tie ? "softmax and matching tie"
                                           : fmt::format("{} fits better than the other choice rule by {:.0f} AIC",
                                                         name_of(verdicts[0]), gaps[0]),
                changes.empty() ? "No other start value tried changes that."
                                : "The verdict depends on the start value: " + join(changes, "; ") + ".")},
            {{"Softmax against matching, across conditions",
              {"Fitted to one condition, either rule can absorb a shift or a scale in its gamma. With one alpha and "
               "one gamma for everyone, softmax must "
               "ignore a shift and matching must ignore a scale. This test treats all participants as alike; the "
               "pooled analysis lets them differ."},
              {},
              {{"choice_rules", "Both rules with one set of parameters, from each start value.", std::move(table)}}}}};
}

}  // namespace stakes::bandit
