#include "app/lab/gaps.hpp"

#include <cmath>

#include "engine/store/step_records.hpp"

namespace stakes {

std::string gap_text(double hours) {
    return hours < 48 ? counted(std::lround(hours), "hour") : counted(std::lround(hours / 24), "day");
}

void mark_long_gaps(Store& store, Selection& selection) {
    std::map<std::pair<std::int64_t, std::string>, double> gaps;  // by session and task
    const std::string sql = fmt::format(
        "SELECT session, task, gap_s / 3600 AS hours FROM sittings JOIN steps USING (session) WHERE gap_s >= 3600 * ? "
        "AND {} "
        "GROUP BY session, first_step, task HAVING min(step) < first_step AND max(step) >= first_step ORDER BY hours",
        finished_trial);
    store.database().each_row(sql, {long_gap_hours}, [&](std::span<const Value> row) {
        gaps[{row[0].whole(), row[1].text()}] = row[2].number();
    });
    for (Dataset& data : selection.datasets) {
        if (gaps.empty() || !data.experiment->type.is_learnt) continue;
        Names away;
        for (Person& person : data.people) {
            const auto gap = gaps.find({person.session, person.task});
            if (gap != gaps.end())
                away.push_back(fmt::format("{} ({})", person.label(), gap_text(person.gap_hours = gap->second)));
        }
        if (away.empty()) continue;
        selection.notes.push_back(fmt::format(
            "In the middle of {}, {} had a gap of {} or more. The models take no account of what was forgotten in it.",
            data.task, counted(away.size(), "session"), gap_text(long_gap_hours)));
        selection.remarks.push_back(fmt::format("Resumed after a long gap: {}.", some_of(away)));
    }
}

}  // namespace stakes
