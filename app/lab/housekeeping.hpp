#pragma once

#include "app/lab/lab.hpp"
#include "engine/store/merge.hpp"

namespace stakes {

// The console exports into folders of the study whose names begin with this.
constexpr std::string_view export_prefix = "export-";

// Where each session leaves the study's refreshed report.
Path report_file(const Path& folder);

// As stored, except that a killed session is shown as stopped. Empty if there is no data file yet.
std::vector<Session> list_sessions(const Lab& lab, const Path& folder);

// Changes a session's ID, exclusion or notes. A first visit takes the person's later ones along to its new ID.
// Throws InputError if the new ID is taken.
void amend_session(const Lab& lab, const Path& folder, const Session& amended);

// Migrates the data now, and not with the next write. Returns whether there was anything to do.
bool upgrade_study(const Lab& lab, const Path& folder);

// `other` is a study's folder or its data file. Throws InputError if it is another study, unless `unrelated` allows it.
Merged merge_study(const Lab& lab, const Path& folder, const Path& other, bool unrelated = false);
std::string merge_summary(const Merged& merged);

// The sessions that withdraw_participant() would erase. Throws InputError if there are none, or they are of several
// kinds.
std::vector<Session> sessions_of(const Lab& lab, const Path& folder, const std::string& participant,
                                 const std::string& kind);
// Returns what was erased, and what is left to the user.
std::string withdraw_participant(const Lab& lab, const Path& folder, std::span<const Session> sessions);

}  // namespace stakes
