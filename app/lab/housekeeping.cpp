#include "app/lab/housekeeping.hpp"

#include <algorithm>

#include "app/lab/enrolment.hpp"
#include "engine/core/error.hpp"
#include "engine/store/safety.hpp"

namespace stakes {

Path report_file(const Path& folder) { return folder / "report.html"; }

std::vector<Session> list_sessions(const Lab& lab, const Path& folder) {
    if (!has_data(data_file(folder))) return {};
    const bool live = study_is_locked(folder);
    std::vector<Session> sessions = lab.open(folder, Store::Access::glance).sessions();
    for (Session& session : sessions) {
        if (!live && session.status == status::running) session.status = status::stopped;
    }
    return sessions;
}

void amend_session(const Lab& lab, const Path& folder, const Session& amended) {
    Store store = lab.open(folder, Store::Access::read);
    store.database().transaction([&] {
        const Session before = store.session(amended.id);
        Session after = amended;
        after.participant = checked_id(amended.participant);
        for (const Session& other :
             after.participant == before.participant ? std::vector<Session>() : store.sessions()) {
            if (other.id == after.id || other.kind != before.kind || fold(other.participant) != fold(after.participant))
                continue;
            if (other.visit == before.visit || other.participant != after.participant)
                refuse("{} has session {} already. Choose another ID.", other.participant, other.id);
        }
        store.amend(after);
    });
}

Merged merge_study(const Lab& lab, const Path& folder, const Path& other) {
    const bool is_folder = std::filesystem::is_directory(other);
    const Path file = is_folder ? data_file(other) : other;
    if (is_folder && !has_data(file)) {
        lab.load(other);
        return {};
    }
    if (!std::filesystem::exists(file)) refuse("there is no study or data file at {}", other.string());
    if (std::error_code absent; std::filesystem::equivalent(file, data_file(folder), absent))
        refuse("{} is this same study", other.string());
    Store from = lab.open_file(file, Store::Access::read);
    lab.load(folder);
    const FileLock lock = lock_study(folder);
    Store into = lab.open(folder, Store::Access::write);
    return merge(into, from);
}

std::string merge_summary(const Merged& merged) {
    return fmt::format("{} added, {} brought up to date, {} here already{}; {}.", counted(merged.added, "session"),
                       merged.extended, merged.unchanged,
                       merged.withdrawn > 0 ? fmt::format(", {} withdrawn here and left out", merged.withdrawn) : "",
                       counted(merged.conflicts.size(), "conflict")) +
           (merged.adopted.empty() ? "" : ' ' + join(merged.adopted, " "));
}

std::vector<Session> sessions_of(const Lab& lab, const Path& folder, const std::string& participant,
                                 const std::string& kind) {
    std::vector<Session> sessions = lab.open(folder, Store::Access::read).sessions();
    std::erase_if(sessions, [&](const Session& session) {
        return fold(session.participant) != fold(participant) || (!kind.empty() && session.kind != kind);
    });
    if (sessions.empty()) refuse("{} has no session in this study. `stakes sessions` lists them.", participant);
    return sessions;
}

void withdraw_participant(const Lab& lab, const Path& folder, std::span<const Session> sessions) {
    const FileLock lock = lock_study(folder);
    Store store = lab.open(folder, Store::Access::write);
    // The report names them too; the next one will not.
    std::filesystem::remove(report_file(folder));
    withdraw(store, sessions);
}

}  // namespace stakes
