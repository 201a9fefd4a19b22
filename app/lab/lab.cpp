#include "app/lab/lab.hpp"

#include <algorithm>

#include "app/lab/attaching.hpp"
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

Study Lab::load_whole(const Path& folder) const { return with_files(load(folder), folder); }

Study Lab::stored_design(Store& store, const std::string& id) const {
    return read_study(store.design(id), "the stored design", types_, Idle::allow);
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
    // The estimates of a lab's own model are rows of their own table, so no new name changes the schema.
    for (const Experiment& experiment : experiments_) {
        for (const ModelInfo& model : experiment.models()) add_missing(schema.parameters, model.parameters);
    }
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

}  // namespace stakes
