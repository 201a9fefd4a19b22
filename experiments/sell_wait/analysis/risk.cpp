#include <fmt/core.h>

#include <algorithm>

#include "engine/analysis/comparison.hpp"
#include "engine/analysis/fit_table.hpp"
#include "experiments/sell_wait/analysis/analysis.hpp"

namespace stakes::sell_wait {
namespace {

std::optional<NestedTest> lambda_test(std::span<const Fit> fits) {
    const Fit* neutral = find_fit(fits, "neutral-likelihood");
    const Fit* free = find_fit(fits, "risk-likelihood");
    return neutral != nullptr && free != nullptr && !std::isnan(free->finding("lambda"))
               ? std::optional(nested_test(*neutral, *free))
               : std::nullopt;
}

Figure ranked_lambdas(const Dataset& data, const Fits& fits) {
    std::vector<std::pair<Estimate, int>> found;
    for (std::size_t person = 0; person < fits.size(); ++person) {
        if (std::isnan(finding(fits, person, "risk-likelihood", "lambda"))) continue;
        found.emplace_back(*find_estimate(find_fit(fits[person], "risk-likelihood")->estimates, "lambda"),
                           data.people[person].condition);
    }
    std::ranges::stable_sort(found, {}, [](const auto& each) { return each.first.value; });
    Panel panel{"",
                {"Participant, in order of λ", 0, static_cast<double>(found.size() + 1)},
                {"λ (above 0 is risk averse)"},
                {},
                0};
    for (int condition = 0; condition < std::ssize(data.conditions); ++condition)
        panel.marks.push_back({Mark::Kind::points, condition});
    double rank = 0;
    for (const auto& [lambda, condition] : found) {
        Mark& mark = panel.marks[condition];
        mark.x.push_back(++rank);
        mark.y.push_back(lambda.value);
        mark.low.push_back(lambda.lower);
        mark.high.push_back(lambda.upper);
    }
    return {"lambda", "Each participant's λ by risk-likelihood, with its 95% profile interval.",
            {panel},  data.conditions.size() > 1 ? data.condition_labels() : Names(),
            1,        0.36};
}

Section behaviour_section(const Dataset& data, Names& headlines) {
    Section section{"Sales"};
    Figure figure{"sales", "Each point is a participant; black marks the mean and its 95% interval.", {}, {}, 3, 0.9};
    std::vector<Estimates> people;
    people.reserve(data.people.size());
    for (const Person& person : data.people) people.push_back(outcomes(data, person));
    Comparison comparison(data);
    std::size_t index = 0;
    for (const Axis& axis : {Axis{"Payoff per trial (points)"}, bounded_axis("Sale frame", not_negative),
                             bounded_axis("Share sold in the good state", share_limits)}) {
        const std::vector<Sample> samples =
            data.by_condition([&](std::size_t person) { return people[person][index].value; });
        const std::string sentence = comparison.add(axis.label, samples, axis.limits);
        if (++index == 3 && !sentence.empty()) headlines.push_back(sentence);
        figure.panels.push_back(strip_panel("", axis, data.condition_labels(), samples));
    }
    section.figures.push_back(std::move(figure));
    comparison.finish(section, "sales", "Sales");
    return section;
}

Section rival_section(const Dataset& data, const Fits& fits, Names& headlines) {
    Section section{"Does planning explain the sales?",
                    {"Lambda means something only if the planner fits at least as well as leaky-threshold, which does "
                     "not plan and knows nothing of risk."}};
    add_best_models(section, data, fits, {"risk-likelihood", "neutral-likelihood", "leaky-threshold"}, "best_model",
                    "The share of participants best fitted by each model.");
    int planners = 0;
    int accumulators = 0;
    for (const auto& person : fits) {
        const Fit* planner = find_fit(person, "risk-likelihood");
        const Fit* rival = find_fit(person, "leaky-threshold");
        const double lead = planner != nullptr && rival != nullptr ? rival->aic() - planner->aic() : 0;
        planners += lead >= tie_aic ? 1 : 0;
        accumulators += lead <= -tie_aic ? 1 : 0;
    }
    headlines.push_back(
        fmt::format("The planner fits {} of {} better than a leaky accumulator that does not plan, and {} worse.{}",
                    planners, counted(fits.size(), "participant"), accumulators,
                    accumulators > planners ? " Lambda should therefore not be read as a risk attitude here." : ""));
    return section;
}

}  // namespace

Estimates outcomes(const Dataset& data, const Person& person) {
    const Sales sales = sales_of(data, person);
    std::array<Sample, 3> values;
    for (const Sale& sale : sales.trials) {
        values[0].push_back(sales.layout.market.payoff(sale.good(), sale.frame, sales.layout.costs[sale.cell.cost]));
        values[1].push_back(sale.frame);
        values[2].push_back(sale.good() ? 1 : 0);
    }
    return {{"payoff", mean(values[0])}, {"sale_frame", mean(values[1])}, {"sold_good", mean(values[2])}};
}

Findings risk(const Dataset& data, const Fits& fits) {
    Findings findings;
    Names later;
    findings.sections.push_back(behaviour_section(data, later));
    const Names models = fitted_models(fits);
    if (index_of(models, "risk-likelihood") >= 0) {
        Section section{"Risk attitude",
                        {"Lambda is estimated from the likelihood of each sale given its switch frame. Where a "
                         "participant's data do not determine it, it is left out."}};
        Comparison comparison(data);
        Table people({"participant", "condition", "lambda", "lower", "upper", "chi_squared", "p", "note"});
        std::array<int, 2> reliable{};  // seeking, averse
        int determined = 0;
        std::string first_remark;
        for (std::size_t index = 0; index < fits.size(); ++index) {
            const Fit* fit = find_fit(fits[index], "risk-likelihood");
            if (fit == nullptr) continue;
            const Estimate lambda =
                std::isnan(fit->finding("lambda")) ? Estimate() : *find_estimate(fit->estimates, "lambda");
            const NestedTest test = lambda_test(fits[index]).value_or(NestedTest{missing, missing, missing});
            people.add({data.people[index].label(), data.condition_label(data.people[index].condition), lambda.value,
                        lambda.lower, lambda.upper, test.chi_squared, test.p, fit->note()});
            if (people.rows() == 1) first_remark = find_estimate(fit->estimates, "lambda")->remark();
            determined += std::isnan(lambda.value) ? 0 : 1;
            reliable[lambda.value > 0 ? 1 : 0] += test.p < 0.05 ? 1 : 0;
        }
        for (const std::string& name : parameter_names(data.experiment->models())) {
            const std::vector<Sample> samples =
                data.by_condition([&](std::size_t person) { return finding(fits, person, "risk-likelihood", name); });
            const std::string sentence = comparison.add(name, samples, name == "lambda" ? Limits() : not_negative);
            if (name == "lambda" && !sentence.empty()) findings.headlines.push_back("Risk attitude, " + sentence);
        }
        findings.headlines.push_back(
            determined == 0
                ? fmt::format("The data determine lambda for nobody ({}).", first_remark)
                : fmt::format(
                      "The data determine lambda for {} of {}.{}", determined, counted(fits.size(), "participant"),
                      index_of(models, "neutral-likelihood") < 0
                          ? ""
                          : fmt::format(
                                " Against lambda = 0, at p < .05, that makes {} risk averse and {} risk seeking.",
                                reliable[1], reliable[0])));
        if (determined > 0) section.figures.push_back(ranked_lambdas(data, fits));
        comparison.finish(section, "parameters", "Estimates of risk-likelihood");
        section.tables.push_back({"participants", "Each participant's lambda, and the χ²(1) test against lambda = 0.",
                                  std::move(people), true});
        findings.sections.push_back(std::move(section));
        if (index_of(models, "leaky-threshold") >= 0)
            findings.sections.push_back(rival_section(data, fits, findings.headlines));
    }
    findings.append({later});
    return findings;
}

Findings distances(const Dataset& data, const Fits& fits) {
    Table table({"participant", "condition", "risk_neutral", "risk_sensitive", "lambda"});
    std::vector<Sample> found(2);
    for (std::size_t index = 0; index < fits.size(); ++index) {
        const Fit* neutral = find_fit(fits[index], "risk-neutral");
        const Fit* sensitive = find_fit(fits[index], "risk-sensitive");
        if (neutral == nullptr || sensitive == nullptr) continue;
        found[0].push_back(neutral->distance);
        found[1].push_back(sensitive->distance);
        table.add({data.people[index].label(), data.condition_label(data.people[index].condition), neutral->distance,
                   sensitive->distance, sensitive->finding("lambda")});
    }
    if (table.rows() == 0) return {};
    const Figure figure{"distances",
                        "Each participant's quantile distance under the two agents, as in the paper's Figure 5.",
                        {strip_panel("", {"Quantile distance (frames)", 0}, {"risk-neutral", "risk-sensitive"}, found),
                         {"",
                          {"Risk-neutral distance (frames)", 0},
                          {"Risk-sensitive distance (frames)", 0},
                          {{Mark::Kind::points, 1, found[0], found[1]}},
                          missing,
                          true}}};
    return {{},
            {{"The paper's quantile fits",
              {fmt::format("The mean distance is {:.1f} frames for the risk-neutral agent and {:.1f} for the "
                           "risk-sensitive one. The second contains the first, so it can never be "
                           "further, and its lead is no test. Quantiles also ignore the switch frame and the motor "
                           "delay, so their lambda is a poor estimate.",
                           mean(found[0]), mean(found[1]))},
              {figure},
              {{"distances", figure.caption, std::move(table), true}}}}};
}

}  // namespace stakes::sell_wait
