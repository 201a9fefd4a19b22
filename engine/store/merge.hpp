#pragma once

#include "engine/store/store.hpp"

namespace stakes {

struct Merged {
    std::size_t added = 0;
    std::size_t extended = 0;  // sessions that went on, or were annotated, in the other copy
    std::size_t unchanged = 0;
    std::size_t withdrawn = 0;
    Names adopted;    // IDs, exclusions and notes
    Names conflicts;  // left as they were

    bool changed_any() const { return added + extended > 0; }
};

// A newer program may have added a task or a column, and a merge must drop nothing. Call it first.
void refuse_unknown_data(Store& from);

// Brings in the other store's sessions in one transaction, and changes nothing in it.
Merged merge(Store& into, Store& from);

}  // namespace stakes
