#include "engine/study/study.hpp"

#include <algorithm>

#include "engine/core/error.hpp"
#include "engine/core/hash.hpp"
#include "engine/study/crossing.hpp"
#include "engine/study/visits.hpp"

namespace stakes {
namespace {

constexpr std::size_t most_options = 8;

int decimals_of(double number) {
    const Names parts = split(plain(number), '.');
    return parts.size() > 1 ? static_cast<int>(parts[1].size()) : 0;
}

template <class Test>
bool any_questionnaire_item(const Study& study, Test test) {
    return std::ranges::any_of(study.questionnaires, [&](const Questionnaire& each) {
        return !each.items_file.empty() || std::ranges::any_of(each.items, test);
    });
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
    if (!triggers)
        visitor.idle({"onset_code", "switch_code", "response_code", "feedback_code"}, "unless triggers = true");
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
    visitor.field({"most_attention_errors", "Exclude people who fail or skip more attention checks.", "", 0, 1000},
                  &most_attention_errors);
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
    if (!options.empty()) visitor.idle({"min", "max", "decimals"}, "on a question with options");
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

void StudyFile::describe(SettingVisitor& visitor) {
    visitor.field({"name"}, &name);
    visitor.field({"digest"}, &digest);
}

Factor::Varies Factor::how() const { return named<Varies>(varies).value_or(Varies::between); }

void Study::describe(SettingVisitor& visitor) {
    describe_outside_tasks(visitor);
    visitor.list({"task", "A task. The same type may recur with other settings.", "", 1, 16}, declared_tasks,
                 [&](SettingVisitor& inner, std::size_t index) { describe_task(inner, index); });
    if (declared_conditions.empty()) declared_conditions.push_back({std::string(only_condition)});
    visitor.list(
        {"condition", "A between-participant condition. Under a task's name, it lists the settings that differ.", "", 1,
         64},
        declared_conditions, [&](SettingVisitor& inner, std::size_t index) {
            inner.field({"name", "Names the condition in the data."}, &declared_conditions[index].name);
            check_name(inner, declared_conditions, index);
            describe_variants(inner, declared_conditions[index].tasks);
        });
    visitor.list({"factor", "A factor. It is crossed with the others, and with the conditions.", "", 0, 6}, factors,
                 [&](SettingVisitor& inner, std::size_t index) { describe_factor(inner, index); });
    visitor.list(aside({"questionnaire", "A questionnaire, whose scores are computed and exported.", "", 0, 30}),
                 questionnaires, [&](SettingVisitor& inner, std::size_t index) {
                     questionnaires[index].describe(inner);
                     check_name(inner, questionnaires, index);
                     check_visits(inner, questionnaires[index].visits, visits);
                 });
    visitor.part(aside({"words", "What participants read outside the tasks. A page's first line is its title."}),
                 words);
    // Only a stored design has any, and a study.toml that was copied from one has them read anew.
    visitor.list({"file"}, files);
    if (files.empty()) visitor.idle({"file"}, "");

    if (declared_tasks.size() == 1) visitor.idle({"order"}, "with one task");
    if (visitor.sound()) cross_factors(*this, visitor);
    if (visitor.sound()) check_plan(visitor);
}

void Study::describe_outside_tasks(SettingVisitor& visitor) {
    visitor.field(aside({"title", "Heads the report. Participants do not see it."}), &title);
    visitor.field({"seed", "Fixes the schedules and the random blocks of conditions, for all participants and booths.",
                   "", 0, 2e9},
                  &seed);
    visitor.field(one_of("order", "The order of the tasks.", {"fixed", "counterbalanced"}), &order);
    visitor.field(
        {"visits", "How many sessions each participant is to have. Analyses use them all.", "", 1, most_visits},
        &visits);
    visitor.field(
        one_of("later_visits", "Whether each further visit has schedules and sides of its own, or the first visit's.",
               {"fresh", "same"}),
        &later_visits);
    visitor.field(
        {"groups", "Groups that people belong to already, such as patients and controls. Each session is told which."},
        &groups);
    for (const std::string& group : groups) {
        if (group == only_condition) visitor.object("groups", "cannot have \"default\", which stands for no condition");
        if (!is_plain_name(group) || std::ranges::count(groups, fold(group), fold) > 1 || groups.size() == 1)
            visitor.object("groups", "needs two or more different names, each of 1 to 40 letters, digits, - or _");
    }
    visitor.field(pages("consent", "Pages to agree to before anything else. A page's first line is its title."),
                  &consent);
    visitor.field(pages("debrief", "Pages shown after the last task."), &debrief);
    visitor.part(aside({"pay", "What participants are paid."}), pay);
    visitor.part(aside({"equipment", "Photodiode, triggers and scanner."}), equipment);
    visitor.part(aside({"exclude", "Rules declared beforehand. The report gives its results with and without them."}),
                 exclude);
    visitor.list(aside({"question", "A demographic question, asked before the tasks.", "", 0, 50}), questions,
                 [&](SettingVisitor& inner, std::size_t index) {
                     questions[index].describe(inner);
                     check_name(inner, questions, index);
                 });
}

void Study::describe_task(SettingVisitor& visitor, std::size_t index) {
    StudyTask& task = declared_tasks[index];
    visitor.field(one_of("type", "Which task this is.", names_of(types)), &task.type);
    const auto type = std::ranges::find(types, task.type, &TaskType::name);
    if (type == types.end()) return visitor.object("type", "is missing. " + suggest("", names_of(types)));
    if (task.name.empty()) task.name = task.type;
    visitor.field({"name", "Names the task in the data, and in conditions."}, &task.name);
    check_name(visitor, declared_tasks, index);
    if (task.name == "name") visitor.object("name", "cannot be \"name\", which conditions use for their own");
    visitor.field(visits_setting("Those on which it is played. Empty is all."), &task.visits);
    check_visits(visitor, task.visits, visits);
    if (visits == 1) visitor.idle({"visits"}, "in a study of one visit");
    if (!task.settings) task.settings = type->make();
    task.settings->describe(visitor);
    visitor.list(aside({"quiz", "A comprehension question, asked after the instructions until it is answered right.",
                        "", 0, 20}),
                 task.quiz);
}

void Study::describe_variants(SettingVisitor& visitor, TaskVariants& variants) {
    variants.resize(declared_tasks.size());
    for (std::size_t at = 0; at < declared_tasks.size(); ++at) {
        if (!declared_tasks[at].settings) continue;
        if (!variants[at]) variants[at] = declared_tasks[at].settings->copy();
        visitor.part({declared_tasks[at].name, ""}, *variants[at]);
    }
}

void Study::describe_factor(SettingVisitor& visitor, std::size_t index) {
    using enum Factor::Varies;
    Factor& factor = factors[index];
    visitor.field({"name", "Names the factor in the data."}, &factor.name);
    check_name(visitor, factors, index);
    visitor.field(one_of("varies", "Between participants, within a session, or from one visit to the next.",
                         {"between", "within", "visits"}),
                  &factor.varies);
    visitor.field(
        {"tasks", "Those that are played once at each level. Empty takes those that a level changes, or else all."},
        &factor.tasks);
    if (factor.how() != within) visitor.idle({"tasks"}, "unless varies = \"within\"");
    if (factor.how() == Factor::Varies::visits && this->visits == 1)
        visitor.object("varies", "is \"visits\", but the study has one. Set visits at the top of the file.");
    for (const std::string& task : factor.tasks) {
        if (index_of(names_of(declared_tasks), task) < 0)
            visitor.object("tasks", fmt::format("has {}, which is no task here. {}", task,
                                                suggest(task, names_of(declared_tasks))));
    }
    visitor.list(
        {"level", "A level. Under a task's name, it lists the settings that differ.", "", 2, 16}, factor.levels,
        [&](SettingVisitor& inner, std::size_t at) {
            Level& level = factor.levels[at];
            inner.field({"name", "Names the level in the data."}, &level.name);
            check_name(inner, factor.levels, at);
            if (level.name == only_condition)
                inner.object("name", "cannot be \"default\", which stands for no condition");
            inner.field(
                visits_setting("Those on which everyone has this level. Empty leaves the order to be counterbalanced."),
                &level.visits);
            check_visits(inner, level.visits, this->visits);
            if (factor.how() != Factor::Varies::visits) inner.idle({"visits"}, "unless varies = \"visits\"");
            describe_variants(inner, level.tasks);
        });
    const bool is_fixed = std::ranges::any_of(factor.levels, [](const Level& level) { return !level.visits.empty(); });
    for (int visit = 1; is_fixed && visit <= this->visits; ++visit) {
        const auto given =
            std::ranges::count_if(factor.levels, [&](const Level& level) { return is_on_visit(level.visits, visit); });
        if (given != 1)
            visitor.object(
                "level",
                fmt::format("needs visits on every level or on none, and one level for each visit. Visit {} has {}.",
                            visit, given));
    }
}

void Study::check_plan(SettingVisitor& visitor) const {
    for (int visit = 1; visit <= visits; ++visit) {
        if (std::ranges::none_of(tasks, [&](const StudyTask& task) { return is_on_visit(task.visits, visit); }))
            visitor.object("visits", fmt::format("is {}, but no task is played on visit {}", visits, visit));
    }
    for (const Questionnaire& each : questionnaires) {
        if (index_of(names_of(tasks), each.name) >= 0 || index_of(names_of(declared_tasks), each.name) >= 0)
            visitor.object("questionnaire", fmt::format("{} has the name of a task. Choose another.", each.name));
    }
    if (exclude.most_attention_errors &&
        !any_questionnaire_item(*this, [](const Item& item) { return item.expected.has_value(); }))
        visitor.object("exclude",
                       "has most_attention_errors, which has no effect without an attention check. Remove it.");
}

std::string joined_name(Names parts) {
    std::erase(parts, "");
    std::erase(parts, Study::only_condition);
    return parts.empty() ? std::string(Study::only_condition) : join(parts, "_");
}

std::string Cell::name() const { return joined_name({group, condition->name, joined_name(task->levels)}); }

Names Cell::labels() const {
    Names all{name()};
    for (const Names& more :
         {Names{group, condition->name, condition->arm, condition->declared}, condition->levels, task->levels})
        add_missing(all, more);
    std::erase(all, "");
    return all;
}

Cell Study::cell(const std::string& group, const Condition& condition, std::size_t task) const {
    return {group, &condition, &tasks[task], condition.tasks[task]};
}

std::vector<Cell> Study::cells() const {
    std::vector<Cell> all;
    for (const std::string& group : groups_or_one()) {
        for (const Condition& condition : conditions) {
            for (std::size_t task = 0; task < tasks.size(); ++task) all.push_back(cell(group, condition, task));
        }
    }
    return all;
}

bool Study::has_factor(Factor::Varies how) const { return std::ranges::count(factors, how, &Factor::how) > 0; }

const Condition& Study::condition(std::string_view name) const {
    const auto found = std::ranges::find(conditions, name, &Condition::name);
    if (found == conditions.end())
        refuse("the study has no condition {}. {}", name, suggest(name, names_of(conditions)));
    return *found;
}

std::uint64_t Study::task_seed(const StudyTask& task) const { return hash(task.family, seed); }

std::vector<Key> Study::task_keys(const Condition& condition) const {
    std::vector<Key> keys{Key::space};
    if (!equipment.scanner_key.empty()) keys.push_back(key_named(equipment.scanner_key));
    for (const auto& task : condition.tasks) std::ranges::copy(task->any_outline().keys, std::back_inserter(keys));
    return keys;
}

}  // namespace stakes
