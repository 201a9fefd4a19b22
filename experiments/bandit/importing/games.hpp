#pragma once

#include <algorithm>
#include <vector>

#include "engine/analysis/dataset.hpp"

// Which decks a game had, where only the choices tell.

namespace stakes::bandit {

// One person's draws in one game and context.
struct Game {
    int person = 0;
    int kind = -1;  // the same for everyone's game or context of that name
    std::size_t draws = 0;
    std::vector<int> chosen;  // labels, each once
    int decks = 0;
    int family = 0;  // in Games::families, or -1 if its decks are those chosen, and others that it never names

    void add(int label);
};

struct Games {
    std::vector<Game> all;
    std::vector<int> of_row;                 // -1 where there is no choice
    std::vector<std::vector<int>> families;  // sets of labels that are offered together
    bool differ = false;                     // in their decks

    // Fills each game's `decks` and `family`. Labels are below `labels`.
    void find_decks(int labels);
    int most_decks() const { return std::ranges::max_element(all, {}, &Game::decks)->decks; }
};

// Of trials whose choices are text, by the columns `game` and `context`.
Games games_in(const Dataset& data);

}  // namespace stakes::bandit
