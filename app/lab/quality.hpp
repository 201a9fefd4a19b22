#pragma once

#include "app/lab/selection.hpp"
#include "engine/session/frame_lock.hpp"

namespace stakes {

// How far one session's data can be trusted. NaN where a measure does not apply.
struct Quality {
    double median_rt_ms = missing;
    double fast_share = missing;
    double damaged_share = missing;
    double same_choice_share = missing;
    double quiz_errors = missing;
    std::vector<QualityCheck> checks;  // the tasks' own
    double attention_errors = missing;
    int resumptions = 0;
    double gap_hours = missing;
    double refresh_hz = missing;
    double jitter_ms = missing;
    std::optional<FrameLock::Verdict> display;  // the worst of its sittings

    // The declared rules that it breaks.
    Names broken(const ExclusionRules& rules) const;
    // Those, and anything else that an experimenter should look at.
    Names flags(const ExclusionRules& rules) const;
};

using Qualities = std::map<std::int64_t, Quality>;  // by session

Qualities assess(Store& store, const Selection& selection, const ExclusionRules& rules);
Quality assess(const Dataset& data, const Person& person, const ExclusionRules& rules);

struct QualityRule {
    double Quality::*measure;
    std::optional<double> ExclusionRules::*most;
    std::string what;
};

std::vector<QualityRule> quality_rules(const ExclusionRules& rules);

// Their median, and how many people answer too fast; or that there are none.
std::string response_times_sentence(const Dataset& data, const ExclusionRules& rules);
// Which checks ran on these people, and which could not.
std::string checks_sentence(std::span<const Quality> people, const ExclusionRules& rules);

}  // namespace stakes
