#include "app/lab/checking.hpp"

#include <algorithm>

#include "engine/core/error.hpp"
#include "engine/study/assignment.hpp"
#include "engine/study/visits.hpp"
#include "engine/study/writing.hpp"
#include "engine/text/typesetter.hpp"

namespace stakes {
namespace {

void gather_wording(const SettingNode& node, const std::string& path,
                    std::vector<std::pair<std::string, std::string>>& found) {
    if (node.setting.wording) {
        const auto* one = std::get_if<std::string>(&node.value);
        const std::string text = one != nullptr ? *one : join(std::get<Names>(node.value), " ");
        // Every font has ASCII, and shaping it all would delay the session.
        if (std::ranges::any_of(text, [](char letter) { return static_cast<unsigned char>(letter) > 126; }))
            found.emplace_back(path, text);
    }
    for (const SettingNode& child : node.children) {
        gather_wording(child, path + (path.empty() || child.setting.name.empty() ? "" : ".") + child.setting.name,
                       found);
    }
}

// What is valid, but was probably left unfinished.
Names loose_ends(const Study& study) {
    Names found;
    const auto unasked = [](const auto& question) {
        return question.ask == std::remove_cvref_t<decltype(question)>().ask;
    };
    if (std::ranges::any_of(study.questions, unasked))
        found.push_back(fmt::format("A question still reads “{}”.", Question().ask));
    for (const StudyTask& task : study.tasks) {
        if (std::ranges::any_of(task.quiz, unasked))
            found.push_back(fmt::format("{}: a quiz question still reads “{}”.", task.name, QuizQuestion().ask));
    }
    std::map<std::string, std::string> first_with;
    for (const Questionnaire& each : study.questionnaires) {
        if (std::ranges::any_of(each.items, unasked))
            found.push_back(fmt::format("{}: an item still reads “{}”.", each.name, Item().ask));
    }
    for (const Condition& condition : study.declared_conditions) {
        std::string settings;
        for (const auto& task : condition.tasks) settings += to_toml(setting_tree(*task), "", Comments::without);
        if (const auto [first, fresh] = first_with.emplace(settings, condition.name); !fresh)
            found.push_back(
                fmt::format("The conditions {} and {} have the same settings.", first->second, condition.name));
    }
    return found;
}

Outline outline_of_session(const Study& study, const Condition& condition, int visit) {
    Outline sum{.minutes = 0.5 * static_cast<double>(study.consent.size() + study.debrief.size()) +
                           0.15 * static_cast<double>(study.questions.size()),
                .any_rate = true};
    for (const Questionnaire& each : study.questionnaires)
        sum.minutes += is_on_visit(each.visits, visit) ? 0.1 * static_cast<double>(each.items.size() + 1) : 0;
    for (const auto& [index, deal] : plays_of(study, {condition.name, 0, study.deal_on(visit), visit})) {
        const Outline own = condition.tasks[index]->outline(seed_of_deal(study.task_seed(study.tasks[index]), deal));
        sum = {sum.trials + own.trials,
               sum.minutes + own.minutes,
               sum.least_pay + own.least_pay,
               sum.most_pay + own.most_pay,
               std::max(sum.degrees, own.degrees),
               {},
               {},
               sum.any_rate && own.any_rate};
    }
    return sum;
}

}  // namespace

Overview overview(const Study& study, std::span<const Condition> conditions, int visit) {
    Overview all;
    for (int number = 1; number <= study.visits; ++number) {
        if (visit != 0 && number != std::min(visit, study.visits)) continue;
        for (const Condition& condition : conditions) {
            if (visit == 0 && !is_on_visit(condition.visits, number)) continue;
            const Outline sum = outline_of_session(study, condition, number);
            all = {std::max(all.most_trials, sum.trials),
                   std::min(all.least_minutes, sum.minutes),
                   std::max(all.most_minutes, sum.minutes),
                   std::min(all.least_pay, study.pay.total(sum.least_pay)),
                   std::max(all.most_pay, study.pay.total(sum.most_pay)),
                   std::max(all.degrees, sum.degrees),
                   all.any_rate && sum.any_rate};
        }
    }
    return all;
}

std::string plan_text(const Study& study) {
    constexpr std::array ways{"between participants", "within a session, in counterbalanced order",
                              "from visit to visit"};
    std::string text = fmt::format("Tasks: {}, in {} order. Conditions: {}.", join(names_of(study.declared_tasks)),
                                   study.order, join(names_of(study.conditions)));
    for (const Factor& factor : study.factors)
        text += fmt::format("\nFactor {}: {}, {}.", factor.name, join(names_of(factor.levels)),
                            ways.at(static_cast<std::size_t>(factor.how())));
    if (!study.groups.empty()) text += fmt::format("\nGroups, each balanced on its own: {}.", join(study.groups));
    for (int visit = 1; visit <= study.visits && study.visits > 1; ++visit) {
        Names tasks;
        for (const StudyTask& task : study.declared_tasks)
            add_missing(tasks, is_on_visit(task.visits, visit) ? Names{task.name} : Names());
        text += fmt::format("\nVisit {}: {}.", visit, join(tasks));
    }
    for (const Questionnaire& each : study.questionnaires) {
        Names scores;
        for (const ItemSet& scale : each.scales()) {
            const auto reversed =
                std::ranges::count_if(scale.items, [&](std::size_t item) { return each.items[item].reversed; });
            scores.push_back(
                fmt::format("{} is the {} of {} ({} reversed)", scale.name, each.score, scale.items.size(), reversed));
        }
        text += fmt::format("\nQuestionnaire {}: {}, {} the tasks{}{}.", each.name, counted(each.items.size(), "item"),
                            each.when, scores.empty() ? "" : "; ", join(scores));
    }
    return text;
}

std::string overview_text(const Study& study) {
    const Overview all = overview(study, study.conditions);
    const std::string least = plain(std::max(1.0, all.least_minutes), 0);
    const std::string most = plain(std::max(1.0, all.most_minutes), 0);
    return fmt::format("{}: about {} min. Pay: {} to {}.", study.visits > 1 ? "Duration of a visit" : "Duration",
                       least == most ? most : least + " to " + most, study.pay.text(all.least_pay),
                       study.pay.text(all.most_pay));
}

void check_glyphs(const Study& study) {
    std::vector<std::pair<std::string, std::string>> texts;
    gather_wording(setting_tree(study), "", texts);
    for (const auto& [path, text] : texts) {
        if (const std::string lacking = Typesetter().missing_glyphs(text); !lacking.empty()) {
            refuse(
                "study.toml: no installed font has the characters {} in {}. Install one that does, such as "
                "fonts-noto-core or fonts-noto-cjk.",
                lacking, path);
        }
    }
}

void check_scanner_key(const Study& study) {
    if (study.equipment.scanner_key.empty()) return;
    const Key pulse = key_named(study.equipment.scanner_key);
    const auto refuse_it = [&](const std::string& effect) {
        refuse("study.toml: equipment.scanner_key is {}, so each of the scanner's pulses would {}.",
               study.equipment.scanner_key, effect);
    };
    if (pulse == Key::space) refuse_it("turn a page. Set the scanner to send another key");
    for (const Condition& condition : study.conditions) {
        for (std::size_t index = 0; index < study.tasks.size(); ++index) {
            const std::vector<Key> keys = condition.tasks[index]->any_outline().keys;
            // A task that names no button of its own answers to any.
            if (std::ranges::count(keys, pulse) > 0 || (is_button(pulse) && std::ranges::none_of(keys, is_button)))
                refuse_it(fmt::format("be an answer in {}. Give that task other {}", study.tasks[index].name,
                                      is_button(pulse) ? "buttons" : "keys"));
        }
    }
}

Findings review(const Lab& lab, const Study& study, const Work& work) {
    Findings findings{loose_ends(study)};
    for (std::size_t index = 0; index < study.tasks.size(); ++index) {
        const StudyTask& task = study.tasks[index];
        std::vector<std::pair<std::string, std::vector<const Condition*>>> versions;
        for (const Condition& condition : study.conditions) {
            const std::string print = task_fingerprint(study, *condition.tasks[index]);
            auto same = std::ranges::find(versions, print, [](const auto& version) { return version.first; });
            (same == versions.end() ? versions.emplace_back(print, 0) : *same).second.push_back(&condition);
        }
        for (const auto& [print, conditions] : versions) {
            const Task& design = *conditions[0]->tasks[index];
            Names names;
            for (const Condition* condition : conditions) names.push_back(condition->name);
            Advice advice = lab.experiment(task.type).reporting->advise(design, study.task_seed(task), work);
            Section& section = advice.section;
            section.title = versions.size() == 1 ? task.name : fmt::format("{} in {}", task.name, join(names));
            Names lines = design.outline(study.task_seed(task)).description;
            section.paragraphs.insert(section.paragraphs.begin(), lines.begin(), lines.end());
            for (const std::string& warning : advice.warnings)
                findings.headlines.push_back(fmt::format("{}: {}", section.title, warning));
            findings.sections.push_back(std::move(section));
        }
    }
    return findings;
}

}  // namespace stakes
