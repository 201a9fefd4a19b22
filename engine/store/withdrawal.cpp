#include "engine/store/withdrawal.hpp"

#include "engine/core/hash.hpp"

namespace stakes {

void withdraw(Store& store, std::span<const Session> sessions) {
    store.write([&] {
        Database& database = store.database();
        for (const Session& session : sessions) {
            database.execute("DELETE FROM sessions WHERE id = ?", {session.id});
            database.execute("INSERT OR IGNORE INTO withdrawn (digest) VALUES (?)", {fingerprint(session.uuid)});
        }
    });
    store.database().script("VACUUM");
}

std::set<std::string> withdrawn_from(Store& store, std::span<const Session> sessions) {
    const Names listed = store.database().texts("SELECT digest FROM withdrawn");
    const std::set<std::string> digests(listed.begin(), listed.end());
    std::set<std::pair<std::string, std::string>> people;
    for (const Session& session : sessions) {
        if (digests.contains(fingerprint(session.uuid))) people.emplace(session.kind, fold(session.participant));
    }
    std::set<std::string> uuids;
    for (const Session& session : sessions) {
        if (people.contains({session.kind, fold(session.participant)})) uuids.insert(session.uuid);
    }
    return uuids;
}

}  // namespace stakes
