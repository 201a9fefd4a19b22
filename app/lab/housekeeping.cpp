#include "app/lab/housekeeping.hpp"

#include <algorithm>

#include "app/lab/enrolment.hpp"
#include "engine/core/error.hpp"
#include "engine/store/safety.hpp"
#include "engine/store/withdrawal.hpp"
#include "engine/study/writing.hpp"

namespace stakes {

namespace {

void rename(Store& store, const Session& session, const std::string& id) {
    const std::vector<Session> all = store.sessions();
    const auto moves = [&](const Session& each) {
        return each.id == session.id ||
               (session.visit == 1 && each.kind == session.kind && each.participant == session.participant);
    };
    for (Session moved : all) {
        if (!moves(moved)) continue;
        for (const Session& other : all) {
            if (moves(other) || other.kind != session.kind || fold(other.participant) != fold(id)) continue;
            if (other.visit == moved.visit || other.participant != id)
                refuse("{} has session {} already. Choose another ID.", other.participant, other.id);
        }
        moved.participant = id;
        store.amend(moved);
    }
}

// A study's titles and tasks, in every version. Copies of one study have some in common, however they were edited.
std::set<std::string> marks_of(const Lab& lab, Store& store, std::vector<Study> versions) {
    for (const std::string& id : store.database().texts("SELECT DISTINCT design FROM sessions"))
        versions.push_back(lab.stored_design(store, id));
    std::set<std::string> marks;
    for (const Study& study : versions) {
        marks.insert(study.title);
        for (const StudyTask& task : study.tasks) marks.insert(task_fingerprint(study, *task.settings));
    }
    return marks;
}

}  // namespace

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
    // An earlier release may be running a session in the file, which a migration would pull from under it.
    const auto lock = store.outdated() ? std::optional(lock_study(folder)) : std::nullopt;
    store.write([&] {
        const Session before = store.session(amended.id);
        Session after = amended;
        after.participant = checked_id(amended.participant);
        if (!before.excluded.empty() && after.excluded.empty())
            after.notes = std::string(trim(after.notes + ' ' + reinstatement(before.excluded)));
        if (after.participant != before.participant) rename(store, before, after.participant);
        store.amend(after);
    });
}

bool upgrade_study(const Lab& lab, const Path& folder) {
    Store store = lab.open(folder, Store::Access::read);
    if (!store.outdated()) return false;
    const FileLock lock = lock_study(folder);
    store.write([] {});
    return true;
}

Merged merge_study(const Lab& lab, const Path& folder, const Path& other, bool unrelated) {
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
    const Study study = lab.load(folder);
    const FileLock lock = lock_study(folder);
    Store into = lab.open(folder, Store::Access::write);
    if (unrelated) return merge(into, from);
    const std::set<std::string> ours = marks_of(lab, into, {study});
    const std::set<std::string> theirs = marks_of(lab, from, {});
    if (!theirs.empty() && std::ranges::find_first_of(theirs, ours) == theirs.end())
        refuse(
            "{} looks like another study: it shares no title and no task with this one. Nothing was merged. If it does "
            "belong here, use `stakes merge` with --unrelated.",
            other.string());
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
    if (sessions.size() != static_cast<std::size_t>(std::ranges::count(sessions, sessions[0].kind, &Session::kind)))
        refuse(
            "sessions of several kinds have the ID {}, and may be different people's. Nothing was erased. Choose with "
            "--kind real, --kind pilot or --kind simulated.",
            participant);
    return sessions;
}

std::string withdraw_participant(const Lab& lab, const Path& folder, std::span<const Session> sessions) {
    const FileLock lock = lock_study(folder);
    Store store = lab.open(folder, Store::Access::write);
    // The report names them too; the next one will not.
    std::filesystem::remove(report_file(folder));
    withdraw(store, sessions);
    Names exports;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().filename().string().starts_with(export_prefix)) exports.push_back(entry.path().string());
    }
    std::ranges::sort(exports);
    return fmt::format(
        "Erased {}, and the study's report.html. Other booths' copies, backups and earlier exports are not touched.{}",
        counted(sessions.size(), "session"), exports.empty() ? "" : " Delete these too: " + join(exports));
}

}  // namespace stakes
