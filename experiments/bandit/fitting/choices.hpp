#pragma once

#include "engine/analysis/dataset.hpp"
#include "engine/formula/model.hpp"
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
    std::vector<Names> decks;     // by game, as the series numbers them; any that have no name come last
    Limits range;
    FitSettings settings;

    bool always_one_deck() const;
};

// Decks are numbered as the person met them, so that their names do not touch a fit even by rounding. For a model that
// reads `deck` they are in order. `settings` stand in for the person's own, if given.
Choices choices_of(const Dataset& data, const Person& person, const formula::Model* model = nullptr,
                   const FitSettings* settings = nullptr);

// Reads a person's choices once for all the models that can share them.
class ChoicesByModel {
public:
    ChoicesByModel(const Dataset& data, const Person& person)
        : data_(&data), person_(&person), plain_(choices_of(data, person)) {}

    // What it returns holds until the next call. Null stands for no model.
    const Choices& operator()(const formula::Model* model);

private:
    const Dataset* data_;
    const Person* person_;
    Choices plain_;
    Choices special_;
};

}  // namespace stakes::bandit
