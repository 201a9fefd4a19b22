#pragma once

#include "engine/importing/source.hpp"

// What it could mean that a column cuts one ID's trials into pieces.

namespace stakes {

enum class Piece { unknown, person, sample, visit, game, task };

// What the column's name suggests that each of its values is.
Piece piece_named(const std::string& header);

// How a column's values follow one another on some trials.
struct Runs {
    Runs(const Source& source, const Column& column, const RowList& rows);

    std::size_t trials = 0;
    std::size_t runs = 0;
    std::size_t values = 0;

    bool takes_turns() const { return runs > values && trials < 4 * runs; }
    bool is_in_blocks() const { return runs == values; }
};

// Whether nothing but `id`, or the name of the only file, says whose the trials are.
bool has_weak_ids(const Source& source);
// Whether each of its values occurs under one ID only.
bool is_nested_in_ids(const Source& source, const Column& column);
// Whether these rows of one ID come in long stretches, with other rows between them.
bool lie_apart(const Source& source, const RowList& rows);

// The reading in which each value of that column is a game, within any that there are already.
Fix game_fix(const Source& source, const std::string& name);
// The readings in which that column parts those rows.
Fixes ways_to_split(const Source& source, const FileColumn& column, const RowList& rows);
// For the likeliest of the columns, or for the stretches themselves if there is none.
Fixes ways_to_split(const Source& source, std::vector<const FileColumn*> columns, const RowList& rows);

// The unused columns within whose values no trial of these rows has the number of another.
std::vector<const FileColumn*> columns_that_renumber(const Source& source, const RowList& rows, const Cells& numbers);

}  // namespace stakes
