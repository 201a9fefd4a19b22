#include "engine/store/merged_details.hpp"

#include <set>

namespace stakes {
namespace {

using PersonKey = std::pair<std::string, std::string>;
using FirstVisits = std::map<PersonKey, const Pairing*>;

void merge_detail(Pairing& pairing, Detail detail) {
    pairing.history.take(pairing.their_history, detail);
    const Names latest = pairing.history.latest(detail);
    std::string& value = pairing.merged.*member_of(detail);
    if (index_of(latest, value) >= 0) return;
    const std::string& theirs = pairing.theirs->*member_of(detail);
    value = index_of(latest, theirs) >= 0 ? theirs : latest[0];
}

void merge_all_but(Pairing& pairing, std::optional<Detail> left_alone) {
    pairing.merged = pairing.ours != nullptr ? *pairing.ours : *pairing.theirs;
    pairing.history = pairing.ours != nullptr ? pairing.our_history : pairing.their_history;
    for (const Detail detail : all_details) {
        if (pairing.theirs != nullptr && detail != left_alone) merge_detail(pairing, detail);
    }
}

FirstVisits first_visits(const std::vector<Pairing>& pairings, const Session* Pairing::*copy) {
    FirstVisits found;
    for (const Pairing& pairing : pairings) {
        if (pairing.*copy != nullptr && (pairing.*copy)->visit == 1) found[(pairing.*copy)->person()] = &pairing;
    }
    return found;
}

// A first visit's new ID goes to the later ones, also to those that the renaming copy did not have.
void follow_first_visit(Pairing& pairing, const FirstVisits& firsts) {
    const auto first = firsts.find(pairing.merged.person());
    if (first == firsts.end()) return;
    pairing.merged.participant = first->second->merged.participant;
    pairing.history.infer(Detail::participant, pairing.merged.participant);
}

// Of the sessions that are here already.
std::set<PersonKey> shared_ids(const std::vector<Pairing>& pairings) {
    std::set<std::pair<PersonKey, int>> visits;
    std::set<PersonKey> shared;
    for (const Pairing& each : pairings) {
        if (each.ours != nullptr && !visits.emplace(each.merged.person(), each.merged.visit).second)
            shared.insert(each.merged.person());
    }
    return shared;
}

// Returns whether there was any. An ID that is kept may be one that another session was to take.
bool block_renamings(std::vector<Pairing>& pairings) {
    const std::set<PersonKey> shared = shared_ids(pairings);
    bool any = false;
    for (Pairing& each : pairings) {
        if (each.ours == nullptr || each.merged.participant == each.ours->participant) continue;
        if (!shared.contains(each.merged.person())) continue;
        each.blocked_id = each.merged.participant;
        merge_all_but(each, Detail::participant);
        any = true;
    }
    return any;
}

// If two first visits are different people's, so are the later ones.
void keep_out_strangers(std::vector<Pairing>& pairings) {
    std::set<std::pair<PersonKey, int>> visits;
    std::set<PersonKey> strangers;
    for (Pairing& each : pairings) {
        const bool fresh = visits.emplace(each.merged.person(), each.merged.visit).second;
        if (each.ours != nullptr) continue;
        each.kept_out = !fresh || strangers.contains(each.theirs->person());
        if (each.kept_out) strangers.insert(each.theirs->person());
    }
}

}  // namespace

void merge_details(std::vector<Pairing>& pairings) {
    for (Pairing& pairing : pairings) merge_all_but(pairing, {});
    const FirstVisits our_firsts = first_visits(pairings, &Pairing::ours);
    for (Pairing& pairing : pairings) {
        if (pairing.theirs == nullptr) follow_first_visit(pairing, our_firsts);
    }
    while (block_renamings(pairings)) {
    }
    const FirstVisits their_firsts = first_visits(pairings, &Pairing::theirs);
    for (Pairing& pairing : pairings) {
        if (pairing.ours == nullptr) follow_first_visit(pairing, their_firsts);
    }
    keep_out_strangers(pairings);
}

}  // namespace stakes
