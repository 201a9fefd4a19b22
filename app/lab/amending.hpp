#pragma once

#include "app/lab/lab.hpp"
#include "engine/store/history.hpp"

namespace stakes {

using Details = std::map<Detail, std::string>;

// Gives a session these details, which also settles any that merged copies disagreed on. A first visit takes the
// person's later ones along to its new ID. Throws InputError if an ID or a label is someone else's. Returns remarks.
Names amend_session(const Lab& lab, const Path& folder, std::int64_t id, const Details& details);

// Every value that the details have had, of one session or, for 0, of all that were ever amended.
Table history_table(const Lab& lab, const Path& folder, std::int64_t id);

}  // namespace stakes
