#pragma once

#include "app/lab/tables.hpp"
#include "tests/support/sandbox.hpp"

// Simulated learners whose every trial is known, to be written down as labs would and read back.

namespace stakes {

struct LabDesign {
    enum class Cards { coins, points, iowa };

    int people = 6;
    int games = 1;
    int trials = 60;  // in a game
    int decks = 2;    // in a pair
    int pairs = 1;    // that take turns
    int offered = 0;  // of the decks, if not all
    int forced = 0;   // at the start of each game
    int reversal_every = 0;
    double misses = 0;
    Cards cards = Cards::coins;
    double keenness = 1;  // 0 for people who choose at random
};

struct LabTrial {
    int person = 0;
    int game = 0;
    int trial = 0;  // counts on through the games
    int in_game = 0;
    int pair = 0;
    std::vector<int> offered;  // from left to right
    int place = 0;
    int best = 0;
    int previous = 0;
    double gain = 0;
    double loss = 0;
    double total = 0;
    bool forced = false;
    bool missed = false;
    int noise = 0;  // from 0 to 999, and unrelated to anything

    int deck() const { return offered[place]; }
    double reward() const { return gain - loss; }
};

using LabTrials = std::vector<LabTrial>;

LabTrials play_lab(const LabDesign& design, std::uint64_t seed);

struct LabColumn {
    std::string name;
    std::function<Value(const LabTrial&)> cell;
};

using LabColumns = std::vector<LabColumn>;

std::string lab_table(std::span<const LabTrial> trials, const LabColumns& columns);

// Whether softmax fits of the selection are of those people's trials: their number, and their likelihood when it is
// worked out again from what truly happened.
bool fits_the_truth(Selection selection, const LabTrials& truth, const LabDesign& design);

struct Followed {
    std::optional<Selection> selection;  // empty if it ended in a refusal
    Names causes;
};

// Takes the first fix of each doubt, as a trusting user would.
Followed follow_first_fixes(const std::vector<Path>& files, const Flags& flags = {});

// lab_layouts.cpp
struct LabLayout {
    std::string name;
    LabDesign design;
    LabColumns columns;
    Flags flags;  // that say how to read it
};

// Those that would be misread if they were taken as they look.
std::vector<LabLayout> troubled_layouts();
// Those with further columns that change nothing.
std::vector<LabLayout> harmless_layouts();

}  // namespace stakes
