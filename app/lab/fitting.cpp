#include "app/lab/fitting.hpp"

#include <algorithm>

#include "app/lab/catalogue.hpp"
#include "engine/analysis/fit_table.hpp"
#include "engine/core/error.hpp"
#include "engine/store/attempts.hpp"
#include "engine/store/fits.hpp"
#include "engine/store/step_records.hpp"

namespace stakes {
namespace {

// If the fit of everyone fails, each is fitted alone, so that one person's failure does not cost the rest.
Fits fit_each(Dataset& data, const Models& models, const Work& work) {
    try {
        return data.experiment->fitting->fit(data, models, work);
    } catch (const std::runtime_error& error) {
        Fits fits;
        if (data.people.size() == 1) {
            fits.emplace_back();
            for (const ModelInfo& model : models)
                fits[0].push_back({.model = model.name, .outcome = Fit::Outcome::failed, .reason = error.what()});
        }
        for (std::size_t person = 0; person < data.people.size() && data.people.size() > 1; ++person) {
            const Narrowed alone(data, {&person, 1});
            fits.push_back(fit_each(data, models, work)[0]);
        }
        return fits;
    }
}

void set_aside(Selection& selection, const Dataset& data, const Models& models, const Fits& fits) {
    for (std::size_t at = 0; at < models.size(); ++at) {
        const std::string version = models[at].version();
        for (std::size_t person = 0; person < fits.size(); ++person) {
            const Session& session = selection.session(data.people[person].session);
            const Fit& fit = fits[person][at];
            if (session.status == status::complete && fit.outcome != Fit::Outcome::failed)
                selection.unstored_fits.push_back({session.id, data.people[person].task, version, fit});
        }
    }
}

Fits fit_dataset(Selection& selection, Store* store, Dataset& data, const Work& work) {
    const Names names = names_of(data.models);
    std::map<std::string, std::map<std::int64_t, std::vector<Fit>>> stored;  // by task and session
    for (const Person& person : data.people) {
        if (store != nullptr && !stored.contains(person.task))
            stored[person.task] =
                load_fits(*store, person.task, data.models, data.people.front().session, data.people.back().session);
    }
    Fits fits(data.people.size(), std::vector<Fit>(names.size()));
    std::map<Names, std::vector<std::size_t>> lacking;
    for (std::size_t person = 0; person < fits.size(); ++person) {
        const std::vector<Fit>& own = stored[data.people[person].task][data.people[person].session];
        Names wanted;
        for (std::size_t at = 0; at < names.size(); ++at) {
            const auto found = std::ranges::find(own, names[at], &Fit::model);
            if (found != own.end()) fits[person][at] = *found;
            if (found == own.end()) wanted.push_back(names[at]);
        }
        if (!wanted.empty()) lacking[wanted].push_back(person);
    }
    for (const auto& [wanted, people] : lacking) {
        Models models;
        for (const std::string& name : wanted) models.push_back(data.model(name));
        const Narrowed narrowed(data, people);
        Fits fresh = fit_each(data, models, work);
        if (store != nullptr) set_aside(selection, data, models, fresh);
        for (std::size_t at = 0; at < people.size(); ++at) {
            for (Fit& fit : fresh[at]) fits[people[at]][index_of(names, fit.model)] = std::move(fit);
        }
    }
    return fits;
}

void load_data_columns(Store& store, Dataset& data) {
    const TaskType& type = data.experiment->type;
    data.all_columns = columns_for_models(type);
    Names wanted;
    for (const ModelInfo& model : data.models) add_missing(wanted, model.columns);
    std::erase_if(wanted, [&](const std::string& name) { return index_of(data.all_columns, name) < 0; });
    for (const Column& covariate : data.covariates.columns) {
        if (covariate.type() == Type::text) continue;
        data.all_columns.push_back(covariate.name);
        if (std::ranges::none_of(data.models,
                                 [&](const ModelInfo& model) { return index_of(model.columns, covariate.name) >= 0; }))
            continue;
        Column cells = data.by_trial(covariate);
        cells.name = data_column(covariate.name);
        data.trials.put(std::move(cells));
    }
    if (wanted.empty()) return;
    Table found(wanted);
    const std::string query = trials_query(type.name, wanted);
    for (const Person& person : data.people) {
        Table own(wanted);
        store.database().append(own, query, {person.session, person.task});
        // A running session may have gone on since its trials were read.
        for (std::size_t row = 0; row < person.count; ++row) found.add(row < own.rows() ? own.row(row) : Row());
    }
    for (Column& column : found.columns) {
        column.name = data_column(column.name);
        data.trials.put(std::move(column));
    }
}

}  // namespace

Names columns_for_models(const TaskType& type) {
    Names names;
    for (const ColumnSpec& column : numbering_columns() + type.columns) {
        if (column.type != Type::text) names.emplace_back(column.name);
    }
    return names;
}

void choose_models(const Lab& lab, Selection& selection, Store* store, const Names& named, ModelInfo::Use use) {
    if (selection.datasets.empty())
        refuse("there are no finished trials to analyse. {}", join(selection.notes_and_remarks(), " "));
    const Catalogue catalogue(lab, selection.study, named);
    std::vector<const Experiment*> experiments;
    for (const Dataset& data : selection.datasets) experiments.push_back(data.experiment);
    catalogue.check(experiments, named);
    selection.model_problems = catalogue.problems();
    for (Dataset& data : selection.datasets) {
        Names usual;
        for (const Person& person : data.people) add_missing(usual, person.design->usual_models());
        if (named.empty()) add_missing(selection.model_problems, catalogue.unknown_among(*data.experiment, usual));
        data.models = catalogue.chosen(*data.experiment, named, use, usual);
        if (store != nullptr) load_data_columns(*store, data);
        // Some mistakes show only on the data.
        std::erase_if(data.models, [&](const ModelInfo& model) {
            const std::string mistake = model.built_in ? "" : data.experiment->fitting->mistake_in(model, data);
            if (!mistake.empty() && !any_will_do(named)) refuse("{}", mistake);
            if (!mistake.empty()) selection.model_problems.push_back(left_out_for(model.name, mistake));
            return !mistake.empty();
        });
        for (int condition = 0; !data.models.empty() && condition < std::ssize(data.conditions); ++condition) {
            if (const Person* person = data.anyone_in(condition))
                add_missing(selection.model_problems,
                            data.experiment->fitting->idle_settings(*person->design, data.models));
        }
    }
    std::erase_if(selection.datasets, [&](const Dataset& data) { return !any_will_do(named) && data.models.empty(); });
}

std::vector<Fits> fit_selection(const Lab& lab, Selection& selection, Store* store, const Names& named,
                                const Work& work, ModelInfo::Use use) {
    choose_models(lab, selection, store, named, use);
    std::vector<Fits> fits;
    for (Dataset& data : selection.datasets)
        fits.push_back(fit_dataset(selection, selection.as_recorded ? store : nullptr, data, work));
    return fits;
}

Names store_fits(Selection& selection, Store& store) {
    const std::vector<FreshFit> fits = std::exchange(selection.unstored_fits, {});
    if (fits.empty()) return {};
    return store_if_possible(store, "fits", [&] {
        for (const FreshFit& each : fits) save_fit(store, each.session, each.task, each.version, each.fit);
    });
}

Table fit_table(const Lab& lab, const Selection& selection, std::span<const Fits> fits) {
    Names parameters;
    for (const Experiment& experiment : lab.experiments()) {
        if (experiment.fitting) add_missing(parameters, experiment.fitting->main_parameters());
    }
    for (const Fits& task : fits) {
        for (const auto& person : task) {
            for (const Fit& fit : person) {
                for (const Estimate& estimate : fit.estimates) {
                    if (index_of(parameters, estimate.name) < 0) parameters.push_back(estimate.name);
                }
            }
        }
    }
    Table table = empty_fit_table(parameters);
    for (std::size_t at = 0; at < fits.size(); ++at) add_fit_rows(table, selection.datasets[at], fits[at]);
    add_covariates(table, selection.datasets, fits);
    return table;
}

}  // namespace stakes
