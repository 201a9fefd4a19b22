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
        return data.experiment->fit(data, models, work);
    } catch (const std::runtime_error& error) {
        Fits fits;
        if (data.people.size() == 1) {
            fits.emplace_back();
            for (const std::string& model : models)
                fits[0].push_back({.model = model, .note = fmt::format("failed: {}", error.what())});
        }
        for (std::size_t person = 0; person < data.people.size() && data.people.size() > 1; ++person) {
            const Narrowed alone(data, {&person, 1});
            fits.push_back(fit_each(data, models, work)[0]);
        }
        return fits;
    }
}

void save(Selection& selection, Store& store, const Dataset& data, const Fits& fits) {
    try {
        store.database().transaction([&] {
            store.extend_schema();
            for (std::size_t person = 0; person < fits.size(); ++person) {
                const Session& session = selection.session(data.people[person].session);
                for (const Fit& fit : fits[person]) {
                    if (session.status == status::complete && !fit.note.starts_with("failed"))
                        save_fit(store, session.id, data.task, fit);
                }
            }
        });
    } catch (const std::runtime_error& error) {
        selection.notes.push_back(fmt::format("The fits were not stored: {}", error.what()));
    }
}

Fits fit_dataset(Selection& selection, Store* store, Dataset& data, const Names& models, const Work& work) {
    auto stored = store != nullptr ? load_fits(*store, data.task, data.experiment->models())
                                   : std::map<std::int64_t, std::vector<Fit>>();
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
        if (store != nullptr) save(selection, *store, data, fresh);
        for (std::size_t at = 0; at < people.size(); ++at) {
            for (Fit& fit : fresh[at]) fits[people[at]][index_of(models, fit.model)] = std::move(fit);
        }
    }
    return fits;
}

}  // namespace

void keep_modelled(Selection& selection, const Names& models) {
    if (selection.datasets.empty()) refuse("there are no finished trials to analyse. {}", join(selection.notes, " "));
    std::vector<const Experiment*> experiments;
    for (const Dataset& data : selection.datasets) experiments.push_back(data.experiment);
    check_models(experiments, models);
    std::erase_if(selection.datasets,
                  [&](const Dataset& data) { return models_for(*data.experiment, models).empty(); });
}

std::vector<Fits> fit_selection(Selection& selection, Store* store, const Names& models, const Work& work) {
    keep_modelled(selection, models);
    std::vector<Fits> fits;
    for (Dataset& data : selection.datasets)
        fits.push_back(fit_dataset(selection, selection.as_recorded ? store : nullptr, data,
                                   models_for(*data.experiment, models), work));
    return fits;
}

Table fit_table(const Selection& selection, std::span<const Fits> fits) {
    // These are always there, so that scripts can rely on them.
    Names parameters{"alpha", "gamma", "beta", "lambda", "sigma_low", "sigma_high"};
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
