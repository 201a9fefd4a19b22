#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/analysis/fit_table.hpp"
#include "experiments/bandit/analysis/analysis.hpp"
#include "experiments/bandit/fitting/shared_fit.hpp"

namespace stakes::bandit {

Findings choice_rules(const Dataset& data, const Fits& fits, const Work& work) {
    const Names models = fitted_models(fits);
    std::vector<Choices> people;
    std::set<int> conditions;
    for (std::size_t index = 0; index < fits.size(); ++index) {
        if (find_fit(fits[index], "softmax") == nullptr) continue;
        people.push_back(choices_of(data, data.people[index]));
        conditions.insert(data.people[index].condition);
    }
    if (conditions.size() < 2 || index_of(models, "matching") < 0) return {};

    struct Start {
        std::string name;
        std::string rule;
        double value;
    };
    const FitSettings own = people[0].settings;
    std::vector<Start> starts{{"the midpoint", "midpoint", 0},
                              {"the first card", "first-card", 0},
                              {"1 point", "value", 1},
                              {"0 points", "value", 0}};
    const auto is_own = [&](const Start& start) { return start.rule == own.start && start.value == own.start_value; };
    if (std::ranges::stable_partition(starts, is_own).size() == starts.size())
        starts.insert(starts.begin(), {plain(own.start_value) + " points", "value", own.start_value});

    Table table({"start", "softmax_alpha", "softmax_gamma", "softmax_log_likelihood", "matching_alpha",
                 "matching_gamma", "matching_log_likelihood", "aic_gap", "better"});
    Names verdicts;
    Sample gaps;
    for (const Start& start : starts) {
        for (Choices& person : people) {
            person.settings.start = start.rule;
            person.settings.start_value = start.value;
        }
        const std::vector<Fit> rules{fit_shared(learning_model("softmax"), people, work),
                                     fit_shared(learning_model("matching"), people, work)};
        const Names best = best_models(rules);
        verdicts.push_back(!rules[1].fitted() ? "" : best.size() == 1 ? best[0] : "tie");
        gaps.push_back(std::abs(rules[0].aic() - rules[1].aic()));
        Row row{start.name};
        for (const Fit& rule : rules)
            row.insert(row.end(),
                       {value_of(rule.estimates, "alpha"), value_of(rule.estimates, "gamma"), rule.log_likelihood});
        row.insert(row.end(), {gaps.back(), verdicts.back().empty() ? "matching does not apply" : verdicts.back()});
        table.add(row);
    }
    if (verdicts[0].empty()) return {};
    Names changes;
    for (std::size_t at = 1; at < starts.size(); ++at) {
        if (!verdicts[at].empty() && verdicts[at] != verdicts[0])
            changes.push_back(
                fmt::format("from {} it is {}", starts[at].name, verdicts[at] == "tie" ? "a tie" : verdicts[at]));
    }
    return {{fmt::format(
                "With one set of parameters for all conditions and values that start at {}, {}. {}", starts[0].name,
                verdicts[0] == "tie"
                    ? "softmax and matching tie"
                    : fmt::format("{} fits better than the other choice rule by {:.0f} AIC", verdicts[0], gaps[0]),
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
