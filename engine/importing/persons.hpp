#pragma once

#include "engine/importing/source.hpp"

namespace stakes {

// One participant's rows of one visit and condition, in the order played.
struct PersonRows {
    RowList rows;
    int visit = 1;
    std::string condition;
};

using RowsById = std::vector<std::vector<PersonRows>>;

// Throws Doubt or InputError where the IDs, the conditions or the order could be wrong.
RowsById rows_by_person(Source& source);

// identity.cpp: throws Doubt where one ID's trials look like several people's, or several games.
void doubt_identities(const Source& source, const RowsById& people);

}  // namespace stakes
