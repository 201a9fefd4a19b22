#include <algorithm>
#include <map>
#include <set>

#include "engine/model/model_selection.hpp"
#include "experiments/bandit/analysis/pooled_model.hpp"

namespace stakes::bandit {
namespace {

// A row for each individual whom none of the models leaves out on any visit, with a prediction from each.
std::vector<Sample> common_predictions(std::span<const PooledModel* const> models) {
    std::map<std::string, Sample> found;
    for (const PooledModel* pooled : models) {
        for (std::size_t at = 0; at < pooled->individuals.size(); ++at)
            found[pooled->individuals[at]].push_back(pooled->posterior->predictions[at]);
    }
    for (const PooledModel* pooled : models) {
        for (const auto& [person, fit] : pooled->left_out) found.erase(person->participant);
    }
    std::vector<Sample> rows;
    for (auto& [individual, row] : found) rows.push_back(std::move(row));
    return rows;
}

}  // namespace

void compare_pooled(const Dataset& data, std::span<const PooledModel> models, Findings& findings) {
    // A model that leaves out many would take them out of every other's score too.
    const auto is_comparable = [&](const PooledModel& pooled) {
        return pooled.converged() && 5 * pooled.left_out.size() <= data.people.size();
    };
    std::vector<const PooledModel*> compared;
    Names names;
    for (const PooledModel& pooled : models) {
        if (is_comparable(pooled)) names.push_back(compared.emplace_back(&pooled)->model->name);
    }
    const std::vector<Sample> predictions = compared.size() > 1 ? common_predictions(compared) : std::vector<Sample>();
    if (predictions.size() < 2) return;
    const std::vector<std::size_t> order = by_prediction(predictions);
    const ModelSelection chosen = select_models(predictions);
    Table table({"model", "elpd", "elpd_se", "behind_best", "behind_best_se", "frequency", "exceedance",
                 "protected_exceedance"});
    const auto rounded = [](double chance) { return std::round(chance * 1e4) / 1e4; };
    for (std::size_t at = 0; at < names.size(); ++at) {
        const Lead own = lead_of(predictions, at);
        const Lead behind = lead_of(predictions, order[0], at);
        table.add({names[at], own.total, own.error, behind.total, behind.error, chosen.frequency[at],
                   rounded(chosen.exceedance[at]), rounded(chosen.protected_exceedance[at])});
    }
    findings.sections[0].tables.push_back(
        {"pooled_models",
         fmt::format(
             "The models compared on {}. The elpd sums the log probability of each one's choices given everyone "
             "else's, and has its standard error beside it. Random-effects model selection uses the same "
             "probabilities; the probability that all models are equally frequent is {:.3f}.",
             counted(predictions.size(), "participant"), chosen.omnibus_risk),
         std::move(table)});
    const Lead lead = lead_of(predictions, order[0], order[1]);
    const bool clear = std::ranges::all_of(std::span(order).subspan(1), [&](std::size_t other) {
        return lead_of(predictions, order[0], other).is_clear();
    });
    findings.headlines.push_back(fmt::format(
        "Of the {} models compared, {} predicts a new participant best{}: its elpd is {:.1f} above that of {} (SE "
        "{:.1f}).",
        names.size(), names[order[0]], clear ? "" : ", but not clearly", lead.total, names[order[1]], lead.error));
    const auto best = std::ranges::max_element(chosen.protected_exceedance) - chosen.protected_exceedance.begin();
    findings.headlines.push_back(fmt::format(
        "In random-effects model selection, {} {} (an estimated {} of people), with a protected exceedance probability "
        "of {:.2f}.",
        names[best], chosen.protected_exceedance[best] < 0.95 ? "leads, but not clearly" : "is the most frequent model",
        percent(chosen.frequency[best]), chosen.protected_exceedance[best]));
}

std::string compare_choice_rules(const PooledModel& softmax, const PooledModel& matching) {
    if (!softmax.converged() || !matching.converged() || softmax.people != matching.people) return {};
    const std::vector<Sample> predictions = common_predictions(std::array{&softmax, &matching});
    if (predictions.size() < 2) return {};
    const std::vector<std::size_t> order = by_prediction(predictions);
    const Lead lead = lead_of(predictions, order[0], order[1]);
    return fmt::format(
        "With one distribution of parameters shared by all conditions, {} {} the other choice rule by an elpd of "
        "{:.1f} (SE {:.1f}).",
        order[0] == 0 ? "softmax" : "matching", lead.is_clear() ? "leads" : "barely leads", lead.total, lead.error);
}

}  // namespace stakes::bandit
