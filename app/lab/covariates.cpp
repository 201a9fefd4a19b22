#include "app/lab/covariates.hpp"

#include <algorithm>

#include "app/lab/answers.hpp"

namespace stakes {
namespace {

constexpr std::string_view factor_prefix = "factor_";

Value level_of(const Selection& selection, const Person& person, const std::string& factor) {
    const Session& session = selection.session(person.session);
    const Study& study = selection.designs.at(session.design);
    const int at = index_of(names_of(study.factors), factor);
    if (at < 0) return {};
    const std::string level = study.condition(session.condition).levels[at] +
                              std::ranges::find(study.tasks, person.task, &StudyTask::name)->levels[at];
    return level.empty() ? Value() : level;
}

// By session. A visit that was not asked a questionnaire has the scores of the person's earliest visit that was.
std::map<std::int64_t, Sample> scores_by_session(Store& store, const Selection& selection, const Names& names) {
    const Answers answers = load_answers(store, selection);
    std::map<std::pair<std::string, std::string>, std::map<int, std::int64_t>> visits;
    for (const auto& [id, answered] : answers) visits[selection.session(id).person()][selection.session(id).visit] = id;
    std::map<std::int64_t, Sample> scores;
    for (const auto& [id, own] : answers) {
        std::vector<Answered> answered = own;
        for (const auto& [visit, other] : visits[selection.session(id).person()]) {
            for (const Answered& each : answers.at(other)) {
                const auto is_same = [&](const Answered& known) {
                    return known.questionnaire->name == each.questionnaire->name;
                };
                if (std::ranges::none_of(answered, is_same)) answered.push_back(each);
            }
        }
        scores[id] = scores_of(answered, names);
    }
    return scores;
}

}  // namespace

void add_study_covariates(Store& store, Selection& selection) {
    Names factors;
    for (const auto& [id, study] : selection.designs) add_missing(factors, names_of(study.factors));
    const Names scored = score_names(selection);
    const std::map<std::int64_t, Sample> scores =
        scored.empty() ? std::map<std::int64_t, Sample>() : scores_by_session(store, selection, scored);
    const bool any_group =
        std::ranges::any_of(selection.sessions, [](const Session& session) { return !session.group.empty(); });
    const bool any_gap = std::ranges::any_of(selection.datasets, [](const Dataset& data) {
        return std::ranges::any_of(data.people, [](const Person& person) { return person.gap_hours > 0; });
    });
    for (Dataset& data : selection.datasets) {
        const auto add = [&](std::string name, const std::function<Value(const Person&)>& value) {
            Column& column = data.covariates.columns.emplace_back(std::move(name));
            for (int row = 0; Person & person : data.people) {
                person.listed = row++;
                column.add(value(person));
            }
        };
        if (any_group)
            add("group", [&](const Person& person) {
                const std::string& group = selection.session(person.session).group;
                return group.empty() ? Value() : group;
            });
        for (const std::string& factor : factors)
            add(std::string(factor_prefix) + factor,
                [&](const Person& person) { return level_of(selection, person, factor); });
        for (std::size_t at = 0; at < scored.size(); ++at)
            add(scored[at], [&](const Person& person) {
                return scores.contains(person.session) ? scores.at(person.session)[at] : missing;
            });
        if (any_gap) add("gap_hours", [](const Person& person) { return person.gap_hours; });
    }
}

Columns covariate_columns(const Table& covariates) {
    Columns columns;
    for (const Column& column : covariates.columns) {
        if (column.name == "group") {
            columns.push_back({column.name, "The group that the experimenter recorded"});
        } else if (column.name.starts_with(factor_prefix)) {
            columns.push_back({column.name, "The level of that factor"});
        } else {
            const bool is_gap = column.name == "gap_hours";
            columns.push_back({.name = column.name,
                               .help = is_gap ? "A long interruption in the middle of the task"
                                              : "The score of that questionnaire or subscale",
                               .type = Type::real});
        }
    }
    return columns;
}

}  // namespace stakes
