#include "engine/store/sittings.hpp"

#include <fmt/core.h>

namespace stakes {

void add_sitting(Store& store, std::int64_t session, int first_step, const Apparatus& apparatus, const FrameLock& lock,
                 const Machine& machine, const std::string& renderer) {
    Names labels;
    for (const auto& [key, label] : apparatus.key_labels) labels.push_back(key_name(key) + '\t' + label);
    const Value gap =
        first_step == 1
            ? Value()
            : store.database().first("SELECT (julianday() - julianday(saved_at)) * 86400 FROM sessions WHERE id = ?",
                                     {session});
    const bool timed = lock.fit();
    const Row row{gap,
                  machine.booth,
                  STAKES_VERSION,
                  apparatus.version,
                  apparatus.width_px,
                  apparatus.height_px,
                  apparatus.pixels_per_degree,
                  machine.screen_width_cm.value_or(missing),
                  machine.distance_cm.value_or(missing),
                  timed ? lock.refresh_hz : missing,
                  apparatus.refreshes_per_frame,
                  timed ? lock.jitter_ms : missing,
                  lock.verdict_name(),
                  name_of(lock.source),
                  renderer,
                  join(labels, "\n")};
    store.database().execute(fmt::format("INSERT INTO sittings VALUES ({}, {}, {}, {})", session, first_step, sql_now,
                                         placeholders(row.size())),
                             row);
}

std::vector<StoredSitting> load_sittings(Store& store, std::int64_t session) {
    const Table table = store.database().query(
        "SELECT first_step, stimulus_version, width_px, height_px, pixels_per_degree, refreshes_per_frame, key_labels "
        "FROM sittings WHERE session = ? ORDER BY first_step",
        {session});
    std::vector<StoredSitting> sittings;
    for (std::size_t index = 0; index < table.rows(); ++index) {
        const Row row = table.row(index);
        Apparatus apparatus{true, row[2].integer(), row[3].integer(), row[4].number(), std::max(1, row[5].integer())};
        for (const std::string& line : split(row[6].text(), '\n')) {
            if (const Names pair = split(line, '\t'); pair.size() == 2)
                apparatus.key_labels[key_named(pair[0])] = pair[1];
        }
        apparatus.version = row[1].integer();
        sittings.push_back({row[0].integer(), apparatus});
    }
    return sittings;
}

}  // namespace stakes
