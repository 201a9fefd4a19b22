#include "engine/analysis/dataset.hpp"

#include <algorithm>
#include <unordered_set>

namespace stakes {

Sample Dataset::numbers(const Person& person, std::string_view column) const {
    Sample values(person.count, missing);
    const Column* cells = trials.find(column);
    for (std::size_t at = 0; cells != nullptr && at < person.count; ++at) values[at] = cells->number(person.first + at);
    return values;
}

std::vector<Sample> Dataset::by_condition(const std::function<double(std::size_t)>& value) const {
    std::vector<Sample> samples(conditions.size());
    for (std::size_t person = 0; person < people.size(); ++person)
        samples[people[person].condition].push_back(value(person));
    return samples;
}

std::size_t Dataset::individuals() const {
    std::unordered_set<std::string_view> seen;
    for (const Person& person : people) seen.insert(person.individual());
    return seen.size();
}

const Person* Dataset::anyone_in(int condition) const {
    const auto found = std::ranges::find(people, condition, &Person::condition);
    return found == people.end() ? nullptr : &*found;
}

int Dataset::condition_named(const std::string& name) {
    if (index_of(conditions, name) < 0) conditions.push_back(name);
    return index_of(conditions, name);
}

Narrowed::Narrowed(Dataset& data, std::span<const std::size_t> kept)
    : data_(&data), everyone_(std::exchange(data.people, {})) {
    for (const std::size_t index : kept) data.people.push_back(everyone_[index]);
}

}  // namespace stakes
