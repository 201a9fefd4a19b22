#pragma once

#include "engine/analysis/dataset.hpp"
#include "engine/formula/series.hpp"
#include "experiments/bandit/design.hpp"

namespace stakes::bandit {

// What a game's opening gives a model: the reward range, and the start value that the settings ask for.
std::array<double, 3> game_numbers(const Limits& range, const FitSettings& settings, double first_card);
// What a trial does. Without a `gain` of its own, the gain and the loss are the reward's two parts.
std::array<double, 4> trial_numbers(int trial, double reward, double gain = missing);

// One person's games as a model reads them, without the trials that they missed.
struct Choices {
    struct Origin {
        int row;  // among the person's trials
        int game;
    };

    formula::Series series;
    std::vector<Origin> origins;  // by event
    std::vector<Names> decks;     // by game, in order; any that nobody chose have no name and come last
    Limits range;
    FitSettings settings;

    bool always_one_deck() const;
};

// `columns` are the model's further ones. `settings` stand in for the person's own, if given.
Choices choices_of(const Dataset& data, const Person& person, const Names& columns = {},
                   const FitSettings* settings = nullptr);

}  // namespace stakes::bandit
