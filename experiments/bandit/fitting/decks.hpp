#pragma once

#include "engine/table/table.hpp"

namespace stakes::bandit {

// Into the order in which formulas number them: by value if all the names are numbers, and otherwise as text.
void sort_decks(Names& decks);

// Those that anyone chose, in that order.
Names chosen_decks(const Table& trials);
// Where decks are numbered from 1 or 0, one that nobody chose keeps its place among the `count`.
Names decks_in_order(Names chosen, int count);

// The columns option_N and outcome_N of one N. Either may be absent.
struct Place {
    const Column* option = nullptr;
    const Column* outcome = nullptr;

    // The deck that it offered on a trial, or null.
    const std::string* deck_in(std::size_t row) const {
        return option == nullptr || option->empty(row) ? nullptr : &option->levels()[option->level(row)];
    }
};

std::vector<Place> places_in(const Table& trials);
bool offers(std::span<const Place> places, std::size_t row, const std::string& deck);

inline bool names_options(std::span<const Place> places) { return !places.empty() && places[0].option != nullptr; }

}  // namespace stakes::bandit
