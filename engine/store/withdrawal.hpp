#pragma once

#include <set>

#include "engine/store/store.hpp"

namespace stakes {

// Erases sessions for good, and rewrites the file so that no free page keeps their bytes.
void withdraw(Store& store, std::span<const Session> sessions);

// Of each withdrawn session's UUID, and of any BIDS label that it was given.
std::set<std::string> withdrawn_digests(Store& store);

// The UUIDs of those whose participant was withdrawn: of visits that the digests do not name, too.
std::set<std::string> withdrawn_among(std::span<const Session> sessions, const std::set<std::string>& digests);

}  // namespace stakes
