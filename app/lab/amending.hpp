#pragma once

#include "app/lab/lab.hpp"
#include "engine/store/history.hpp"

namespace stakes {

using Details = std::map<Detail, std::string>;

inline bool shows_in_outputs(const Details& details) {
    return details.contains(Detail::participant) || details.contains(Detail::excluded) ||
           details.contains(Detail::group);
}

// Gives a session these details, which also settles any that merged copies disagreed on. A first visit takes the
// person's later ones along to its new ID. Throws InputError if an ID or a label is someone else's. Returns remarks.
Names amend_session(const Lab& lab, const Path& folder, std::int64_t id, const Details& details);

// Those that an export could not store, before a renaming or a withdrawal frees them. Call it within Store::write().
void store_exported_labels(Store& store, const Path& folder);

// Every value that the details have had, of one session or, for 0, of all that were ever amended.
Table history_table(const Lab& lab, const Path& folder, std::int64_t id);

}  // namespace stakes
