#include "engine/analysis/dataset.hpp"

#include <algorithm>
#include <unordered_set>

#include <fmt/core.h>

namespace stakes {

std::string ConditionVersion::label() const {
    return design_version > 0 ? fmt::format("{} (design {})", name, design_version) : name;
}

Sample Dataset::numbers(const Person& person, std::string_view column) const {
    Sample values(person.count, missing);
    const Column* cells = trials.find(column);
    for (std::size_t at = 0; cells != nullptr && at < person.count; ++at) values[at] = cells->number(person.first + at);
    return values;
}

std::vector<Sample> Dataset::by_condition(const std::function<double(std::size_t)>& value) const {
    std::vector<Sample> samples(conditions.size());
    for (std::size_t person = 0; person < people.size(); ++person)
        samples[people[person].condition].push_back(has_no_group(people[person]) ? missing : value(person));
    return samples;
}

Column Dataset::by_trial(const Column& covariate) const {
    RowList rows;
    for (const Person& person : people) rows.insert(rows.end(), person.count, person.listed);
    return covariate.picked(rows);
}

bool Dataset::has_no_group(const Person& person) const {
    return !covariates.columns.empty() && conditions.size() > 1 && conditions[person.condition].name.empty();
}

std::size_t Dataset::individuals() const {
    std::unordered_set<std::string_view> seen;
    for (const Person& person : people) seen.insert(person.participant);
    return seen.size();
}

const Person* Dataset::anyone_in(int condition) const {
    const auto found = std::ranges::find(people, condition, &Person::condition);
    return found == people.end() ? nullptr : &*found;
}

Names Dataset::condition_labels() const {
    Names labels;
    for (const ConditionVersion& condition : conditions) labels.push_back(condition.label());
    return labels;
}

int Dataset::condition_named(const std::string& name) {
    const auto found = std::ranges::find(conditions, name, &ConditionVersion::name);
    const auto index = static_cast<int>(found - conditions.begin());
    if (found == conditions.end()) conditions.push_back({name});
    return index;
}

Narrowed::Narrowed(Dataset& data, std::span<const std::size_t> kept)
    : data_(&data), everyone_(std::exchange(data.people, {})) {
    for (const std::size_t index : kept) data.people.push_back(everyone_[index]);
}

}  // namespace stakes
