#pragma once

#include "app/report/mending.hpp"

namespace stakes {

// Keeping what was written from a study in step with its data. Each action returns its news, a line at a time.

enum class Remedy { remake, remove, keep };

constexpr auto spellings(Remedy /*remedy*/) { return std::array{"remake", "remove", "keep"}; }

// Says in `news` if the ledger cannot be read.
std::vector<Written> written_from(const Lab& lab, const Path& study, Names& news);

// What holds someone who has withdrawn, and cannot be made again, is removed.
Names apply(Remedy remedy, const Lab& lab, const Path& study, const Written& written, const Work& work);

// After an amendment or a merge: makes the study's report.html again, if it has one, and names what else is outdated.
Names follow_changes(const Lab& lab, const Path& study, bool sessions_came, const Work& work);

// Erases the sessions, and then asks `choose` about each output that holds them.
Names withdraw_participant(const Lab& lab, const Path& study, std::span<const Session> sessions,
                           const std::function<Remedy(const Written&)>& choose, const Work& work);

}  // namespace stakes
