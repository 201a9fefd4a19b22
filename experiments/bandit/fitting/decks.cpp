#include "experiments/bandit/fitting/decks.hpp"

#include <algorithm>
#include <map>

namespace stakes::bandit {

void sort_decks(Names& decks) {
    std::ranges::sort(decks);
    if (std::ranges::all_of(decks, [](const std::string& name) { return to_number(name).has_value(); }))
        std::ranges::stable_sort(decks, {}, [](const std::string& name) { return to_number(name); });
}

Names chosen_decks(const Table& trials) {
    Names decks = trials["choice"].levels();
    sort_decks(decks);
    return decks;
}

Names decks_in_order(Names chosen, int count) {
    sort_decks(chosen);
    if (std::ssize(chosen) >= count) return chosen;
    const int first = to_number(chosen[0]) == 0 ? 0 : 1;
    Names all;
    auto next = chosen.begin();
    for (int number = first; number < first + count; ++number)
        all.push_back(next != chosen.end() && to_number(*next) == number ? *next++ : std::to_string(number));
    return next == chosen.end() ? all : chosen;
}

std::vector<Place> places_in(const Table& trials) {
    std::map<double, Place> by_number;
    for (const Column& column : trials.columns) {
        for (const auto& [stem, member] :
             {std::pair{std::string_view("option_"), &Place::option}, {"outcome_", &Place::outcome}}) {
            if (column.name.starts_with(stem))
                by_number[to_number(column.name.substr(stem.size())).value_or(0)].*member = &column;
        }
    }
    std::vector<Place> places;
    for (const auto& [number, place] : by_number) places.push_back(place);
    return places;
}

bool offers(std::span<const Place> places, std::size_t row, const std::string& deck) {
    return std::ranges::any_of(
        places, [&](const Place& place) { return place.deck_in(row) != nullptr && *place.deck_in(row) == deck; });
}

}  // namespace stakes::bandit
