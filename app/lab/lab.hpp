#pragma once

#include "engine/analysis/experiment.hpp"
#include "engine/store/store.hpp"
#include "engine/study/study.hpp"

namespace stakes {

// Those of experiments/list.inc.
std::vector<Experiment> built_in_experiments();

// The program's experiments. This folder is what the command line and the console both call.
class Lab {
public:
    explicit Lab(std::vector<Experiment> experiments = built_in_experiments());

    std::span<const Experiment> experiments() const { return experiments_; }
    const Experiment& experiment(std::string_view type) const;
    TaskTypes types() const { return types_; }

    Study load(const Path& folder) const;
    // With the files that it names, as a session needs it.
    Study load_whole(const Path& folder) const;
    Study stored_design(Store& store, const std::string& id) const;
    // Reading throws InputError if the study has no data yet.
    Store open(const Path& folder, Store::Access access) const;
    Store open_file(const Path& file, Store::Access access) const;

private:
    std::vector<Experiment> experiments_;
    std::vector<TaskType> types_;
};

// For a command that only reads, and so must leave a read-only or an earlier release's file as it is. Returns why
// `what` were not stored, if they were not.
Names store_if_possible(Store& store, std::string_view what, const std::function<void()>& body);

}  // namespace stakes
