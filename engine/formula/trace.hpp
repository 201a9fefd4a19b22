#pragma once

#include "engine/formula/program.hpp"

namespace stakes::formula {

// What a model holds on one trial. Probabilities are NaN unless it is scored, and steps unless it learns.
struct TracedTrial {
    const Situation* situation;
    std::span<const double> needs;
    std::span<const double> probabilities;
    // Each lasting quantity as the trial begins, and then each step. A list has a number for each option.
    std::span<const double> quantities;
};

// Follows a model at one set of values, one event at a time, with the standard library's arithmetic.
class Tracer {
public:
    // The situations must outlive it.
    Tracer(const Model& model, const std::vector<Situation>& situations, std::span<const double> values);

    // What it returns holds until the next call, and is empty for a game's opening.
    TracedTrial step(std::size_t situation, const double* numbers);

private:
    void run(const Tape& tape, const double* numbers);

    const std::vector<Situation>* situations_;
    std::size_t needs_;
    SharedProgram program_;
    Sample registers_;
    Sample emitted_;
};

// Why a model has no likelihood at some values.
struct Obstacle {
    enum class Kind { unmet_need, no_bounds, undefined, impossible_choice, not_probabilities };

    Kind kind;
    std::size_t event;
    std::size_t which = 0;   // need, or parameter without bounds
    double total = missing;  // of the probabilities
};

std::optional<Obstacle> obstacle_in(const TracedTrial& trial, std::size_t event);
// For `not_probabilities`. `where` names the trial.
ModelFault fault_of(const Model& model, const Obstacle& obstacle, std::string_view where);

struct Traced {
    double log_likelihood = 0;  // NaN if there is an obstacle
    std::optional<Obstacle> obstacle;
};

using Watcher = std::function<void(std::size_t event, const TracedTrial& trial)>;

// Stops at the first obstacle.
Traced trace(const Model& model, const Series& series, std::span<const double> values, const Watcher& watch = nullptr);

}  // namespace stakes::formula
