#pragma once

#include "app/lab/planning.hpp"

namespace stakes {

// Simulated people who played one task, as an analysis sees them.
struct Cohort {
    Dataset data;
    std::vector<Estimates> truth;  // by person

    Names parameters() const;  // that anyone has; conditions can differ in them
};

// The study cut down to each task that the options ask about, with that task's share of the models.
struct PlannedTask {
    Study study;
    const Experiment* experiment;
    std::shared_ptr<const Catalogue> catalogue;
    Names models;
    Names left_out;  // why any other that was asked for cannot play
};
std::vector<PlannedTask> planned_tasks(const Lab& lab, const Study& study, const PlanOptions& options);

Models definitions(const PlannedTask& task, const Names& models);

// Calls `job` for each of the task's models. A default one that cannot play, as matching cannot with losses, is only
// noted.
void for_each_model(const PlannedTask& task, const PlanOptions& options, Names& notes,
                    const std::function<void(const std::string&)>& job);

// With `matched`, the same people play every one of `conditions`; otherwise they are dealt out among them.
Cohort simulate_cohort(const Lab& lab, const PlannedTask& task, const std::string& model,
                       const SimulationOptions& options, const Names& conditions, bool matched, const Work& work);

}  // namespace stakes
