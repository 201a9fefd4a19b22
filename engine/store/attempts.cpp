#include "engine/store/attempts.hpp"

#include <algorithm>

#include "engine/store/step_records.hpp"

namespace stakes {
namespace {

AttemptHeader header_of(const Attempt& attempt) {
    AttemptHeader header{attempt.step, attempt.task, attempt.phase, attempt.trial};
    if (attempt.trial > 0) header.outcome = attempt.outcome;
    return header;
}

Attempt attempt_of(const AttemptHeader& header) {
    return {.step = header.step, .task = header.task, .phase = header.phase, .trial = header.trial};
}

void save_frames(Store& store, std::int64_t session, const Attempt& attempt) {
    if (attempt.frames.empty()) return;
    Columns columns = table_columns<FrameRecord>();
    for (const TaskType& type : store.schema().types) {
        if (type.name == attempt.type) columns = columns + type.frame_column;
    }
    const std::string sql = "REPLACE INTO " + insertion(FrameRecord::table, columns);
    for (const ShownFrame& frame : attempt.frames) {
        FrameRecord record{.step = attempt.step, .frame = frame.frame, .source = frame.flip.source};
        if (frame.flip.shown()) record.flip_ns = frame.flip.time_ns;
        Row row{session};
        append_cells(row, record);
        if (row.size() < columns.size()) row.emplace_back(frame.measure);
        store.database().execute(sql, row);
    }
}

void load_frames(Store& store, std::int64_t session, std::map<int, Attempt>& steps) {
    // A row has a value in no more than one task's column.
    Names measures;
    for (const TaskType& type : store.schema().types) {
        for (const ColumnSpec& column : type.frame_column) measures.push_back(sql_name(column.name));
    }
    measures.insert(measures.end(), {"NULL", "0"});  // coalesce() takes at least two
    const std::string sql = fmt::format("SELECT {}, coalesce({}) FROM {} WHERE session = ? ORDER BY {}",
                                        sql_names(names_of(columns_of<FrameRecord>())), join(measures),
                                        FrameRecord::table, FrameRecord::key);
    store.database().each_row(sql, {session}, [&](std::span<const Value> row) {
        const auto record = from_cells<FrameRecord>(row);
        const Flip flip{.time_ns = record.flip_ns.value_or(0), .source = record.source};
        steps[record.step].frames.push_back({record.frame, flip, row.back().integer()});
    });
}

}  // namespace

void save_records(Store& store, std::int64_t session, std::span<const Attempt> attempts) {
    Row row;
    for (const TaskType& type : store.schema().types) {
        if (std::ranges::find(attempts, type.name, &Attempt::type) == attempts.end()) continue;
        // Binding a wide table's empty cells would take most of the time.
        std::map<std::size_t, std::function<void(const Row&)>> by_width;
        for (const Attempt& attempt : attempts) {
            if (attempt.type != type.name) continue;
            row.clear();
            row.emplace_back(session);
            append_cells(row, header_of(attempt));
            row.insert(row.end(), attempt.record.begin(), attempt.record.end());
            auto& execute = by_width[row.size()];
            if (!execute) {
                Columns columns = table_columns<AttemptHeader>() + type.columns;
                columns.resize(row.size());
                execute = store.database().prepared("REPLACE INTO " + insertion(attempts_table(type.name), columns));
            }
            execute(row);
        }
    }
}

void save_step(Store& store, std::int64_t session, const Attempt& attempt) {
    Database& database = store.database();
    save_records(store, session, {&attempt, 1});
    save_row(database, session, StepRecord{header_of(attempt), {attempt.journal}});
    save_frames(store, session, attempt);
    int number = 0;
    for (const KeyPress& press : attempt.presses)
        save_row(database, session,
                 PressRecord{attempt.step, ++number, key_name(press.key), press.time_ns, press.accepted});
    number = 0;
    for (const SentTrigger& trigger : attempt.triggers) {
        TriggerRecord record{attempt.step, ++number, trigger.event, trigger.code, trigger.event_ns};
        if (trigger.sent_ns != 0) record.sent_ns = trigger.sent_ns;
        save_row(database, session, record);
    }
}

std::vector<Attempt> load_records(Store& store, std::int64_t session, Records which) {
    std::vector<Attempt> attempts;
    const Columns& leading = columns_of<AttemptHeader>();
    for (const TaskType& type : store.schema().types) {
        const std::string sql = fmt::format("SELECT {} FROM {} WHERE session = ? AND outcome != 'interrupted'{}",
                                            sql_names(names_of(leading + type.columns)), attempts_table(type.name),
                                            which == Records::all ? "" : " AND phase != 'main'");
        store.database().each_row(sql, {session}, [&](std::span<const Value> row) {
            const auto header = from_cells<AttemptHeader>(row);
            Attempt& attempt = attempts.emplace_back(attempt_of(header));
            attempt.type = type.name;
            attempt.outcome = header.outcome.value_or("");
            attempt.record.assign(row.begin() + std::ssize(leading), row.end());
        });
    }
    std::ranges::sort(attempts, {}, &Attempt::step);
    return attempts;
}

std::vector<Attempt> load_steps(Store& store, std::int64_t session) {
    std::map<int, Attempt> steps;
    for (Attempt& recorded : load_records(store, session)) steps[recorded.step] = std::move(recorded);
    for (StepRecord& record : load_rows<StepRecord>(store.database(), session)) {
        Attempt& step = steps.try_emplace(record.step, attempt_of(record)).first->second;
        step.journal = std::move(record.journal.bytes);
    }
    for (const PressRecord& press : load_rows<PressRecord>(store.database(), session)) {
        const Key key = press.key_name == key_name(Key::click) ? Key::click : key_named(press.key_name);
        steps[press.step].presses.push_back({key, press.time_ns, press.accepted});
    }
    load_frames(store, session, steps);
    std::vector<Attempt> in_order;
    in_order.reserve(steps.size());
    for (auto& [number, step] : steps) {
        step.step = number;
        in_order.push_back(std::move(step));
    }
    return in_order;
}

int next_step(Store& store, std::int64_t session) {
    // A sitting that died before its first step was saved still used up that number.
    const Value last = store.database().first(
        "SELECT max(n) FROM (SELECT max(step) AS n FROM steps WHERE session = ?1 "
        "UNION SELECT max(first_step) FROM sittings WHERE session = ?1)",
        {session});
    return last.integer() + 1;
}

std::string trials_query(const std::string& type, const Names& columns) {
    return fmt::format("SELECT {} FROM {} WHERE session = ? AND task = ? AND {} ORDER BY step", sql_names(columns),
                       attempts_table(type), finished_trial);
}

}  // namespace stakes
