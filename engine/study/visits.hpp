#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/core/settings.hpp"

namespace stakes {

constexpr int most_visits = 20;

inline Setting visits_setting(std::string_view help) { return {"visits", help, "", 1, most_visits}; }

// An empty list of visits stands for all.
inline bool is_on_visit(const Numbers& visits, int visit) {
    return visits.empty() || std::ranges::count(visits, visit) > 0;
}

inline void check_visits(SettingVisitor& visitor, const Numbers& visits, int planned) {
    for (const double visit : visits) {
        if (visit > planned || visit != std::round(visit))
            visitor.object("visits", fmt::format("has {}, but the study has {}. Set visits at the top of the file.",
                                                 visit, counted(planned, "visit")));
    }
}

}  // namespace stakes
