#include "app/lab/lab.hpp"

#include <algorithm>

#include "engine/analysis/fit_table.hpp"
#include "engine/core/error.hpp"
#include "engine/session/forms.hpp"
#include "engine/store/safety.hpp"
#include "engine/study/reading.hpp"

namespace stakes {

#define EXPERIMENT(folder)   \
    namespace folder {       \
    Experiment experiment(); \
    }
#include "experiments/list.inc"
#undef EXPERIMENT

std::vector<Experiment> built_in_experiments() {
    return {
#define EXPERIMENT(folder) folder::experiment(),
#include "experiments/list.inc"
#undef EXPERIMENT
    };
}

Lab::Lab(std::vector<Experiment> experiments) : experiments_(std::move(experiments)) {
    for (const Experiment& experiment : experiments_) types_.push_back(experiment.type);
}

const Experiment& Lab::experiment(std::string_view type) const {
    return experiments_.at(index_of(names_of(types_), type));
}

Study Lab::load(const Path& folder) const { return load_study(folder, types_); }

Study Lab::stored_design(Store& store, const std::string& id) const {
    return read_study(store.design(id), "the stored design", types_);
}

Store Lab::open(const Path& folder, Store::Access access) const {
    if (!std::filesystem::exists(study_file(folder)) && !std::filesystem::exists(data_file(folder))) load(folder);
    if (access != Store::Access::write && !has_data(data_file(folder))) {
        refuse("{} has no sessions yet. Record some with `stakes run` or `stakes simulate`.", folder.string());
    }
    // A running session checked the file as it began, and could not commit during another check.
    if (access == Store::Access::read && study_is_locked(folder)) access = Store::Access::glance;
    return open_file(data_file(folder), access);
}

Store Lab::open_file(const Path& file, Store::Access access) const {
    Schema schema{types_};
    schema.types.push_back(form_type());
    std::vector<ModelInfo> models;
    for (const Experiment& experiment : experiments_)
        std::ranges::move(experiment.models(), std::back_inserter(models));
    schema.parameters = parameter_names(models);
    return {file, std::move(schema), access};
}

Names store_if_possible(Store& store, std::string_view what, const std::function<void()>& body) {
    try {
        if (store.outdated())
            fail("the data are as an earlier release left them. `stakes upgrade STUDY` brings them up to date.");
        store.write(body);
        return {};
    } catch (const std::runtime_error& error) {
        return {fmt::format("The {} were not stored: {}", what, error.what())};
    }
}

Names models_for(const Experiment& experiment, const Names& named) {
    if (named.empty() && experiment.fitting) return experiment.fitting->default_models();
    Names all = names_of(experiment.models());
    if (index_of(named, "all") < 0)
        std::erase_if(all, [&](const std::string& model) { return index_of(named, model) < 0; });
    return all;
}

void check_models(std::span<const Experiment* const> experiments, const Names& named) {
    Names known{"all"};
    for (const Experiment* experiment : experiments)
        std::ranges::move(names_of(experiment->models()), std::back_inserter(known));
    for (const std::string& model : named) {
        if (index_of(known, model) < 0) refuse("{} is no model of these tasks. {}", model, suggest(model, known));
    }
}

}  // namespace stakes
