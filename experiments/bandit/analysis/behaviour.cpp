#include "engine/analysis/comparison.hpp"
#include "experiments/bandit/analysis/analysis.hpp"

namespace stakes::bandit {

Estimates outcomes(const Dataset& data, const Person& person) {
    const Column& choice = data.trials["choice"];
    const Sample points =
        data.numbers(person, data.trials.find("adjusted_reward") != nullptr ? "adjusted_reward" : "reward");
    double total = 0;
    Sample switches;
    for (int at = 0, last = -1; at < std::ssize(points); ++at) {
        const int deck = choice.level(person.first + at);
        if (deck < 0) continue;
        total += std::isnan(points[at]) ? 0 : points[at];
        if (last >= 0) switches.push_back(deck != last ? 1 : 0);
        last = deck;
    }
    return {{"points", total}, {"optimal", mean(data.numbers(person, "optimal"))}, {"switches", mean(switches)}};
}

Table hbayesdm_table(const Dataset& data) {
    Table table({"subjID", "trial", "choice", "outcome", "gain", "loss"});
    for (const Person& person : data.people) {
        const Names decks = names_of(design_of(*person.design).decks);
        const Sample points = data.numbers(person, "adjusted_reward");
        for (std::size_t at = 0; at < person.count; ++at) {
            table.add({person.label(), at + 1, index_of(decks, data.trials["choice"].text(person.first + at)) + 1,
                       points[at], std::max(0.0, points[at]), std::min(0.0, points[at])});
        }
    }
    return table;
}

Findings behaviour(const Dataset& data) {
    std::vector<Estimates> people;
    Table table({"participant", "condition", "points", "optimal", "switches"});
    for (const Person& person : data.people) {
        const Estimates& found = people.emplace_back(outcomes(data, person));
        table.add(
            {person.label(), data.condition_label(person.condition), found[0].value, found[1].value, found[2].value});
    }
    Findings findings;
    Section section{"Points and optimal choices"};
    if (!data.imported)
        section.figures.push_back(schedule_figure(design_of(*data.people[0].design), data.people[0].seed));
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
    findings.headlines.push_back(
        optimal.empty() ? compare(2, bounded_axis("Share of draws that switch deck", share_limits)) : optimal);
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
