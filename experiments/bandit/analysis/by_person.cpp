#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/analysis/comparison.hpp"
#include "engine/analysis/fit_table.hpp"
#include "engine/formula/model.hpp"
#include "experiments/bandit/analysis/analysis.hpp"

namespace stakes::bandit {
namespace {

// What a mean of the parameter cannot go beyond, as far as its bounds are plain numbers.
Limits limits_of(const formula::Parameter& parameter) {
    if (!(to_number(parameter.min.text).value_or(missing) >= 0)) return {};
    return to_number(parameter.max.text).value_or(missing) <= 1 || parameter.setting == "beta" ? share_limits
                                                                                               : not_negative;
}

double adjusted_gamma(const Dataset& data, const Fits& fits, std::size_t person, const std::string& model) {
    return finding(fits, person, model, "gamma") * design_of(*data.people[person].design).scale;
}

Section best_fitting(const Dataset& data, const Fits& fits, const Names& models, Names& headlines) {
    Section section{"Which model fits each participant best"};
    if (has_slides_model(data, models, "softmax") && has_slides_model(data, models, "matching")) {
        add_best_models(section, data, fits, {"softmax", "matching"}, "best_rule",
                        "The share of participants best fitted by each choice rule.");
        section.paragraphs.emplace_back(
            "One person's choices barely tell softmax from matching, so ties are common. The comparison across "
            "conditions is the stronger test.");
    }
    if (models != Names{"softmax", "matching"})
        add_best_models(section, data, fits, models, "best_model",
                        "The share of participants best fitted by each model.");
    Table table({"model", "people", "mean_log_likelihood", "summed_aic", "summed_bic", "best_alone", "best_or_tied"});
    std::vector<Names> winners;
    std::ranges::transform(fits, std::back_inserter(winners), [](const auto& person) { return best_models(person); });
    std::pair<double, std::string> leader{infinity, ""};
    for (const std::string& model : models) {
        Sample likelihoods;
        double aic = 0;
        double bic = 0;
        for (const auto& person : fits) {
            const Fit* fit = find_fit(person, model);
            if (fit == nullptr) continue;
            likelihoods.push_back(fit->log_likelihood);
            aic += fit->aic();
            bic += fit->bic();
        }
        table.add({model, likelihoods.size(), mean(likelihoods), aic, bic, std::ranges::count(winners, Names{model}),
                   std::ranges::count_if(winners, [&](const Names& best) { return index_of(best, model) >= 0; })});
        // Sums over different people cannot be compared.
        if (std::ssize(likelihoods) == std::ssize(winners) - std::ranges::count(winners, Names()))
            leader = std::min(leader, {aic, model});
    }
    section.tables.push_back({"models", "Each model over all participants.", std::move(table)});
    if (!leader.second.empty()) {
        const auto near_best =
            std::ranges::count_if(winners, [&](const Names& best) { return index_of(best, leader.second) >= 0; });
        headlines.push_back(
            fmt::format("Of the {} models fitted to each participant, {} has the lowest summed AIC. It is best or tied "
                        "for {} of {}.",
                        models.size(), leader.second, near_best, fits.size()));
    }
    return section;
}

Section parameters(const Dataset& data, const Fits& fits, const Names& models) {
    Section section{"Parameter estimates",
                    {"An estimate that a participant's choices do not determine is left out of means and tests; n "
                     "counts the rest. Those left out are mostly the weakest learners, so where n differs between "
                     "conditions, use pooled estimates (`stakes fit --pooled`), which keep everyone."}};
    const bool scaled =
        std::ranges::any_of(data.people, [](const Person& person) { return design_of(*person.design).scale != 1; });
    if (scaled)
        section.paragraphs.emplace_back("Adjusted gamma is per adjusted point, so it undoes a condition's scale.");
    Figure slides{
        "parameters",
        "Estimates of the slides' models. Each point is a participant; black marks the mean and its 95% interval.",
        {},
        {},
        3,
        0.9};
    Figure others{
        "other_parameters",
        "Estimates of the other models. Each point is a participant; black marks the mean and its 95% interval.",
        {},
        {},
        3,
        0.8};
    Comparison comparison(data);
    Table everyone({"model", "parameter", "condition", "n", "median", "first_quartile", "third_quartile"});
    for (const std::string& model : models) {
        const auto compare = [&](const std::string& name, const Axis& axis,
                                 const std::function<double(std::size_t)>& value) {
            const std::vector<Sample> samples = data.by_condition(value);
            if (!comparison.add(fmt::format("{}: {}", model, name), samples, axis.limits).empty())
                (has_slides_model(data, models, model) ? slides : others)
                    .panels.push_back(strip_panel(model, axis, data.condition_labels(), samples));
        };
        const ModelInfo& definition = data.model(model);
        for (const formula::Parameter& parameter : definition.formulas->parameters) {
            const std::string& name = parameter.name;
            const bool per_point = definition.built_in && parameter.setting == "gamma" && model != "matching";
            const Limits limits = limits_of(parameter);
            compare(name,
                    {per_point ? "gamma (per point)" : name, limits.least == 0 ? 0 : missing, missing, {}, limits},
                    [&](std::size_t person) { return finding(fits, person, model, name); });
            const std::vector<Sample> all = data.by_condition([&](std::size_t person) {
                const Fit* fit = find_fit(fits[person], model);
                return fit == nullptr ? missing : value_of(fit->estimates, name);
            });
            for (std::size_t at = 0; at < all.size(); ++at)
                everyone.add({model, name, data.condition_label(at), summarise(all[at]).count, quantile(all[at], 0.5),
                              quantile(all[at], 0.25), quantile(all[at], 0.75)});
            if (per_point && scaled && has_slides_model(data, models, model))
                compare("adjusted gamma", bounded_axis("gamma (per adjusted point)", not_negative),
                        [&](std::size_t person) { return adjusted_gamma(data, fits, person, model); });
        }
    }
    for (Figure* figure : {&slides, &others}) {
        if (!figure->panels.empty()) section.figures.push_back(std::move(*figure));
    }
    comparison.finish(section, "parameters", "Parameters");
    section.tables.push_back({"parameters_everyone", "Medians of every maximum-likelihood estimate, determined or not.",
                              std::move(everyone), true});
    return section;
}

std::optional<NestedTest> beta_test(std::span<const Fit> fits) {
    const Fit* simple = find_fit(fits, "softmax");
    const Fit* full = find_fit(fits, "unchosen");
    return simple != nullptr && full != nullptr ? std::optional(nested_test(*simple, *full)) : std::nullopt;
}

Section beta_analysis(const Dataset& data, const Fits& fits, Names& headlines) {
    Section section{"Updating the unchosen deck"};
    Table counts({"condition", "people", "helped", "helped_by_mixture"});
    const Sample none;
    std::array<std::vector<Sample>, 2> optimal{std::vector(data.conditions.size(), none),
                                               std::vector(data.conditions.size(), none)};
    std::vector<int> by_mixture(data.conditions.size());
    for (std::size_t index = 0; index < fits.size(); ++index) {
        const Person& person = data.people[index];
        const auto test = beta_test(fits[index]);
        if (!test) continue;
        optimal[test->p < 0.05 ? 1 : 0][person.condition].push_back(mean(data.numbers(person, "optimal")));
        by_mixture[person.condition] += test->p_boundary < 0.05 ? 1 : 0;
    }
    const Names groups{"beta did not help", "beta helped"};
    Table split({"condition", "group", "n", "mean_optimal", "lower", "upper"});
    Panel panel{"", {.categories = data.condition_labels()}, bounded_axis("Share of optimal choices", share_limits)};
    std::vector<Sample> overall(2);

    for (int condition = 0; condition < std::ssize(data.conditions); ++condition) {
        counts.add({data.condition_label(condition), optimal[0][condition].size() + optimal[1][condition].size(),
                    optimal[1][condition].size(), by_mixture[condition]});

        for (const int helped : {0, 1}) {
            const Sample& sample = optimal[helped][condition];
            const Summary summary = summarise(sample, share_limits);
            split.add({data.condition_label(condition), groups[helped], summary.count, summary.mean, summary.lower,
                       summary.upper});
            add_strip(panel, condition - 0.22 + 0.44 * helped, sample, helped, 0.55);
            overall[helped].insert(overall[helped].end(), sample.begin(), sample.end());
        }
    }
    headlines.push_back(
        fmt::format("Updating the unchosen deck (beta) improves the fit of {} of {} by the slides' χ² test.",
                    overall[1].size(), counted(overall[0].size() + overall[1].size(), "participant")));
    section.tables.push_back({"beta",
                              "Participants for whom unchosen beats softmax at p < .05: by χ²(1), and by the "
                              "half-and-half mixture of χ²(0) and χ²(1).",
                              std::move(counts)});
    Comparison comparison(groups);
    if (const std::string sentence = comparison.add("Share of optimal choices", overall, share_limits);
        !sentence.empty()) {
        section.paragraphs.push_back(sentence);
        section.figures.push_back({"beta_optimal",
                                   "Optimal choices, split by whether beta improved the fit by χ²(1).",
                                   {panel},
                                   groups,
                                   1,
                                   0.42});
        section.tables.push_back(
            {"beta_optimal", "Optimal choices, split in the same way, with 95% intervals.", std::move(split)});
        comparison.finish(section, "beta_groups", "Optimal choices of the two groups");
    }
    return section;
}

Exhibit verdicts(const Dataset& data, const Fits& fits, bool tests_beta) {
    Table table({"participant", "condition", "best", "softmax_gamma", "softmax_gamma_adjusted",
                 "unchosen_gamma_adjusted", "beta_chi_squared", "p", "p_mixture"});
    for (std::size_t index = 0; index < fits.size(); ++index) {
        const Names best = best_models(fits[index]);
        const NestedTest test =
            (tests_beta ? beta_test(fits[index]) : std::nullopt).value_or(NestedTest{missing, missing, missing});
        table.add({data.people[index].label(), data.condition_label(data.people[index].condition),
                   (best.size() > 1 ? "tie: " : "") + join(best), finding(fits, index, "softmax", "gamma"),
                   adjusted_gamma(data, fits, index, "softmax"), adjusted_gamma(data, fits, index, "unchosen"),
                   test.chi_squared, test.p, test.p_boundary});
    }
    return {
        "participants",
        "Each participant's best model, gamma in raw and adjusted points, and the test of unchosen against softmax.",
        std::move(table), true};
}

}  // namespace

bool has_slides_model(const Dataset& data, const Names& fitted, const std::string& name) {
    return (name == "softmax" || name == "matching" || name == "unchosen") && index_of(fitted, name) >= 0 &&
           data.model(name).built_in;
}

Findings by_person(const Dataset& data, const Fits& fits) {
    Findings findings;
    const Names models = fitted_models(fits);
    if (models.empty()) return {{"No learning model applies to these data: " + fits[0][0].note() + "."}};
    for (const Fit& fit : fits[0]) {
        if (index_of(models, fit.model) < 0)
            findings.headlines.push_back(fmt::format("{} is {}.", fit.model, fit.note()));
    }
    if (models.size() > 1) findings.sections.push_back(best_fitting(data, fits, models, findings.headlines));
    findings.sections.push_back(parameters(data, fits, models));
    const bool tests_beta = has_slides_model(data, models, "softmax") && has_slides_model(data, models, "unchosen");
    findings.sections.back().tables.push_back(verdicts(data, fits, tests_beta));
    if (tests_beta) findings.sections.push_back(beta_analysis(data, fits, findings.headlines));
    return findings;
}

}  // namespace stakes::bandit
