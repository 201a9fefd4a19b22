#include "engine/study/assignment.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/random.hpp"
#include "engine/study/visits.hpp"

namespace stakes {

std::string participant_label(const std::string& participant, int visit) {
    return visit > 1 ? fmt::format("{} (visit {})", participant, visit) : participant;
}

std::vector<Play> plays_of(const Study& study, const Assignment& assignment) {
    Names families;
    for (const StudyTask& task : study.tasks) {
        if (is_on_visit(task.visits, std::min(assignment.visit, study.visits))) add_missing(families, {task.family});
    }
    const auto count = static_cast<int>(families.size());
    const std::vector<int> order = balanced_order(study.seed, "tasks", assignment.place, count);
    std::vector<Play> plays;
    for (int turn = 0; turn < count; ++turn) {
        const std::string& family = families[study.order == "fixed" ? turn : order[turn]];
        const auto first =
            static_cast<std::size_t>(std::ranges::find(study.tasks, family, &StudyTask::family) - study.tasks.begin());
        const auto cells = static_cast<int>(std::ranges::count(study.tasks, family, &StudyTask::family));
        int deal = (assignment.deal - 1) * cells;
        for (const int cell :
             balanced_order(study.seed, "levels of " + family, assignment.place, cells, assignment.visit - 1))
            plays.push_back({first + cell, ++deal});
    }
    return plays;
}

const Condition& condition_on_visit(const Study& study, const Assignment& first, int visit) {
    const Condition& began = study.condition(first.condition);
    const auto open_on = [&](int number) {
        std::vector<const Condition*> open;
        for (const Condition& each : study.conditions) {
            if (each.arm == began.arm && is_on_visit(each.visits, number)) open.push_back(&each);
        }
        return open;
    };
    const std::vector<const Condition*> at_first = open_on(1);
    const auto start = static_cast<int>(std::ranges::find(at_first, &began) - at_first.begin());
    const auto count = static_cast<int>(at_first.size());
    // The square's row that begins with the first visit's levels. An odd square needs its mirror image too.
    const int turn = (visit - 1) % count;
    const int ahead = turn % 2 == 1 ? (turn + 1) / 2 : count - turn / 2;
    const bool mirrored = count % 2 == 1 && balanced_option(study.seed, "visits", first.place, 2) == 1;
    return *open_on(visit).at((start + (mirrored ? count - ahead : ahead)) % count);
}

void Balance::take(const Assignment& assignment) {
    places_[assignment.condition].insert(assignment.place);
    ++people_[assignment.condition];
}

int Balance::count(const std::string& condition) const {
    const auto found = people_.find(condition);
    return found == people_.end() ? 0 : found->second;
}

Assignment Balance::next(const Study& study, std::string_view booth) const {
    Names names;
    for (const Condition& condition : study.conditions) {
        if (is_on_visit(condition.visits, 1)) names.push_back(condition.name);
    }
    const auto held = [&](const std::string& name) { return count(name); };
    const int block = held(std::ranges::min(names, {}, held));
    Random(study.seed, "conditions in " + std::string(booth), block).shuffle(names);
    return next_in(std::ranges::min(names, {}, held));
}

Assignment Balance::next_in(const std::string& condition) const {
    const auto found = places_.find(condition);
    if (found == places_.end()) return {condition, 0};
    const std::set<int>& taken = found->second;
    int place = *taken.rbegin() + 1 == std::ssize(taken) ? static_cast<int>(taken.size()) : 0;
    while (taken.contains(place)) ++place;
    return {condition, place};
}

}  // namespace stakes
