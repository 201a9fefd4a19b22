#include "app/lab/cohort.hpp"

#include <algorithm>

#include "engine/analysis/fit_table.hpp"
#include "engine/core/error.hpp"

namespace stakes {
namespace {

std::string parameter_named(const std::string& flag) {
    const std::string left = flag.substr(0, flag.find('='));
    return left.substr(left.find(':') + 1);
}

}  // namespace

Names Cohort::parameters() const {
    Names names;
    for (const Estimates& person : truth) add_missing(names, names_of(person));
    return names;
}

std::vector<PlannedTask> planned_tasks(const Lab& lab, const Study& study, const PlanOptions& options) {
    const Names names = names_of(study.tasks);
    if (!options.task.empty() && index_of(names, options.task) < 0)
        refuse("the study has no task {}. {}", options.task, suggest(options.task, names));
    std::vector<PlannedTask> tasks;
    std::vector<const Experiment*> experiments;
    const auto catalogue = std::make_shared<const Catalogue>(lab, options.folder, options.models);
    Names known;
    for (std::size_t index = 0; index < study.tasks.size(); ++index) {
        if (!options.task.empty() && names[index] != options.task) continue;
        const Experiment* experiment = experiments.emplace_back(&lab.experiment(study.tasks[index].type));
        Models models = catalogue->chosen(*experiment, options.models);
        // A simulated trial has no further columns, so such a model is tried only to say so, when it is named.
        if (options.models.empty() || index_of(options.models, "all") >= 0)
            std::erase_if(models, [](const ModelInfo& model) { return !model.columns.empty(); });
        for (const ModelInfo& model : models) {
            if (!model.columns.empty())
                refuse("{} reads data.{}, which a simulated trial does not have", model.name, model.columns[0]);
        }
        PlannedTask task{study, experiment, catalogue, names_of(models)};
        task.study.tasks = {study.tasks[index]};
        for (Condition& condition : task.study.conditions) condition.tasks = {condition.tasks[index]};
        add_missing(known, parameter_names(models));
        if (!task.models.empty()) tasks.push_back(std::move(task));
    }
    catalogue->check(experiments, options.models);
    if (tasks.empty())
        refuse("planning needs a model, and there is none of {}",
               options.task.empty() ? join(names, " or ") : options.task);
    for (const Names& flags : {options.parameters, options.versus}) {
        for (const std::string& flag : flags) {
            if (index_of(known, parameter_named(flag)) < 0)
                refuse("these models have no parameter {}. {}", parameter_named(flag),
                       suggest(parameter_named(flag), known));
        }
    }
    return tasks;
}

Models definitions(const PlannedTask& task, const Names& models) {
    return task.catalogue->chosen(*task.experiment, models);
}

void for_each_model(const PlannedTask& task, const PlanOptions& options, Names& notes,
                    const std::function<void(const std::string&)>& job) {
    add_missing(notes, task.catalogue->problems());
    for (const std::string& model : task.models) {
        try {
            job(model);
        } catch (const CannotPlay& error) {
            if (!options.models.empty() && index_of(options.models, "all") < 0) throw;
            notes.emplace_back(error.what());
        }
    }
}

Cohort simulate_cohort(const Lab& lab, const PlannedTask& task, const std::string& model,
                       const SimulationOptions& options, const Names& conditions, bool matched, const Work& work) {
    const Study& study = task.study;
    const Experiment& experiment = *task.experiment;
    SimulationOptions own = options;
    own.models = {model};
    const Names parameters = definitions(task, {model})[0].parameters;
    std::erase_if(own.parameters,
                  [&](const std::string& flag) { return index_of(parameters, parameter_named(flag)) < 0; });
    const Population population(lab, study, *task.catalogue, own, work);

    const Names columns = experiment.type.analysed_columns();
    std::vector<int> sources;
    for (const std::string& column : columns) sources.push_back(index_of(names_of(experiment.type.columns), column));
    Cohort cohort{{&experiment, study.tasks[0].name, false, {}, {}, Table(columns)}};
    cohort.data.models = definitions(task, task.models);
    for (const std::string& condition : conditions) cohort.data.conditions.push_back({condition});
    const auto groups = static_cast<int>(conditions.size());
    const int total = options.participants * (matched ? groups : 1);
    for (const Chunk& chunk : chunks_of(total, people_at_once)) {
        std::vector<Population::Member> members(chunk.size());
        parallel_for(work.unreported(), "", members.size(), [&](std::size_t at) {
            const auto index = static_cast<int>(chunk.first + at);
            members[at] =
                population.play(1 + (matched ? index / groups : index), {conditions[index % groups], index / groups});
        });
        for (const Population::Member& member : members) {
            const std::size_t first = cohort.data.trials.rows();
            for (const Attempt& attempt : member.session.trials) {
                if (!attempt.is_finished_trial()) continue;
                for (std::size_t at = 0; at < sources.size(); ++at)
                    cohort.data.trials.columns[at].add(attempt.record[sources[at]]);
            }
            const int condition = static_cast<int>(cohort.truth.size()) % groups;
            cohort.truth.push_back(member.parameters[0]);
            cohort.data.people.push_back(
                {std::to_string(cohort.truth.size()), 1, condition, 0, first, cohort.data.trials.rows() - first,
                 study.condition(conditions[condition]).tasks[0], study.task_seed(study.tasks[0])});
        }
        if (work.report) work.report("Simulating " + model, cohort.truth.size(), total);
    }
    return cohort;
}

}  // namespace stakes
