#pragma once

#include <memory>

#include "engine/core/task.hpp"
#include "engine/model/fit.hpp"
#include "engine/model/statistics.hpp"
#include "engine/study/assignment.hpp"
#include "engine/table/table.hpp"

namespace stakes {

struct Experiment;

// Where `Dataset::trials` has a column of its source that a model asked for.
inline std::string data_column(std::string_view name) { return "data." + std::string(name); }

// A condition, as one version of the design had it. Versions whose settings differ are never pooled.
struct ConditionVersion {
    std::string name;
    int design_version = 0;  // from 1, in order of first use; 0 if the condition has only one

    std::string label() const;
};

// One participant's trials of one task, on one visit, in one condition.
struct Person {
    std::string participant;
    int visit = 1;
    int condition = 0;         // in Dataset::conditions
    std::int64_t session = 0;  // 0 for imported trials
    std::size_t first = 0;     // row of Dataset::trials
    std::size_t count = 0;
    std::shared_ptr<const Task> design;
    std::uint64_t seed = 0;      // the task's study seed
    int listed = -1;             // row of Dataset::covariates
    std::string task;            // as their session has it, with the levels of any factor that repeats it
    int stimulus_version = 0;    // the earliest that they played; 0 if they were shown nothing
    double gap_hours = missing;  // a long interruption in the middle of a task that is learnt

    std::string label() const { return participant_label(participant, visit); }
};

// The finished main trials of one task, from a study or from files. Analyses do not know which.
struct Dataset {
    const Experiment* experiment = nullptr;
    std::string task;
    bool imported = false;  // if so, designs hold only what fitting needs
    std::vector<ConditionVersion> conditions;
    std::vector<Person> people;
    Table trials;
    Models models;      // those being fitted to it
    Names all_columns;  // of its source, whether or not `trials` has them
    Table covariates;

    Sample numbers(const Person& person, std::string_view column) const;  // all NaN if there is no such column
    // A covariate, with a cell for each row of `trials`.
    Column by_trial(const Column& covariate) const;
    // One value for each person, sorted into conditions.
    std::vector<Sample> by_condition(const std::function<double(std::size_t person)>& value) const;
    // Someone to whom the table of people gives no condition is fitted, and has NaN among those values.
    bool has_no_group(const Person& person) const;
    std::size_t individuals() const;  // someone in two conditions, or on two visits, counts once

    const ModelInfo& model(std::string_view name) const { return model_named(models, name); }
    const Person* anyone_in(int condition) const;  // the first, or null
    std::string condition_label(std::size_t condition) const { return conditions[condition].label(); }
    Names condition_labels() const;
    int condition_named(const std::string& name);  // adds it if need be
};

// Narrows a dataset to some of its people while it lives, without copying their trials.
class Narrowed {
public:
    Narrowed(Dataset& data, std::span<const std::size_t> kept);
    Narrowed(const Narrowed&) = delete;
    Narrowed& operator=(const Narrowed&) = delete;
    ~Narrowed() { data_->people = std::move(everyone_); }

private:
    Dataset* data_;
    std::vector<Person> everyone_;
};

using Fits = std::vector<std::vector<Fit>>;  // by person

}  // namespace stakes
