#pragma once

#include "app/cli/command.hpp"
#include "app/lab/simulating.hpp"

namespace stakes {

inline Options simulation_options(SimulationOptions& options, const std::string& participants_help) {
    return {bounded("--participants", participants_help + "; the default is " + std::to_string(options.participants),
                    &options.participants, 1, 1e6),
            {"--model", "The model that they follow: a name, or a .toml file", &options.models},
            {"--parameter", "NAME=VALUE, NAME=LOW:HIGH or CONDITION:NAME=VALUE; others are drawn from plausible ranges",
             &options.parameters},
            bounded("--seed", "The same seed gives the same people", &options.seed, 0, 2e9)};
}

}  // namespace stakes
