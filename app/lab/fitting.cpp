#include "app/lab/fitting.hpp"

#include <algorithm>

#include "engine/analysis/fit_table.hpp"
#include "engine/core/error.hpp"
#include "engine/store/fits.hpp"

namespace stakes {
namespace {

// If the fit of everyone fails, each is fitted alone, so that one person's failure does not cost the rest.
Fits fit_each(Dataset& data, const Names& models, const Work& work) {
    try {
        return data.experiment->fitting->fit(data, models, work);
    } catch (const std::runtime_error& error) {
        Fits fits;
        if (data.people.size() == 1) {
            fits.emplace_back();
            for (const std::string& model : models)
                fits[0].push_back({.model = model, .outcome = Fit::Outcome::failed, .reason = error.what()});
        }
        for (std::size_t person = 0; person < data.people.size() && data.people.size() > 1; ++person) {
            const Narrowed alone(data, {&person, 1});
            fits.push_back(fit_each(data, models, work)[0]);
        }
        return fits;
    }
}

void set_aside(Selection& selection, const Dataset& data, const Fits& fits) {
    for (std::size_t person = 0; person < fits.size(); ++person) {
        const Session& session = selection.session(data.people[person].session);
        for (const Fit& fit : fits[person]) {
            if (session.status == status::complete && fit.outcome != Fit::Outcome::failed)
                selection.unstored_fits.push_back({session.id, data.task, fit});
        }
    }
}

Fits fit_dataset(Selection& selection, Store* store, Dataset& data, const Names& models, const Work& work) {
    std::map<std::int64_t, std::vector<Fit>> stored;
    if (store != nullptr)
        stored = load_fits(*store, data.task, data.people.front().session, data.people.back().session);
    Fits fits(data.people.size(), std::vector<Fit>(models.size()));
    std::map<Names, std::vector<std::size_t>> lacking;
    for (std::size_t person = 0; person < fits.size(); ++person) {
        const std::vector<Fit>& own = stored[data.people[person].session];
        Names wanted;
        for (std::size_t at = 0; at < models.size(); ++at) {
            const auto found = std::ranges::find(own, models[at], &Fit::model);
            if (found != own.end()) fits[person][at] = *found;
            if (found == own.end()) wanted.push_back(models[at]);
        }
        if (!wanted.empty()) lacking[wanted].push_back(person);
    }
    for (const auto& [wanted, people] : lacking) {
        const Narrowed narrowed(data, people);
        Fits fresh = fit_each(data, wanted, work);
        if (store != nullptr) set_aside(selection, data, fresh);
        for (std::size_t at = 0; at < people.size(); ++at) {
            for (Fit& fit : fresh[at]) fits[people[at]][index_of(models, fit.model)] = std::move(fit);
        }
    }
    return fits;
}

}  // namespace

void keep_modelled(Selection& selection, const Names& models) {
    if (selection.datasets.empty())
        refuse("there are no finished trials to analyse. {}", join(selection.notes_and_remarks(), " "));
    std::vector<const Experiment*> experiments;
    for (const Dataset& data : selection.datasets) experiments.push_back(data.experiment);
    check_models(experiments, models);
    const bool any_will_do = models.empty() || index_of(models, "all") >= 0;
    std::erase_if(selection.datasets,
                  [&](const Dataset& data) { return !any_will_do && models_for(*data.experiment, models).empty(); });
}

std::vector<Fits> fit_selection(Selection& selection, Store* store, const Names& models, const Work& work) {
    keep_modelled(selection, models);
    std::vector<Fits> fits;
    for (Dataset& data : selection.datasets)
        fits.push_back(fit_dataset(selection, selection.as_recorded ? store : nullptr, data,
                                   models_for(*data.experiment, models), work));
    return fits;
}

Names store_fits(Selection& selection, Store& store) {
    const std::vector<FreshFit> fits = std::exchange(selection.unstored_fits, {});
    if (fits.empty()) return {};
    return store_if_possible(store, "fits", [&] {
        for (const FreshFit& each : fits) save_fit(store, each.session, each.task, each.fit);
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
    return table;
}

}  // namespace stakes
