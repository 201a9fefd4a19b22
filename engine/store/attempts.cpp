#include "engine/store/attempts.hpp"

#include <algorithm>
#include <array>

#include "engine/core/error.hpp"

namespace stakes {
namespace {

constexpr std::array event_names{"", "onset", "switch", "response", "feedback"};

TimeSource source_named(std::string_view name) {
    for (const TimeSource source :
         {TimeSource::presentation, TimeSource::swap, TimeSource::timer, TimeSource::simulated}) {
        if (name_of(source) == name) return source;
    }
    return TimeSource::discarded;
}

}  // namespace

void save_records(Store& store, std::int64_t session, std::span<const Attempt> attempts) {
    Row row;
    for (const TaskType& type : store.schema().types) {
        const std::size_t width = 6 + type.columns.size();
        const std::string sql = fmt::format("REPLACE INTO {}_attempts VALUES ({})", type.name, placeholders(width));
        for (const Attempt& attempt : attempts) {
            if (attempt.type != type.name) continue;
            row = {session, attempt.step, attempt.task, attempt.phase, attempt.trial, attempt.outcome};
            row.insert(row.end(), attempt.record.begin(), attempt.record.end());
            row.resize(width);
            store.database().execute(sql, row);
        }
    }
}

void save_step(Store& store, std::int64_t session, const Attempt& attempt) {
    Database& database = store.database();
    save_records(store, session, {&attempt, 1});
    database.execute("REPLACE INTO steps VALUES (?, ?, ?, ?, ?, ?, CAST(? AS BLOB))",
                     {session, attempt.step, attempt.task, attempt.phase, attempt.trial,
                      attempt.trial > 0 ? Value(attempt.outcome) : Value(), attempt.journal});
    for (const ShownFrame& frame : attempt.frames) {
        database.execute("REPLACE INTO step_frames VALUES (?, ?, ?, ?, ?, ?)",
                         {session, attempt.step, frame.frame, frame.flip.shown() ? Value(frame.flip.time_ns) : Value(),
                          name_of(frame.flip.source), frame.signal_dots});
    }
    int number = 0;
    for (const KeyPress& press : attempt.presses) {
        database.execute("REPLACE INTO key_presses VALUES (?, ?, ?, ?, ?, ?)",
                         {session, attempt.step, ++number, key_name(press.key), press.time_ns, press.accepted});
    }
    number = 0;
    for (const SentTrigger& trigger : attempt.triggers) {
        database.execute("REPLACE INTO triggers VALUES (?, ?, ?, ?, ?, ?, ?)",
                         {session, attempt.step, ++number, event_names.at(static_cast<int>(trigger.event)),
                          trigger.code, trigger.event_ns, trigger.sent_ns == 0 ? Value() : Value(trigger.sent_ns)});
    }
}

std::vector<Attempt> load_records(Store& store, std::int64_t session) {
    std::vector<Attempt> attempts;
    for (const TaskType& type : store.schema().types) {
        if (!store.has_table(type.name + "_attempts")) continue;
        const Table table =
            store.database().query(fmt::format("SELECT step, task, phase, trial, outcome, {} FROM {}_attempts WHERE "
                                               "session = ? AND outcome != 'interrupted'",
                                               quoted_list(names_of(type.columns)), type.name),
                                   {session});
        for (std::size_t index = 0; index < table.rows(); ++index) {
            const Row row = table.row(index);
            attempts.push_back({row[0].integer(),
                                row[1].text(),
                                type.name,
                                row[2].text(),
                                row[3].integer(),
                                row[4].text(),
                                {row.begin() + 5, row.end()}});
        }
    }
    std::ranges::sort(attempts, {}, &Attempt::step);
    return attempts;
}

std::vector<Attempt> load_steps(Store& store, std::int64_t session) {
    std::map<int, Attempt> steps;
    const auto each_row = [&](const char* sql, const auto& take) {
        const Table table = store.database().query(sql, {session});
        for (std::size_t index = 0; index < table.rows(); ++index) {
            const Row row = table.row(index);
            Attempt& step = steps[row[0].integer()];
            step.step = row[0].integer();
            take(step, row);
        }
    };
    for (Attempt& recorded : load_records(store, session)) steps[recorded.step] = std::move(recorded);
    each_row("SELECT step, task, phase, trial, journal FROM steps WHERE session = ?",
             [](Attempt& step, const Row& row) {
                 if (step.record.empty()) step = {step.step, row[1].text(), "", row[2].text(), row[3].integer()};
                 step.journal = row[4].text();
             });
    each_row("SELECT step, key, time_ns, accepted FROM key_presses WHERE session = ? ORDER BY step, press",
             [](Attempt& step, const Row& row) {
                 step.presses.push_back({row[1].text() == key_name(Key::click) ? Key::click : key_named(row[1].text()),
                                         row[2].whole(), row[3].whole() == 1});
             });
    each_row("SELECT step, frame, flip_ns, source, signal_dots FROM step_frames WHERE session = ? ORDER BY step, frame",
             [](Attempt& step, const Row& row) {
                 step.frames.push_back(
                     {row[1].integer(), {0, row[2].whole(), source_named(row[3].text())}, row[4].integer()});
             });
    std::vector<Attempt> in_order;
    in_order.reserve(steps.size());
    for (auto& [number, step] : steps) in_order.push_back(std::move(step));
    return in_order;
}

int next_step(Store& store, std::int64_t session) {
    // A sitting that died before its first step was saved still used up that number.
    return 1 + store.database()
                   .first(
                       "SELECT max(n) FROM (SELECT max(step) AS n FROM steps WHERE session = ?1 "
                       "UNION SELECT max(first_step) FROM sittings WHERE session = ?1)",
                       {session})
                   .integer();
}

void append_trials(Store& store, Table& table, std::int64_t session, const std::string& task, const std::string& type,
                   const Names& columns) {
    store.database().append(table,
                            fmt::format("SELECT {} FROM {}_attempts WHERE session = ? AND task = ? AND phase = 'main' "
                                        "AND outcome = 'finished' ORDER BY step",
                                        quoted_list(columns), type),
                            {session, task});
}

}  // namespace stakes
