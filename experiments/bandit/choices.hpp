#pragma once

#include "engine/analysis/dataset.hpp"
#include "experiments/bandit/design.hpp"

namespace stakes::bandit {

// Models work in shares of the reward range, from its midpoint. A shift then changes nothing by construction, and
// single precision is enough for the search.
struct Range {
    double least = 0;
    double most = 1;

    double width() const { return most - least; }
    double middle() const { return (least + most) / 2; }
    double share(double points) const { return (points - middle()) / width(); }
    double points(double share) const { return middle() + share * width(); }
};

// What a learner knows as a game begins.
struct Game {
    int decks = 2;
    double start = 0;    // every deck's value
    double nothing = 0;  // a reward of no points
};

struct Draw {
    int deck;
    bool opens_game;
    double reward;  // a share of the range
    int row;        // among the person's trials
};

// One person's draws, without the trials that they missed.
struct Choices {
    std::vector<Draw> draws;
    int decks = 0;
    Names names;  // of the decks that were ever chosen
    Range range;
    FitSettings settings;

    Game game(double first_reward) const;
    bool always_one_deck() const;
};

// Decks are numbered in the order that the person first chose them, so a fit depends on nobody else in the data.
Choices choices_of(const Dataset& data, const Person& person);

}  // namespace stakes::bandit
