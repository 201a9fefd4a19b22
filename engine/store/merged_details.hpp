#pragma once

#include "engine/store/history.hpp"

namespace stakes {

// A session that this copy of a study has, the other, or both, on its way to its merged details.
struct Pairing {
    const Session* ours = nullptr;
    const Session* theirs = nullptr;
    History our_history;
    History their_history;

    Session merged;
    History history;
    std::string blocked_id;  // the other copy's, where this one cannot take it
    bool kept_out = false;   // for another session here has its ID
};

// Fills in each one's merged details. Where the copies disagree, this one's stay. `pairings` begin with our sessions,
// and those from each copy are in order of id.
void merge_details(std::vector<Pairing>& pairings);

}  // namespace stakes
