#pragma once

#include <set>

#include "engine/store/store.hpp"

namespace stakes {

// Erases sessions for good, and rewrites the file so that no free page keeps their bytes.
void withdraw(Store& store, std::span<const Session> sessions);

// Those of `sessions` whose participant was withdrawn from `store`, by UUID: the visits that it never held too.
std::set<std::string> withdrawn_from(Store& store, std::span<const Session> sessions);

}  // namespace stakes
