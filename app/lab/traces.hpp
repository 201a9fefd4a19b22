#pragma once

#include <set>

#include "engine/store/session.hpp"

namespace stakes {

// The files under a study's folder, but for its data and those `known`, that have one of the IDs as a word of their
// name or their bytes, or the UUID of one of the sessions. Files of over 100 MB are searched only by name.
std::vector<Path> traces_in(const Path& study, const Names& ids, std::span<const Session> sessions,
                            const std::set<Path>& known);

}  // namespace stakes
