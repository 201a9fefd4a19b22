#include <fmt/core.h>

#include "app/lab/cohort.hpp"

namespace stakes {

Findings predict(const Lab& lab, const Study& study, const PlanOptions& options, const Work& work) {
    Findings findings;
    for (const PlannedTask& task : planned_tasks(lab, study, options)) {
        const Names conditions = names_of(task.study.conditions);
        const std::string& name = task.study.tasks[0].name;
        Figure figure{name + "_predictions",
                      "What each model predicts: the mean of its simulated people, with its 95% interval.",
                      {},
                      task.models,
                      3,
                      0.95};
        Table table({"model", "outcome", "condition", "mean", "sd", "lower", "upper"});
        for_each_model(task, options, findings.headlines, [&](const std::string& model) {
            const int series = index_of(task.models, model);
            const Dataset data = simulate_cohort(lab, task, model, options, conditions, true, work).data;
            std::vector<Estimates> people;
            people.reserve(data.people.size());
            for (const Person& person : data.people) people.push_back(task.experiment->fitting->outcomes(data, person));
            figure.panels.resize(people[0].size());
            for (std::size_t outcome = 0; outcome < people[0].size(); ++outcome) {
                Panel& panel = figure.panels[outcome];
                panel.x.categories = conditions;
                panel.y.label = people[0][outcome].name;
                Names parts;
                const std::vector<Sample> samples =
                    data.by_condition([&](std::size_t person) { return people[person][outcome].value; });
                for (int condition = 0; condition < std::ssize(conditions); ++condition) {
                    const Summary found =
                        summarise(samples[condition], task.experiment->fitting->limits_of(panel.y.label));
                    table.add(
                        {model, panel.y.label, conditions[condition], found.mean, found.sd, found.lower, found.upper});
                    panel.marks.push_back(
                        {Mark::Kind::means,
                         series,
                         {condition + 0.6 * ((series + 0.5) / static_cast<double>(task.models.size()) - 0.5)},
                         {found.mean},
                         {found.lower},
                         {found.upper}});
                    parts.push_back(interval_text(found.mean, missing, missing) +
                                    (conditions.size() > 1 ? " in " + conditions[condition] : ""));
                }
                if (outcome == 0)
                    findings.headlines.push_back(
                        fmt::format("Mean {} of simulated {} participants: {}.", panel.y.label, model, join(parts)));
            }
        });
        findings.sections.push_back({"Predictions for " + name,
                                     {fmt::format("The same {} played every condition, with the same parameters.",
                                                  counted(options.participants, "simulated participant"))},
                                     {figure},
                                     {{figure.name, figure.caption, std::move(table)}}});
    }
    findings.stamp("Simulated data");
    return findings;
}

}  // namespace stakes
