#pragma once

#include "engine/importing/source.hpp"

namespace stakes {

// Sorts the rows of one person, visit and condition by game and trial, and returns whether any trial moved. Throws
// Doubt for numbers that start again, or that were mistyped.
bool put_in_order(const Source& source, RowList& rows);

}  // namespace stakes
