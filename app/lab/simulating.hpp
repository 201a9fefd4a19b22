#pragma once

#include "app/lab/catalogue.hpp"
#include "engine/session/simulation.hpp"

namespace stakes {

struct SimulationOptions {
    int participants = 30;
    Names models;      // at most one for each type of task; the rest use their first
    Names parameters;  // [CONDITION:]NAME=VALUE, or NAME=LOW:HIGH to draw evenly
    int seed = 1;
};

// Simulated people for a study. In a task with no model, they guess.
class Population {
public:
    // Throws InputError for a model or parameter that the study's tasks do not have.
    Population(const Lab& lab, const Study& study, const Catalogue& catalogue, const SimulationOptions& options,
               const Work& work);

    struct Member {
        std::uint64_t seed = 0;
        std::vector<Estimates> parameters;  // by task
        SimulatedSession session;
    };

    // The same number is the same person in any condition. Any thread may call this.
    Member play(int number, const Assignment& assignment, const std::string& group = {}) const;
    // How many to play before their trials are put away, which bounds the memory.
    std::size_t at_once() const;
    const std::string& model(std::size_t task) const { return models_[task].name; }

private:
    struct Given {
        std::string condition;
        std::string name;
        double low;
        double high;
    };

    Estimates given_to(std::uint64_t seed, const Names& labels) const;
    Given parse(const std::string& flag) const;

    const Lab* lab_;
    const Study* study_;
    int seed_;
    Work work_;
    Models models_;  // by task
    std::vector<Given> given_;
    int most_trials_ = 1;  // of a session
};

// Stores simulated sessions in the study, balanced over its conditions.
// Returns how many.
int record_simulation(const Lab& lab, const Path& folder, const SimulationOptions& options, const Work& work);

}  // namespace stakes
