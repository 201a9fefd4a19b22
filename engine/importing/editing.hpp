#pragma once

#include "engine/importing/source.hpp"

// What flags and markers do to a source's cells and rows.

namespace stakes {

// Applies --recode, and takes off the apostrophes that keep text from being a formula.
void recode(FileColumn& column, const Reading& reading);
// Throws InputError if --recode or --ignore names a column that none of the sources has.
void check_flagged_columns(std::deque<Source>& sources, const Reading& reading);

// Applies --where, whose columns then count as used if one value is left. Returns the number of rows left out.
std::size_t keep_wanted_rows(Source& source);

// Practice and missed trials that look like any other would otherwise pass for the real thing.
void doubt_marked_rows(const Source& source);

// A row marked as excluded keeps only its place and its timing.
void empty_excluded_rows(Source& source);

}  // namespace stakes
