#pragma once

#include "engine/importing/source.hpp"

// Gives roles the columns that flags name, and completes those that say whose a row is.

namespace stakes {

// Throws Doubt, with the unused columns that could be it, unless the role has a column.
void require_role(const Source& source, std::string_view role);

// The response and the participant, which the table of people needs.
void assign_identity(Source& source);
void assign_other_roles(Source& source);

// By the column's levels; rows where it is empty are in none.
std::vector<RowList> rows_by_level(const Column& column);

}  // namespace stakes
