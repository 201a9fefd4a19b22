#pragma once

#include "app/lab/simulating.hpp"

namespace stakes {

// Questions about a design, answered by simulated participants who play it. Nothing is stored.
struct PlanOptions : SimulationOptions {
    std::string task;  // empty takes each in turn
    Names between;     // two conditions, for power; empty compares all
    Names versus;      // a second group's parameters, for power
    Numbers sizes{10, 20, 30, 50, 80, 120, 200};
    Path folder;  // of the study, for its own models
};

// Each model's expected behaviour in each condition, with `participants` in each.
Findings predict(const Lab& lab, const Study& study, const PlanOptions& options, const Work& work);

// True against fitted parameters, and the confusion between models, with `participants` for each model.
Findings recover(const Lab& lab, const Study& study, const PlanOptions& options, const Work& work);

// The chance of p < .05 by group size, by drawing studies from `participants` simulated people in each group.
Findings power(const Lab& lab, const Study& study, const PlanOptions& options, const Work& work);

// The mistakes in a study's own models, with those that show only on trials such as the study's.
Names mistakes_in_models(const Lab& lab, const Study& study, const Path& folder, const Work& work);

struct Planner {
    std::string name;
    std::string title;
    Findings (*plan)(const Lab&, const Study&, const PlanOptions&, const Work&);
    int participants;  // by default
    std::string participants_help;
};

inline const std::vector<Planner>& planners() {
    static const std::vector<Planner> all{
        {"predict", "Predictions", predict, 300, "Simulated people in each condition"},
        {"recover", "Recovery", recover, 100, "Simulated people for each model"},
        {"power", "Power", power, 400, "Simulated people in each group, from whom studies are drawn"}};
    return all;
}

}  // namespace stakes
