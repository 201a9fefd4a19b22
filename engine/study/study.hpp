#pragma once

#include <span>

#include "engine/core/task.hpp"
#include "engine/study/questionnaire.hpp"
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
    std::optional<double> most_attention_errors;

    bool any() const {
        return most_damaged_share || most_fast_share || most_same_choice_share || most_quiz_errors ||
               most_attention_errors;
    }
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

using TaskVariants = std::vector<std::shared_ptr<Task>>;  // a study's tasks, with some settings changed

struct StudyTask {
    std::string name;
    std::string type;
    std::shared_ptr<Task> settings;
    std::vector<QuizQuestion> quiz;
    Numbers visits;
    std::string family;  // the declared task that it plays
    Names levels;        // by factor; empty for one that does not repeat it
};

struct Condition {
    std::string name;
    TaskVariants tasks;
    Names levels;          // by factor; empty for one that varies within a session
    std::string arm;       // the part of its name that a participant keeps from visit to visit
    std::string declared;  // the condition that the levels are crossed with
    Numbers visits;        // on which its levels may be given; empty is all
};

struct Level {
    std::string name;
    Numbers visits;
    TaskVariants tasks;
};

struct Factor {
    enum class Varies { between, within, visits };

    std::string name = "factor";
    std::string varies = "between";
    Names tasks;
    std::vector<Level> levels{{"first"}, {"second"}};

    Varies how() const;
};

constexpr auto spellings(Factor::Varies /*varies*/) { return std::array{"between", "within", "visits"}; }

// A file that the design names. Its digest makes it a part of the design.
struct StudyFile {
    std::string name;
    std::string digest;
    std::shared_ptr<const std::string> bytes;  // null until they are needed

    void describe(SettingVisitor& visitor);
};

// What analyses compare: the people of a group, in a condition, as they play a task at its levels.
struct Cell {
    std::string group;
    const Condition* condition;
    const StudyTask* task;
    std::shared_ptr<Task> design;  // the task's settings in that condition

    std::string name() const;
    // Each name that stands for all or a part of it.
    Names labels() const;
};

// Joined by _, without the name of a study's only condition.
std::string joined_name(Names parts);

struct Study {
    static constexpr std::string_view only_condition = "default";

    explicit Study(TaskTypes known) : types(known) {}

    TaskTypes types;
    std::string title = "Untitled study";
    int seed = 1;
    std::string order = "fixed";
    int visits = 1;
    std::string later_visits = "fresh";
    Names groups;
    Names consent;
    Names debrief;
    Pay pay;
    Equipment equipment;
    ExclusionRules exclude;
    std::vector<Question> questions;
    std::vector<Questionnaire> questionnaires;
    std::vector<StudyTask> declared_tasks;
    std::vector<Condition> declared_conditions;
    std::vector<Factor> factors;
    SessionWords words;
    std::vector<StudyFile> files;

    // Those declared, crossed with the factors. Both are empty if the settings have a problem.
    std::vector<StudyTask> tasks;
    std::vector<Condition> conditions;

    void describe(SettingVisitor& visitor);
    const Condition& condition(std::string_view name) const;
    int deal_on(int visit) const { return later_visits == "fresh" ? visit : 1; }
    // `groups`, or one without a name.
    Names groups_or_one() const { return groups.empty() ? Names{""} : groups; }
    Cell cell(const std::string& group, const Condition& condition, std::size_t task) const;
    std::vector<Cell> cells() const;
    bool has_factor(Factor::Varies how) const;
    // Each task has schedules and orders of its own.
    std::uint64_t task_seed(const StudyTask& task) const;
    // The keys whose presses are logged in this condition.
    std::vector<Key> task_keys(const Condition& condition) const;

private:
    void describe_outside_tasks(SettingVisitor& visitor);
    void describe_task(SettingVisitor& visitor, std::size_t index);
    void describe_variants(SettingVisitor& visitor, TaskVariants& variants);
    void describe_factor(SettingVisitor& visitor, std::size_t index);
    void check_plan(SettingVisitor& visitor) const;
};

}  // namespace stakes
