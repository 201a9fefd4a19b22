#include <fmt/core.h>

#include <algorithm>

#include "engine/analysis/fit_table.hpp"
#include "engine/model/k_means.hpp"
#include "experiments/sell_wait/analysis/analysis.hpp"
#include "experiments/sell_wait/fitting/quantiles.hpp"

namespace stakes::sell_wait {
namespace {

constexpr std::size_t fewest_members = 3;

struct Group {
    std::string name;
    Sales pooled;
    Sample sold_good;  // by member
};

struct Cohort {
    std::vector<const Person*> people;
    std::vector<Sales> sales;
    std::vector<Sample> quantiles;
};

void add_sale_times(Section& section, const std::string& suffix, const Layout& layout, std::span<const Group> groups) {
    Figure figure{"sale_times" + suffix,
                  "Cumulative sale times of each group in each cell, as in the paper's Figure 3.",
                  {},
                  names_of(groups),
                  4,
                  1.0};
    Table table({"group", "coherence", "cost", "first_state", "frame", "share_sold"});
    for (int cell = 0; cell < layout.cells(); ++cell) figure.panels.push_back(cell_panel(layout, cell));
    for (int group = 0; group < std::ssize(groups); ++group) {
        const std::vector<Sample> frames = groups[group].pooled.frames_by_cell();
        for (int index = 0; index < layout.cells(); ++index) {
            const Sample curve = sold_by(frames[index], layout.market.frames);
            const Cell cell = layout.cell(index);
            figure.panels[index].marks.push_back({Mark::Kind::line, group, counting(curve.size()), curve});
            for (std::size_t at = 0; at < curve.size(); ++at)
                table.add({group + 1, layout.level_name(cell.level), layout.costs[cell.cost],
                           cell.good_first ? "good" : "bad", at + 1, curve[at]});
        }
    }
    section.tables.push_back({figure.name, figure.caption, std::move(table), true});
    section.figures.push_back(std::move(figure));
}

void add_group_fits(Section& section, const std::string& suffix, const Layout& layout, std::span<const Group> groups,
                    const QuantileFitter& fitter) {
    Names columns{"group", "size", "lambda", "distance", "neutral_distance"};
    for (int level = 0; level < layout.levels; ++level) columns.push_back(layout.sigma_name(level));
    columns.emplace_back("note");
    Table fits(columns);
    Table shares({"group", "people_mean", "people_sd", "lower", "upper", "risk_sensitive_agent", "risk_neutral_agent"});
    Panel panel{"", {.categories = names_of(groups)}, bounded_axis("Share sold in the good state", share_limits)};
    for (int index = 0; index < std::ssize(groups); ++index) {
        const Group& group = groups[index];
        const std::array both{fitter.fit(group.pooled, false), fitter.fit(group.pooled, true)};
        Row row{index + 1, group.sold_good.size(), both[0].finding("lambda"), both[0].distance, both[1].distance};
        for (int level = 0; level < layout.levels; ++level) row.emplace_back(both[0].finding(layout.sigma_name(level)));
        row.emplace_back(both[0].note());
        fits.add(row);
        const std::vector<Sample> frames = group.pooled.frames_by_cell();
        std::array<double, 2> agents{};
        add_strip(panel, index - 0.12, group.sold_good, grey, 0.8);
        for (int model = 0; model < 2; ++model) {
            for (int cell = 0; cell < layout.cells(); ++cell) {
                agents[model] += fitter.behaviour_of(both[model], layout.cell(cell)).sold_good *
                                 static_cast<double>(frames[cell].size()) /
                                 static_cast<double>(group.pooled.trials.size());
            }
            panel.marks.push_back({Mark::Kind::means, model, {index + 0.14 + 0.13 * model}, {agents[model]}});
        }
        const Summary people = summarise(group.sold_good, share_limits);
        shares.add({index + 1, people.mean, people.sd, people.lower, people.upper, agents[0], agents[1]});
    }
    section.tables.push_back({"groups" + suffix,
                              "Each group's pooled trials fitted by quantiles, as in the paper's Table 1.",
                              std::move(fits)});
    section.figures.push_back({"sold_good" + suffix,
                               "The share sold in the good state, as in the paper's Figure 4: each group's members "
                               "(grey), their mean and its 95% interval "
                               "(black), and the agents fitted to the group.",
                               {panel},
                               {"risk-sensitive agent", "risk-neutral agent"},
                               1,
                               0.38});
    section.tables.push_back({"sold_good" + suffix,
                              "The share sold in the good state, for people and their group's fitted agents.",
                              std::move(shares)});
}

Section cohort_section(AgentLibrary& library, const Dataset& data, const Cohort& cohort, const std::string& suffix,
                       const Work& work) {
    const Layout& layout = cohort.sales[0].layout;
    const int wanted = design_of(*cohort.people[0]->design).fit.groups;
    const int count = std::clamp(static_cast<int>(cohort.people.size() / fewest_members), 1, wanted);
    const std::vector<int> membership = k_means(cohort.quantiles, count, work);
    std::vector<Group> groups(std::ranges::max(membership) + 1, {"", {layout}});
    Table members({"participant", "condition", "group"});
    for (std::size_t index = 0; index < membership.size(); ++index) {
        const Person& person = *cohort.people[index];
        Group& group = groups[membership[index]];
        group.name = fmt::format("Group {}", membership[index] + 1);
        std::ranges::copy(cohort.sales[index].trials, std::back_inserter(group.pooled.trials));
        group.sold_good.push_back(value_of(outcomes(data, person), "sold_good"));
        members.add({person.label(), data.condition_label(person.condition), membership[index] + 1});
    }
    Section section{
        "Groups by sale times" + (suffix.empty() ? "" : ": " + data.condition_label(cohort.people[0]->condition)),
        {fmt::format("k-means on the quantiles of their sale frames put {} into {}, numbered from the slowest.{}",
                     counted(membership.size(), "participant"), counted(groups.size(), "group"),
                     count < wanted
                         ? fmt::format(" The {} groups asked for need {} people.", wanted, wanted * fewest_members)
                         : "")}};
    add_sale_times(section, suffix, layout, groups);
    add_group_fits(section, suffix, layout, groups,
                   QuantileFitter(library.planners(layout.market, layout.agent_costs(), work), layout, work));
    section.tables.push_back({"members" + suffix, "Each participant's group.", std::move(members), true});
    return section;
}

}  // namespace

Findings groups(AgentLibrary& library, const Dataset& data, const Fits& fits, const Work& work) {
    if (index_of(fitted_models(fits), "risk-sensitive") < 0) return {};
    std::map<Layout, Cohort> cohorts;
    std::size_t incomplete = 0;
    for (const Person& person : data.people) {
        Sales sales = sales_of(data, person);
        Sample quantiles = sale_quantiles(sales);
        if (std::ranges::any_of(quantiles, [](double value) { return std::isnan(value); })) {
            ++incomplete;
            continue;
        }
        Cohort& cohort = cohorts[sales.layout];
        cohort.people.push_back(&person);
        cohort.sales.push_back(std::move(sales));
        cohort.quantiles.push_back(std::move(quantiles));
    }
    Findings findings;
    for (const auto& [layout, cohort] : cohorts) {
        findings.sections.push_back(cohort_section(
            library, data, cohort, cohorts.size() > 1 ? fmt::format("_{}", findings.sections.size() + 1) : "", work));
    }
    if (findings.sections.empty()) findings.sections.push_back({"Groups by sale times"});
    if (incomplete > 0)
        findings.sections[0].paragraphs.push_back(
            fmt::format("{} with an empty cell could not be grouped.", counted(incomplete, "participant")));
    return findings;
}

}  // namespace stakes::sell_wait
