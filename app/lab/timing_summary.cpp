#include "app/lab/timing_summary.hpp"

#include <fmt/core.h>

#include "engine/model/statistics.hpp"

namespace stakes {

std::string timing_summary(Store& store, std::int64_t session) {
    Database& database = store.database();
    const Table sittings = database.query("SELECT verdict, time_source FROM sittings WHERE session = ?", {session});
    std::string summary =
        fmt::format("Timing: the display was {}; frame times are {} times.",
                    join(sittings["verdict"].levels(), ", then "), join(sittings["time_source"].levels(), " and "));
    const Table intervals = database.query(
        "SELECT (flip_ns - lag(flip_ns) OVER (PARTITION BY task, trial ORDER BY frame)) / 1e6 FROM frames WHERE "
        "session = ?",
        {session});
    Sample spans(intervals.rows());
    for (std::size_t row = 0; row < spans.size(); ++row) spans[row] = intervals.columns[0].number(row);
    if (const Summary usual = summarise(spans); usual.count > 1) {
        summary += fmt::format(" {} of the stimulus, {:.2f} ms apart on average (SD {:.2f}, longest {:.1f}).",
                               counted(spans.size(), "frame"), usual.mean, usual.sd, quantile(spans, 1));
    }
    const std::int64_t triggers = database.first("SELECT count(*) FROM triggers WHERE session = ?", {session}).whole();
    const std::int64_t sent =
        database.first("SELECT count(sent_ns) FROM triggers WHERE session = ?", {session}).whole();
    if (sent < triggers)
        summary += fmt::format(" The port did not take {} of {}: check its cable.", triggers - sent,
                               counted(triggers, "trigger"));
    return std::string(trim(summary + ' ' + lost_frames(store, session)));
}

std::string lost_frames(Store& store, std::int64_t session) {
    Database& database = store.database();
    std::string summary;
    for (const TaskType& type : store.schema().types) {
        const std::string_view lost = type.column_for(Use::lost_frames);
        if (lost.empty()) continue;
        const Table counts =
            database.query(fmt::format("SELECT count({0}) AS trials, sum({0} > 0) AS damaged, sum({0}) AS frames FROM "
                                       "{1} WHERE session = ? AND phase = 'main'",
                                       sql_name(lost), attempts_table(type.name)),
                           {session});
        const auto count = [&](const char* name) { return counts[name].value(0).whole(); };
        if (count("trials") == 0) continue;
        summary += fmt::format("{}{} of {} lost frames ({} in all).", summary.empty() ? "" : " ", count("damaged"),
                               counted(count("trials"), "trial"), count("frames"));
    }
    return summary;
}

}  // namespace stakes
