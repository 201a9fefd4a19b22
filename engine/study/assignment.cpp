#include "engine/study/assignment.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/random.hpp"

namespace stakes {

std::string participant_label(const std::string& participant, int visit) {
    return visit > 1 ? fmt::format("{} (visit {})", participant, visit) : participant;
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
    Names names = names_of(study.conditions);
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
