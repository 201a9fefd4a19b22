#include <algorithm>
#include <deque>
#include <map>

#include "experiments/bandit/analysis/analysis.hpp"
#include "experiments/bandit/analysis/pooled_model.hpp"
#include "experiments/bandit/fitting/fitter.hpp"
#include "experiments/bandit/fitting/models.hpp"

namespace stakes::bandit {
namespace {

constexpr std::size_t most_quick_trials = 30'000;

void sample(PooledModel& pooled, const Dataset& data, const inference::SamplingOptions& options, const Work& work) {
    const ModelInfo& model = *pooled.model;
    std::deque<formula::Series> series;
    std::vector<inference::Member> members;
    std::map<std::string_view, int> individuals;
    std::map<int, int> conditions;  // in the study's order, not that of arrival
    for (const Person& person : data.people) {
        Choices choices = choices_of(data, person, model.formulas.get());
        if (auto refusal = obstructed(data, person, choices, model)) {
            pooled.left_out.emplace_back(&person, std::move(*refusal));
            continue;
        }
        const auto [individual, fresh] = individuals.emplace(person.participant, individuals.size());
        if (fresh) pooled.individuals.push_back(person.participant);
        pooled.people.push_back(&person);
        const int condition = conditions.try_emplace(pooled.shares_means ? 0 : person.condition).first->first;
        members.push_back(
            {{&series.emplace_back(std::move(choices.series)), allowed_shares(*model.formulas, choices.settings)},
             individual->second,
             condition});
    }
    for (auto& [condition, place] : conditions) {
        place = static_cast<int>(pooled.conditions.size());
        pooled.conditions.push_back(data.condition_label(condition));
    }
    for (inference::Member& member : members)
        pooled.condition_of.push_back(member.condition = conditions[member.condition]);
    if (individuals.size() > 1) pooled.posterior = inference::sample_posterior(*model.formulas, members, options, work);
}

}  // namespace

Pooled pooled(const Dataset& data, const Models& models, const PoolOptions& options, const Work& work) {
    if (data.individuals() < 2) return {{{"Pooling needs at least two participants."}}};
    if (options.only_if_quick && data.trials.rows() > most_quick_trials)
        return {{{},
                 {{"Pooled estimates",
                   {fmt::format("Pooling more than {} trials takes a minute or more, so it waits until it is asked "
                                "for. Use stakes fit --pooled, or name up to four models with stakes report --model.",
                                most_quick_trials)}}}}};
    std::vector<PooledModel> all;
    for (const ModelInfo& model : models) all.push_back({&model});
    const auto is_choice_rule = [](const ModelInfo& model) {
        return model.built_in && (model.name == "softmax" || model.name == "matching");
    };
    const auto is_elsewhere = [&](const Person& person) { return person.condition != data.people[0].condition; };
    const bool tests_rules =
        std::ranges::count_if(models, is_choice_rule) == 2 && std::ranges::any_of(data.people, is_elsewhere);
    if (tests_rules) all.insert(all.end(), {{&learning_model("softmax"), true}, {&learning_model("matching"), true}});

    inference::SamplingOptions sampling{static_cast<std::uint64_t>(options.seed), models.size() > 1};
    if (options.in_passing) sampling.most_iterations /= 4;
    // The threads share out either the people of each model, or the models.
    const bool by_people = all.size() == 1 || inference::is_large(data.trials.rows());
    parallel_for({by_people ? 1 : work.threads, nullptr, work.cancel}, "", all.size(), [&](std::size_t at) {
        sample(all[at], data, sampling, {by_people ? work.threads : 1, work.report, work.cancel});
    });
    const std::span<const PooledModel> own(all.data(), models.size());
    Pooled made{pooled_estimates(data, own, options.in_passing)};
    compare_pooled(data, own, made.findings);
    if (const std::string verdict = tests_rules ? compare_choice_rules(all[own.size()], all.back()) : "";
        !verdict.empty())
        made.findings.headlines.push_back(verdict);
    for (const PooledModel& each : own) {
        if (options.with_draws && each.posterior && !each.posterior->draws.empty())
            made.draws.push_back(pooled_draws(each));
    }
    return made;
}

}  // namespace stakes::bandit
