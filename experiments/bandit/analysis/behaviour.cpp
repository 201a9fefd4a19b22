#include <map>

#include "engine/analysis/comparison.hpp"
#include "experiments/bandit/analysis/analysis.hpp"
#include "experiments/bandit/fitting/decks.hpp"

namespace stakes::bandit {

Estimates outcomes(const Dataset& data, const Person& person) {
    const Column& choice = data.trials["choice"];
    const Sample points =
        data.numbers(person, data.trials.find("adjusted_reward") != nullptr ? "adjusted_reward" : "reward");
    const Sample forced = data.numbers(person, "forced");
    const Column* game = data.trials.find("game");
    const Column* context = data.trials.find("context");
    const std::vector<Place> places = places_in(data.trials);
    double total = 0;
    Sample switches;
    std::map<int, std::size_t> last_rows;  // by context
    for (std::size_t at = 0, row = person.first; at < person.count; ++at, ++row) {
        if (choice.empty(row)) continue;
        total += std::isnan(points[at]) ? 0 : points[at];
        const auto [own, is_first] = last_rows.try_emplace(context == nullptr ? 0 : context->level(row), row);
        const std::size_t last = std::exchange(own->second, row);
        // Only someone who could have stayed has switched.
        const bool goes_on = !is_first && (game == nullptr || game->level(row) == game->level(last));
        if (goes_on && forced[at] != 1 &&
            (!names_options(places) || offers(places, row, choice.levels()[choice.level(last)])))
            switches.push_back(choice.level(row) != choice.level(last) ? 1 : 0);
    }
    Estimates found{
        {"points", total}, {"optimal", mean(data.numbers(person, "optimal"))}, {"switches", mean(switches)}};
    for (const Measure& measure : customary_measures(data)) found.push_back({measure.name, measure.of(person)});
    return found;
}

Findings behaviour(const Dataset& data) {
    std::vector<Estimates> people;
    Table table({"participant", "condition"});
    for (const Person& person : data.people) {
        Row row{person.label(), data.condition_label(person.condition)};
        for (const Estimate& each : people.emplace_back(outcomes(data, person))) {
            if (table.rows() == 0) table.columns.emplace_back(each.name);
            row.emplace_back(each.value);
        }
        table.add(row);
    }
    Findings findings;
    Section section{"Points and optimal choices"};
    if (!data.imported)
        section.figures.push_back(schedule_figure(design_of(*data.people[0].design), data.people[0].seed));
    const bool drifts = design_of(*data.people[0].design).drifts();
    Figure figure{"behaviour", "Each point is a participant; black marks the mean and its 95% interval."};
    Comparison comparison(data);
    const auto compare = [&](std::size_t index, const Axis& axis) {
        const std::vector<Sample> samples =
            data.by_condition([&](std::size_t person) { return people[person][index].value; });
        std::string sentence = comparison.add(axis.label, samples, axis.limits);
        if (!sentence.empty()) figure.panels.push_back(strip_panel("", axis, data.condition_labels(), samples));
        return sentence;
    };
    findings.headlines.push_back(
        compare(0, {data.trials.find("adjusted_reward") != nullptr ? "Adjusted points" : "Points"}));
    const std::string optimal = compare(1, bounded_axis("Share of optimal choices", share_limits));
    findings.headlines.push_back(optimal);
    if (optimal.empty() || drifts)
        findings.headlines.push_back(compare(2, bounded_axis("Share of draws that switch deck", share_limits)));
    std::erase(findings.headlines, "");
    if (optimal.empty())
        section.paragraphs.emplace_back(
            "These data do not say which choices were optimal. A column of 0 and 1, named with --column optimal=NAME, "
            "would.");
    section.figures.push_back(std::move(figure));
    comparison.finish(section, "behaviour", "Performance");
    section.tables.push_back({"performance", "Each participant's performance.", std::move(table), true});
    findings.sections.push_back(std::move(section));
    return findings;
}

}  // namespace stakes::bandit
