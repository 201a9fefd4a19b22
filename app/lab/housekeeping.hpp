#pragma once

#include "app/lab/lab.hpp"
#include "engine/store/merge.hpp"

namespace stakes {

// Where each session leaves the study's refreshed report.
Path report_file(const Path& folder);

// As stored, except that a killed session is shown as stopped. Empty if there is no data file yet.
std::vector<Session> list_sessions(const Lab& lab, const Path& folder);

// Changes a session's ID, exclusion or notes. Throws InputError if the new ID is taken.
void amend_session(const Lab& lab, const Path& folder, const Session& amended);

// `other` is a study's folder or its data file.
Merged merge_study(const Lab& lab, const Path& folder, const Path& other);
std::string merge_summary(const Merged& merged);

// The sessions that withdraw_participant() would erase. Throws InputError if there are none.
std::vector<Session> sessions_of(const Lab& lab, const Path& folder, const std::string& participant,
                                 const std::string& kind);
void withdraw_participant(const Lab& lab, const Path& folder, std::span<const Session> sessions);

}  // namespace stakes
