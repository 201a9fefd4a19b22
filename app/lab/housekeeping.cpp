#include "app/lab/housekeeping.hpp"

#include <algorithm>

#include "app/lab/amending.hpp"
#include "engine/core/error.hpp"
#include "engine/store/bids_labels.hpp"
#include "engine/store/history.hpp"
#include "engine/store/safety.hpp"
#include "engine/store/withdrawal.hpp"
#include "engine/study/writing.hpp"

namespace stakes {

namespace {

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

// Empty for a study that has no data yet.
std::optional<Store> open_other(const Lab& lab, const Path& folder, const Path& other) {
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
    refuse_unknown_data(from);
    return from;
}

void refuse_unrelated(const Lab& lab, std::set<std::string> ours, std::span<std::optional<Store>> others) {
    for (std::optional<Store>& other : others) {
        if (!other) continue;
        std::set<std::string> theirs = marks_of(lab, *other, {});
        if (!theirs.empty() && std::ranges::find_first_of(theirs, ours) == theirs.end())
            refuse(
                "{} looks like another study: it shares no title and no task with this one. Nothing was merged. If it "
                "does "
                "belong here, use `stakes merge` with --unrelated.",
                other->name());
        ours.merge(theirs);
    }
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

bool upgrade_study(const Lab& lab, const Path& folder) {
    Store store = lab.open(folder, Store::Access::read);
    if (!store.outdated()) return false;
    const FileLock lock = lock_study(folder);
    store.write([] {});
    return true;
}

std::vector<Merged> merge_studies(const Lab& lab, const Path& folder, std::span<const Path> others, bool unrelated) {
    std::vector<std::optional<Store>> stores;
    for (const Path& other : others) stores.push_back(open_other(lab, folder, other));
    const Study study = lab.load(folder);
    const FileLock lock = lock_study(folder);
    Store into = lab.open(folder, Store::Access::write);
    if (!unrelated) refuse_unrelated(lab, marks_of(lab, into, {study}), stores);
    std::vector<Merged> results;
    results.reserve(stores.size());
    for (std::optional<Store>& from : stores) results.push_back(from ? merge(into, *from) : Merged());
    return results;
}

Merged merge_study(const Lab& lab, const Path& folder, const Path& other) {
    return merge_studies(lab, folder, {&other, 1}, false)[0];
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

Names erase_sessions(const Lab& lab, const Path& folder, std::span<const Session> sessions) {
    const FileLock lock = lock_study(folder);
    Store store = lab.open(folder, Store::Access::write);
    std::vector<Session> erased;
    Names ids;
    store.write([&] {
        store_exported_labels(store, folder);
        for (const Session& session : sessions) {
            const History history = load_history(store.database(), erased.emplace_back(store.session(session.id)));
            for (const Amendment& each : history.amendments()) {
                if (each.detail == Detail::participant) add_missing(ids, {each.value});
            }
        }
    });
    withdraw(store, erased);
    // An ID that they had by mistake may be someone else's by now.
    for (const Session& other : store.sessions()) {
        if (other.participant != sessions[0].participant) std::erase(ids, other.participant);
    }
    Names words = ids;
    for (const Session& session : erased) ids.push_back(session.bids_label);
    for (const std::string& id : ids) {
        if (!letters_and_digits(id).empty()) add_missing(words, {"sub-" + letters_and_digits(id)});
    }
    return words;
}

}  // namespace stakes
