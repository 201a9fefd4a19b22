#pragma once

#include "engine/importing/roles.hpp"

namespace stakes {

struct Imported {
    Dataset data;
    Names notes;    // what was understood
    Names remarks;  // for the experimenter alone
};

// Reads trial tables, and gives one for each experiment that they hold. Throws Doubt rather than guess.
std::vector<Imported> import_trials(std::span<const Path> files, Experiments experiments, const Reading& reading);

}  // namespace stakes
