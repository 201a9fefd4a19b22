#pragma once

#include <map>
#include <set>

#include "engine/store/session.hpp"

namespace stakes {

// BIDS labels are letters and digits, so different names can share these.
std::string letters_and_digits(std::string name);

// What `withdrawn` keeps of a label that was given to someone since erased.
std::string label_digest(const std::string& kind, const std::string& label);

// Each session's person's label, by session. One that was given stays theirs. Anyone else gets the letters and digits
// of their ID if nobody has or had them, and otherwise those and the start of their first session's UUID.
std::map<std::int64_t, std::string> bids_labels(std::span<const Session> sessions,
                                                const std::set<std::string>& withdrawn);

}  // namespace stakes
