#pragma once

#include "app/lab/lab.hpp"
#include "engine/store/merge.hpp"

namespace stakes {

// Where each session leaves the study's refreshed report.
Path report_file(const Path& folder);

// As stored, except that a killed session is shown as stopped. Empty if there is no data file yet.
std::vector<Session> list_sessions(const Lab& lab, const Path& folder);

// Migrates the data now, and not with the next write. Returns whether there was anything to do.
bool upgrade_study(const Lab& lab, const Path& folder);

// Each of `others` is a study's folder or its data file. Throws InputError, and merges none, if one cannot be read, or
// is another study and `unrelated` does not allow that.
std::vector<Merged> merge_studies(const Lab& lab, const Path& folder, std::span<const Path> others, bool unrelated);
Merged merge_study(const Lab& lab, const Path& folder, const Path& other);
std::string merge_summary(const Merged& merged);

// The sessions to erase if they withdraw. Throws InputError if there are none, or they are of several
// kinds.
std::vector<Session> sessions_of(const Lab& lab, const Path& folder, const std::string& participant,
                                 const std::string& kind);
// Returns every ID that they have had, as typed and as BIDS spells it.
Names erase_sessions(const Lab& lab, const Path& folder, std::span<const Session> sessions);

}  // namespace stakes
