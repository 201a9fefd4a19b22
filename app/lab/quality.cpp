#include "app/lab/quality.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace stakes {

Names Quality::broken(const ExclusionRules& rules) const {
    Names found;
    if (damaged_share > rules.most_damaged_share.value_or(infinity))
        found.push_back(percent(damaged_share) + " of trials damaged");
    if (fast_share > rules.most_fast_share.value_or(infinity))
        found.push_back(percent(fast_share) + " of answers too fast");
    if (same_choice_share > rules.most_same_choice_share.value_or(infinity))
        found.push_back(percent(same_choice_share) + " of draws from one deck");
    if (quiz_errors > rules.most_quiz_errors.value_or(infinity))
        found.push_back(counted(static_cast<std::size_t>(quiz_errors), "quiz error"));
    return found;
}

Names Quality::flags(const ExclusionRules& rules) const {
    const auto tighter = [](const std::optional<double>& declared, double usual) {
        return std::min(declared.value_or(usual), usual);
    };
    Names found = broken({tighter(rules.most_damaged_share, 0.1), 0, tighter(rules.most_fast_share, 0.2),
                          tighter(rules.most_same_choice_share, 0.97), tighter(rules.most_quiz_errors, 2)});
    if (resumptions > 0) found.push_back("resumed after " + counted(resumptions, "interruption"));
    if (motion_correct < 0.7)
        found.push_back(fmt::format("saw the motion on only {} of checks", percent(motion_correct)));
    return found;
}

Quality assess(const Dataset& data, const Person& person, const ExclusionRules& rules) {
    Quality quality;
    const Sample times = data.numbers(person, "rt_ms");
    const Sample dropped = data.numbers(person, "dropped_frames");
    const Sample unfocused = data.numbers(person, "lost_focus");
    Sample fast;
    Sample damaged;
    for (std::size_t at = 0; at < person.count; ++at) {
        if (!std::isnan(times[at])) fast.push_back(times[at] < rules.fastest_rt_ms ? 1 : 0);
        if (!std::isnan(dropped[at])) damaged.push_back(dropped[at] > 0 || unfocused[at] > 0 ? 1 : 0);
    }
    quality.median_rt_ms = quantile(times, 0.5);
    quality.fast_share = mean(fast);
    quality.damaged_share = mean(damaged);
    if (const Column* choice = data.trials.find("choice")) {
        Sample counts(choice->levels().size() + 1);
        for (std::size_t row = person.first; row < person.first + person.count; ++row) ++counts[choice->level(row) + 1];
        quality.same_choice_share =
            *std::max_element(counts.begin() + 1, counts.end()) / (static_cast<double>(person.count) - counts[0]);
    }
    return quality;
}

Qualities assess(Store& store, std::span<const Dataset> datasets, const ExclusionRules& rules) {
    Qualities sessions;
    for (const Dataset& data : datasets) {
        for (const Person& person : data.people) {
            const Quality own = assess(data, person, rules);
            Quality& worst = sessions[person.session];
            worst.median_rt_ms = std::fmin(worst.median_rt_ms, own.median_rt_ms);
            for (const auto share : {&Quality::fast_share, &Quality::damaged_share, &Quality::same_choice_share})
                worst.*share = std::fmax(worst.*share, own.*share);
        }
    }
    const auto each = [&](const std::string& sql, const auto& take) {
        const Table table = store.database().query(sql);
        for (std::size_t index = 0; index < table.rows(); ++index) {
            const Row row = table.row(index);
            if (const auto found = sessions.find(row[0].whole()); found != sessions.end()) take(found->second, row);
        }
    };
    each("SELECT session, sum(correct = 0) FROM form_attempts WHERE phase = 'quiz' GROUP BY session",
         [](Quality& quality, const Row& row) { quality.quiz_errors = row[1].number(); });
    each(
        "SELECT session, avg(refresh_hz), max(jitter_ms), CASE WHEN max(verdict = 'unfit') THEN 'unfit' ELSE "
        "min(verdict) END, count(*) - 1 FROM sittings GROUP BY session",
        [](Quality& quality, const Row& row) {
            quality.refresh_hz = row[1].number();
            quality.jitter_ms = row[2].number();
            quality.display = row[3].text();
            quality.resumptions = row[4].integer();
        });
    // Over the easier half of a motion check. Starting from `steps` spares a scan of simulated sessions, which have
    // none.
    each(
        "WITH checks AS MATERIALIZED (SELECT session, coherence, first_state = sale_state AS right_answer, "
        "avg(coherence) OVER (PARTITION BY session) AS middle "
        "FROM steps s CROSS JOIN sell_wait_attempts USING (session, step) WHERE s.phase = 'motion_check' AND s.outcome "
        "= 'finished') "
        "SELECT session, avg(right_answer) FROM checks WHERE coherence >= middle - 1e-9 GROUP BY session",
        [](Quality& quality, const Row& row) { quality.motion_correct = row[1].number(); });
    return sessions;
}

}  // namespace stakes
