#include "engine/store/withdrawal.hpp"

#include "engine/store/bids_labels.hpp"

namespace stakes {

void withdraw(Store& store, std::span<const Session> sessions) {
    store.write([&] {
        Database& database = store.database();
        const auto keep = [&](const std::string& digest) {
            database.execute("INSERT OR IGNORE INTO withdrawn (digest) VALUES (?)", {digest});
        };
        for (const Session& session : sessions) {
            database.execute("DELETE FROM sessions WHERE id = ?", {session.id});
            keep(session.digest());
            if (!session.bids_label.empty()) keep(label_digest(session.kind, session.bids_label));
        }
    });
    store.database().script("VACUUM");
}

std::set<std::string> withdrawn_digests(Store& store) {
    const Names listed = store.database().texts("SELECT digest FROM withdrawn");
    return {listed.begin(), listed.end()};
}

std::set<std::string> withdrawn_among(std::span<const Session> sessions, const std::set<std::string>& digests) {
    std::set<std::pair<std::string, std::string>> people;
    for (const Session& session : sessions) {
        if (digests.contains(session.digest())) people.insert(session.person());
    }
    std::set<std::string> uuids;
    for (const Session& session : sessions) {
        if (!people.empty() && people.contains(session.person())) uuids.insert(session.uuid);
    }
    return uuids;
}

}  // namespace stakes
