#pragma once

#include "engine/store/database.hpp"
#include "engine/store/schema.hpp"

namespace stakes {

// Raise it, and add a step to migration.cpp, for any change but a new table, column or view.
constexpr int format_version = 4;
constexpr int application_id = 0x53544B53;  // "STKS"

// Whether the database has this format, with every table, column and view of the schema.
bool is_up_to_date(Database& database, const Schema& schema);

// Makes it so, from an empty database or one of any earlier format. Call it in a transaction.
void migrate(Database& database, const Schema& schema);

}  // namespace stakes
