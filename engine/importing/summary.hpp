#pragma once

#include "engine/importing/import.hpp"

namespace stakes {

// What was understood, in a few lines. `filtered` rows were left out by --where.
Names summary_of(const Import& import, std::size_t filtered);

// "40", or "38 to 40".
std::string span_of(const Sample& values);

}  // namespace stakes
