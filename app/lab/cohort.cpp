#include "app/lab/cohort.hpp"

#include <algorithm>

#include "app/lab/answers.hpp"
#include "app/lab/fitting.hpp"
#include "engine/analysis/fit_table.hpp"
#include "engine/core/error.hpp"

namespace stakes {
namespace {

std::string parameter_named(const std::string& flag) {
    const std::string left = flag.substr(0, flag.find('='));
    return left.substr(left.find(':') + 1);
}

// One visit with one task, whose conditions are the cells that an analysis would have.
Study cut_to_task(Study study, const std::string& family) {
    std::vector<Condition> cells;
    for (const Cell& cell : study.cells()) {
        if (cell.task->family == family) cells.push_back({cell.name(), {cell.design}, cell.labels()});
    }
    const StudyTask first = *std::ranges::find(study.tasks, family, &StudyTask::family);
    study.tasks = {{.name = family, .type = first.type, .settings = first.settings, .family = family}};
    study.conditions = std::move(cells);
    study.groups.clear();
    return study;
}

}  // namespace

Names Cohort::parameters() const {
    Names names;
    for (const Estimates& person : truth) add_missing(names, names_of(person));
    return names;
}

std::vector<PlannedTask> planned_tasks(const Lab& lab, const Study& study, const PlanOptions& options) {
    const Names names = names_of(study.declared_tasks);
    if (!options.task.empty() && index_of(names, options.task) < 0)
        refuse("the study has no task {}. {}", options.task, suggest(options.task, names));
    std::vector<PlannedTask> tasks;
    std::vector<const Experiment*> experiments;
    const auto catalogue = std::make_shared<const Catalogue>(lab, options.folder, options.models);
    Names known;
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (!options.task.empty() && names[index] != options.task) continue;
        const Experiment* experiment = experiments.emplace_back(&lab.experiment(study.declared_tasks[index].type));
        PlannedTask task{cut_to_task(study, names[index]), experiment, catalogue};
        const Models models =
            catalogue->chosen(*experiment, options.models, ModelInfo::Use::always, usual_models(task.study, 0));
        for (const ModelInfo& model : models) {
            if (model.columns.empty()) {
                task.models.push_back(model.name);
                continue;
            }
            const std::string reason = model.why_it_cannot_play();
            if (!any_will_do(options.models)) refuse("{}", reason);
            task.left_out.push_back(reason);
        }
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
    add_missing(notes, task.left_out);
    for (const std::string& model : task.models) {
        try {
            job(model);
        } catch (const CannotPlay& error) {
            if (!any_will_do(options.models)) throw;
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

    std::vector<const Task*> designs;
    designs.reserve(conditions.size());
    for (const std::string& condition : conditions) designs.push_back(study.condition(condition).tasks[0].get());
    const Names columns = filled_by_any(designs, experiment.type.analysed_columns());
    std::vector<int> sources;
    for (const std::string& column : columns) sources.push_back(index_of(names_of(experiment.type.columns), column));
    Cohort cohort{{&experiment, study.tasks[0].name, false, {}, {}, Table(columns)}};
    cohort.data.models = definitions(task, task.models);
    for (const std::string& condition : conditions) cohort.data.conditions.push_back({condition});
    const auto groups = static_cast<int>(conditions.size());
    const int total = options.participants * (matched ? groups : 1);
    for (const Chunk& chunk : chunks_of(total, population.at_once())) {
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
                    cohort.data.trials.columns[at].add(attempt.cell(sources[at]));
            }
            const int condition = static_cast<int>(cohort.truth.size()) % groups;
            cohort.truth.push_back(member.parameters[0]);
            cohort.data.people.push_back(
                {std::to_string(cohort.truth.size()), 1, condition, 0, first, cohort.data.trials.rows() - first,
                 study.condition(conditions[condition]).tasks[0], study.task_seed(study.tasks[0])});
        }
        if (work.report) work.report("Simulating " + model, cohort.truth.size(), total);
    }
    experiment.reporting->complete(cohort.data);
    return cohort;
}

namespace {

// Those that a design lists, and that could not be fitted to what it gives, or would pass over its settings.
Names unfit_usual_models(const Lab& lab, const Study& one_task, const std::shared_ptr<const Catalogue>& catalogue,
                         const Work& work) {
    const PlannedTask task{one_task, &lab.experiment(one_task.tasks[0].type), catalogue};
    const Names usual = usual_models(one_task, 0);
    if (usual.empty()) return {};
    Names mistakes;
    const Models fitted = catalogue->chosen(*task.experiment, {}, ModelInfo::Use::always, usual);
    for (const Condition& condition : one_task.conditions) {
        for (const std::string& idle : task.experiment->fitting->idle_settings(*condition.tasks[0], fitted))
            add_missing(mistakes, {"study.toml: " + idle + " Remove the line, or list a model that takes it."});
    }
    for (const ModelInfo& model : definitions(task, usual)) {
        try {
            if (model.columns.empty())
                simulate_cohort(lab, task, model.name, {.participants = 1}, names_of(one_task.conditions), true, work);
        } catch (const CannotPlay& error) {
            mistakes.push_back(
                fmt::format("study.toml lists a model under fit.models that does not suit it. {}.", error.what()));
        }
    }
    return mistakes;
}

}  // namespace

Names mistakes_in_models(const Lab& lab, const Study& study, const Path& folder, const Work& work) {
    const auto catalogue = std::make_shared<const Catalogue>(lab, folder);
    Names mistakes = catalogue->problems();
    for (std::size_t index = 0; index < study.tasks.size(); ++index) {
        const Experiment& experiment = lab.experiment(study.tasks[index].type);
        if (experiment.fitting) add_missing(mistakes, catalogue->unknown_among(experiment, usual_models(study, index)));
        if (index > 0 && study.tasks[index].family == study.tasks[index - 1].family) continue;
        add_missing(mistakes, unfit_usual_models(lab, cut_to_task(study, study.tasks[index].family), catalogue, work));
        Models own = catalogue->of(experiment);
        std::erase_if(own, [](const ModelInfo& model) { return model.built_in; });
        if (own.empty()) continue;
        const auto built_in = std::make_shared<const Catalogue>(lab, Path());
        const PlannedTask task{
            cut_to_task(study, study.tasks[index].family), &experiment, built_in, {experiment.models()[0].name}};
        const SimulationOptions one_each{.participants = 1};
        Dataset data =
            simulate_cohort(lab, task, task.models[0], one_each, names_of(task.study.conditions), true, work).data;
        data.all_columns = columns_for_models(experiment.type);
        add_missing(data.all_columns, score_names(study));
        for (const std::string& name : data.all_columns) {
            Column ones(data_column(name));
            while (ones.size() < data.trials.rows()) ones.add(1);
            data.trials.put(std::move(ones));
        }
        for (const ModelInfo& model : own) {
            if (const std::string mistake = experiment.fitting->mistake_in(model, data); !mistake.empty())
                mistakes.push_back(left_out_for(model.name, mistake));
        }
    }
    return mistakes;
}

}  // namespace stakes
