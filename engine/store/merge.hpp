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

// Brings in the other store's sessions in one transaction, and changes nothing in it.
Merged merge(Store& into, Store& from);

// Erases sessions for good, and rewrites the file so that no free page keeps their bytes.
void withdraw(Store& store, std::span<const Session> sessions);

}  // namespace stakes
