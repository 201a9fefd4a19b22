#pragma once

#include "engine/store/store.hpp"

namespace stakes {

struct Merged {
    std::size_t added = 0;
    std::size_t extended = 0;  // sessions that went on, or were annotated, in the other copy
    std::size_t unchanged = 0;
    std::size_t withdrawn = 0;
    Names adopted;    // exclusions and notes
    Names conflicts;  // left as they were
};

// What a session's notes say once an exclusion is undone, so that no merge puts it back.
std::string reinstatement(const std::string& reason);

// Brings in the other store's sessions in one transaction, and changes nothing in it.
Merged merge(Store& into, Store& from);

}  // namespace stakes
