#include "engine/study/assignment.hpp"

#include <algorithm>

#include "engine/core/random.hpp"

namespace stakes {

int Balance::count(const std::string& condition) const {
    const auto found = places_.find(condition);
    return found == places_.end() ? 0 : static_cast<int>(found->second.size());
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
    int place = *taken.rbegin() + 1 == std::ssize(taken) ? count(condition) : 0;
    while (taken.contains(place)) ++place;
    return {condition, place};
}

}  // namespace stakes
