#include "engine/study/study.hpp"

#include <algorithm>

#include "engine/core/error.hpp"
#include "engine/core/hash.hpp"

namespace stakes {
namespace {

constexpr std::size_t most_options = 8;

int decimals_of(double number) {
    const Names parts = split(plain(number), '.');
    return parts.size() > 1 ? static_cast<int>(parts[1].size()) : 0;
}

template <class Item>
void check_name(SettingVisitor& visitor, const std::vector<Item>& items, std::size_t index) {
    const std::string& name = items[index].name;
    if (!is_plain_name(name))
        visitor.object("name", "must be 1 to 40 letters, digits, - or _, as it names files and columns");
    for (std::size_t earlier = 0; earlier < index; ++earlier) {
        if (fold(items[earlier].name) == fold(name))
            visitor.object("name", fmt::format("{} is taken. Choose another.", name));
    }
}

}  // namespace

void Pay::describe(SettingVisitor& visitor) {
    visitor.field(wording("money", "How a sum of money is written, such as \"{amount} €\".", {"amount"}), &money);
    visitor.field(
        {"base", "Paid for taking part, on top of what the tasks earn. Losses never come out of it.", "money", 0, 1e6},
        &base);
    visitor.field({"floor", "Nobody is paid less than this in all.", "money", 0, 1e6}, &floor);
}

void Equipment::describe(SettingVisitor& visitor) {
    visitor.field({"photodiode", "Light a patch in the top left corner while a task's timed stimulus is shown."},
                  &photodiode);
    visitor.field({"triggers", "Send codes to the serial port that `stakes machine --port` names."}, &triggers);
    visitor.field({"onset_code", "Sent when a trial's stimulus appears. 0 sends nothing.", "", 0, 255}, &onset_code);
    visitor.field({"switch_code", "Sent when the stimulus switches its state within a trial.", "", 0, 255},
                  &switch_code);
    visitor.field({"response_code", "Sent when a response key goes down.", "", 0, 255}, &response_code);
    visitor.field({"feedback_code", "Sent when a trial's outcome appears.", "", 0, 255}, &feedback_code);
    Names keys = bindable_key_names();
    keys.insert(keys.begin(), "");
    visitor.field(one_of("scanner_key", "Wait for this key before each block. Empty does not wait.", keys),
                  &scanner_key);
}

void ExclusionRules::describe(SettingVisitor& visitor) {
    visitor.field(
        {"most_damaged_share", "Exclude people with a larger share of trials that lost frames or focus.", "", 0, 1},
        &most_damaged_share);
    visitor.field({"fastest_rt_ms", "A quicker answer counts as too fast.", "ms", 0, 10'000}, &fastest_rt_ms);
    visitor.field({"most_fast_share", "Exclude people with a larger share of too-fast answers.", "", 0, 1},
                  &most_fast_share);
    visitor.field(
        {"most_same_choice_share", "Exclude people who gave one option a larger share of their choices.", "", 0, 1},
        &most_same_choice_share);
    visitor.field({"most_quiz_errors", "Exclude people with more wrong quiz answers.", "", 0, 1000}, &most_quiz_errors);
}

int Question::most_decimals() const {
    return static_cast<int>(decimals.value_or(std::max(decimals_of(min), decimals_of(max))));
}

void Question::describe(SettingVisitor& visitor) {
    visitor.field({"name", "Names the answer in the data."}, &name);
    visitor.field(wording("ask", "The question."), &ask);
    visitor.field(wording("options", "Up to 8 answers to choose from. With none, a number is typed."), &options);
    visitor.field({"min", "The least number accepted.", "", -999'999, 999'999}, &min);
    visitor.field({"max", "The greatest number accepted.", "", -999'999, 999'999}, &max);
    visitor.field({"decimals", "How many a number may have. If not given, as many as min and max have.", "", 0, 6},
                  &decimals);
    if (decimals && *decimals != std::round(*decimals)) visitor.object("decimals", "must be a whole number");
    if (most_decimals() < std::max(decimals_of(min), decimals_of(max)))
        visitor.object("decimals", "is fewer than min or max has");
    if (options.size() > most_options) visitor.object("options", "has more than 8 answers");
    if (min > max) visitor.object("min", "is above max");
}

void QuizQuestion::describe(SettingVisitor& visitor) {
    visitor.field(wording("ask", "The question."), &ask);
    visitor.field(wording("options", "2 to 8 answers to choose from."), &options);
    visitor.field({"correct", "The number of the right answer.", "", 1, most_options}, &correct);
    visitor.field(wording("explanation", "Shown after a wrong answer, before the question is asked again."),
                  &explanation);
    if (options.size() < 2 || options.size() > most_options) visitor.object("options", "needs 2 to 8 answers");
    if (correct > std::ssize(options))
        visitor.object("correct", fmt::format("must be at most {}, the number of options", options.size()));
}

void Study::describe(SettingVisitor& visitor) {
    visitor.field(aside({"title", "Heads the report. Participants do not see it."}), &title);
    visitor.field({"seed", "Fixes the schedules and the random blocks of conditions, for all participants and booths.",
                   "", 0, 2e9},
                  &seed);
    visitor.field(one_of("order", "The order of the tasks.", {"fixed", "counterbalanced"}), &order);
    visitor.field(
        one_of("later_visits", "Whether each further visit has schedules and sides of its own, or the first visit's.",
               {"fresh", "same"}),
        &later_visits);
    visitor.field(pages("consent", "Pages to agree to before anything else. A page's first line is its title."),
                  &consent);
    visitor.field(pages("debrief", "Pages shown after the last task."), &debrief);
    visitor.part(aside({"pay", "What participants are paid."}), pay);
    visitor.part(aside({"equipment", "Photodiode, triggers and scanner."}), equipment);
    visitor.part(aside({"exclude", "Rules declared beforehand. The report gives its results with and without them."}),
                 exclude);
    visitor.items(
        aside({"question", "A demographic question, asked before the tasks.", "", 0, 50}), questions.size(),
        [&](std::size_t count) { questions.assign(count, {}); },
        [&](SettingVisitor& inner, std::size_t index) {
            questions[index].describe(inner);
            check_name(inner, questions, index);
        });
    visitor.items(
        {"task", "A task. The same type may recur with other settings.", "", 1, 16}, tasks.size(),
        [&](std::size_t count) { tasks.assign(count, {}); },
        [&](SettingVisitor& inner, std::size_t index) { describe_task(inner, index); });
    if (conditions.empty()) conditions.push_back({"default", {}});
    visitor.items(
        {"condition", "A between-participant condition. Under a task's name, it lists the settings that differ.", "", 1,
         64},
        conditions.size(), [&](std::size_t count) { conditions.assign(count, {}); },
        [&](SettingVisitor& inner, std::size_t index) { describe_condition(inner, index); });
    visitor.part(aside({"words", "What participants read outside the tasks. A page's first line is its title."}),
                 words);
}

void Study::describe_task(SettingVisitor& visitor, std::size_t index) {
    StudyTask& task = tasks[index];
    visitor.field(one_of("type", "Which task this is.", names_of(types)), &task.type);
    const auto type = std::ranges::find(types, task.type, &TaskType::name);
    if (type == types.end()) return visitor.object("type", "is missing. " + suggest("", names_of(types)));
    if (task.name.empty()) task.name = task.type;
    visitor.field({"name", "Names the task in the data, and in conditions."}, &task.name);
    check_name(visitor, tasks, index);
    if (task.name == "name") visitor.object("name", "cannot be \"name\", which conditions use for their own");
    if (!task.settings) task.settings = type->make();
    task.settings->describe(visitor);
    visitor.list(aside({"quiz", "A comprehension question, asked after the instructions until it is answered right.",
                        "", 0, 20}),
                 task.quiz);
}

void Study::describe_condition(SettingVisitor& visitor, std::size_t index) {
    Condition& condition = conditions[index];
    visitor.field({"name", "Names the condition in the data."}, &condition.name);
    check_name(visitor, conditions, index);
    condition.tasks.resize(tasks.size());
    for (std::size_t at = 0; at < tasks.size(); ++at) {
        if (!tasks[at].settings) continue;
        if (!condition.tasks[at]) condition.tasks[at] = tasks[at].settings->copy();
        visitor.part({tasks[at].name, ""}, *condition.tasks[at]);
    }
}

const Condition& Study::condition(std::string_view name) const {
    const auto found = std::ranges::find(conditions, name, &Condition::name);
    if (found == conditions.end())
        refuse("the study has no condition {}. {}", name, suggest(name, names_of(conditions)));
    return *found;
}

std::uint64_t Study::task_seed(const StudyTask& task) const { return hash(task.name, seed); }

std::vector<Key> Study::task_keys(const Condition& condition) const {
    std::vector<Key> keys{Key::space};
    if (!equipment.scanner_key.empty()) keys.push_back(key_named(equipment.scanner_key));
    for (const auto& task : condition.tasks) std::ranges::copy(task->any_outline().keys, std::back_inserter(keys));
    return keys;
}

}  // namespace stakes
