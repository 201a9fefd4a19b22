#include "engine/store/sittings.hpp"

#include "engine/session/forms.hpp"

namespace stakes {

void Sitting::describe(RecordVisitor& visitor) {
    visitor.column({"first_step", "Where this unbroken stretch of the session began"}, first_step);
    visitor.column({"started_at", "When the sitting began", "UTC"}, started_at);
    visitor.column({"gap_s", "Since the sitting before", "s"}, gap_s);
    visitor.column({"booth", "The machine that it ran on"}, booth);
    visitor.column({"version", "Of Stakes"}, version);
    visitor.column({"stimulus_version", "Of what is shown outside the tasks; each task has its own"}, stimulus_version);
    visitor.column({"width_px", "Of the window", "pixels"}, width_px);
    visitor.column({"height_px", "Of the window", "pixels"}, height_px);
    visitor.column({"pixels_per_degree", "At the centre of the screen"}, pixels_per_degree);
    visitor.column({"screen_width_cm", "Empty in a pilot on an unmeasured screen", "cm"}, screen_width_cm);
    visitor.column({"distance_cm", "Empty in a pilot on an unmeasured screen", "cm"}, distance_cm);
    visitor.column({"refresh_hz", "As measured before the sitting", "Hz"}, refresh_hz);
    visitor.column({"refreshes_per_frame", "2 at 120 Hz, and so on"}, refreshes_per_frame);
    visitor.column({"jitter_ms", "The SD of the time between refreshes", "ms"}, jitter_ms);
    visitor.column({"verdict", "locked, jittery, or (in a pilot) unfit"}, verdict);
    visitor.column({"time_source", "presentation, swap or timer"}, time_source);
    visitor.column({"renderer", "The window system and graphics driver"}, renderer);
    visitor.column({"key_labels", "Keys whose local name differs from their position's"}, key_labels);
    visitor.column({"frame_hz", "The rate at which frames were counted; 60 if empty", "Hz"}, frame_hz);
}

Apparatus Sitting::apparatus() const {
    Apparatus found{.width_px = width_px,
                    .height_px = height_px,
                    .pixels_per_degree = pixels_per_degree,
                    .refreshes_per_frame = std::max(1, refreshes_per_frame),
                    .frame_hz = std::clamp(frame_hz, 1.0, 1000.0)};
    for (const std::string& line : split(key_labels, '\n')) {
        if (const Names pair = split(line, '\t'); pair.size() == 2) found.key_labels[key_named(pair[0])] = pair[1];
    }
    return found;
}

void TaskVersionRecord::describe(RecordVisitor& visitor) {
    visitor.column({"first_step", "Names the sitting"}, first_step);
    visitor.column({"type", "The type of task; form stands for all that is shown outside the tasks"}, type);
    visitor.column({"stimulus_version", "Changes when a seed would give the participant something else"},
                   stimulus_version);
    visitor.column({"columns", "Those that the task recorded then; any that it has gained since are empty"}, columns);
}

void add_sitting(Store& store, std::int64_t session, const SessionSetup& setup, const FrameLock& lock,
                 const Machine& machine, const std::string& renderer) {
    Database& database = store.database();
    const Apparatus& apparatus = setup.apparatus;
    Names labels;
    for (const auto& [key, label] : apparatus.key_labels) labels.push_back(key_name(key) + '\t' + label);
    const Value since_saved =
        database.first("SELECT (julianday() - julianday(saved_at)) * 86400 FROM sessions WHERE id = ?", {session});
    save_row(database, session,
             Sitting{.first_step = setup.first_step,
                     .started_at = store.now(),
                     .gap_s = setup.first_step == 1 ? missing : since_saved.number(),
                     .booth = machine.booth,
                     .version = STAKES_VERSION,
                     .stimulus_version = setup.stimulus_version(form_type()),
                     .width_px = apparatus.width_px,
                     .height_px = apparatus.height_px,
                     .pixels_per_degree = apparatus.pixels_per_degree,
                     .screen_width_cm = machine.screen_width_cm,
                     .distance_cm = machine.distance_cm,
                     .refresh_hz = lock.fit() ? lock.refresh_hz : missing,
                     .refreshes_per_frame = apparatus.refreshes_per_frame,
                     .jitter_ms = lock.fit() ? lock.jitter_ms : missing,
                     .verdict = lock.verdict,
                     .time_source = lock.source,
                     .renderer = renderer,
                     .key_labels = join(labels, "\n"),
                     .frame_hz = apparatus.frame_hz});
    for (const TaskType* type : recorded_types(*setup.study)) {
        const TaskVersion version = setup.version_of(*type);
        save_row(
            database, session,
            TaskVersionRecord{setup.first_step, version.type, version.stimulus_version, join(version.columns, ",")});
    }
}

std::vector<TaskVersion> load_task_versions(Store& store, std::int64_t session, const Sitting& sitting) {
    std::vector<TaskVersion> versions;
    for (const TaskVersionRecord& record : load_rows<TaskVersionRecord>(store.database(), session)) {
        if (record.first_step == sitting.first_step)
            versions.push_back({record.type, record.stimulus_version, split(record.columns, ',')});
    }
    return versions;
}

}  // namespace stakes
