#pragma once

#include "engine/core/settings.hpp"

namespace stakes {

// One argument of a command.
// A name without dashes is positional. A bool is a flag, and a list may be repeated.
struct Option {
    std::string name;
    std::string help;
    Field target;
    bool required = false;
    Names choices;
    double min = -infinity;
    double max = infinity;
    int count = 0;       // the exact number of values, for a list
    bool whole = false;  // for a list of numbers

    bool admits(double number, bool as_whole) const {
        return number >= min && number <= max && (!as_whole || number == std::round(number));
    }
};

inline Option bounded(std::string name, std::string help, Field target, double min, double max) {
    return {.name = std::move(name), .help = std::move(help), .target = target, .min = min, .max = max};
}

using Options = std::vector<Option>;

inline Options operator+(Options first, const Options& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

}  // namespace stakes
