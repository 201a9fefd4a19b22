#pragma once

#include <span>

#include "engine/core/task.hpp"
#include "engine/study/words.hpp"

namespace stakes {

using TaskTypes = std::span<const TaskType>;

struct Pay {
    std::string money = "${amount}";
    double base = 0;
    double floor = 0;

    double total(double earned) const { return std::round(std::max(floor, base + std::max(0.0, earned)) * 100) / 100; }
    std::string text(double amount) const { return TaskContext{.money = money}.as_money(amount); }
    void describe(SettingVisitor& visitor);
};

struct Equipment {
    bool photodiode = false;
    bool triggers = false;
    int onset_code = 1;
    int switch_code = 2;
    int response_code = 4;
    int feedback_code = 8;
    std::string scanner_key;

    void describe(SettingVisitor& visitor);
};

// Declared before the data, so that the report can give its results with and without them.
struct ExclusionRules {
    std::optional<double> most_damaged_share;
    double fastest_rt_ms = 150;
    std::optional<double> most_fast_share;
    std::optional<double> most_same_choice_share;
    std::optional<double> most_quiz_errors;

    bool any() const { return most_damaged_share || most_fast_share || most_same_choice_share || most_quiz_errors; }
    bool operator==(const ExclusionRules&) const = default;

    void describe(SettingVisitor& visitor);
};

struct Question {
    std::string name = "question";
    std::string ask = "Your question";
    Names options;
    double min = 0;
    double max = 120;
    std::optional<double> decimals;

    int most_decimals() const;
    void describe(SettingVisitor& visitor);
};

struct QuizQuestion {
    std::string ask = "Your question";
    Names options{"Yes", "No"};
    int correct = 1;
    std::string explanation = "Please try again.";

    void describe(SettingVisitor& visitor);
};

struct StudyTask {
    std::string name;
    std::string type;
    std::shared_ptr<Task> settings;
    std::vector<QuizQuestion> quiz;
};

struct Condition {
    std::string name;
    std::vector<std::shared_ptr<Task>> tasks;  // the study's tasks, with this condition's overrides
};

struct Study {
    explicit Study(TaskTypes known) : types(known) {}

    TaskTypes types;
    std::string title = "Untitled study";
    int seed = 1;
    std::string order = "fixed";
    std::string later_visits = "fresh";
    Names consent;
    Names debrief;
    Pay pay;
    Equipment equipment;
    ExclusionRules exclude;
    std::vector<Question> questions;
    std::vector<StudyTask> tasks;
    std::vector<Condition> conditions;
    SessionWords words;

    void describe(SettingVisitor& visitor);
    const Condition& condition(std::string_view name) const;
    // Each task has schedules and orders of its own.
    std::uint64_t task_seed(const StudyTask& task) const;
    // The keys whose presses are logged in this condition.
    std::vector<Key> task_keys(const Condition& condition) const;

private:
    void describe_task(SettingVisitor& visitor, std::size_t index);
    void describe_condition(SettingVisitor& visitor, std::size_t index);
};

}  // namespace stakes
