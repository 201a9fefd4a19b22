#pragma once

#include "app/lab/selection.hpp"
#include "tests/support/sandbox.hpp"

// Simulated softmax learners that owe nothing to the product's own models.

namespace stakes {

struct Learner {
    std::string participant;
    std::string condition;
    double alpha = 0.4;
    double gamma = 0.6;
    double habit = 0;  // added to the log weight of the deck chosen last
};

// As a trial table: two decks of cards from 1 to 10, whose better one changes every 20 trials.
std::string trials_of(std::span<const Learner> learners, int trials, std::uint64_t seed);

// A trial table, with these models chosen for it.
Dataset dataset_of(std::string_view table, const Names& models);

// Null if there is none of that name.
const Table* table_named(const Findings& findings, std::string_view name);

}  // namespace stakes
