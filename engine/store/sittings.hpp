#pragma once

#include "engine/session/frame_lock.hpp"
#include "engine/session/setup.hpp"
#include "engine/store/session_rows.hpp"
#include "engine/store/store.hpp"
#include "engine/study/machine.hpp"

namespace stakes {

// One unbroken stretch of a session.
struct Sitting {
    static constexpr std::string_view table = "sittings";
    static constexpr std::string_view key = "first_step";

    int first_step = 1;
    std::string started_at;
    double gap_s = missing;
    std::string booth;
    std::string version;
    int stimulus_version = 0;
    int width_px = 0;
    int height_px = 0;
    double pixels_per_degree = missing;
    std::optional<double> screen_width_cm;
    std::optional<double> distance_cm;
    double refresh_hz = missing;
    int refreshes_per_frame = 1;
    double jitter_ms = missing;
    FrameLock::Verdict verdict = FrameLock::Verdict::unfit;
    TimeSource time_source = TimeSource::timer;
    std::string renderer;
    std::string key_labels;  // a line for each: the key's name, a tab, and its label
    double frame_hz = frames_per_second;

    Apparatus apparatus() const;
    void describe(RecordVisitor& visitor);
};

struct TaskVersionRecord {
    static constexpr std::string_view table = "task_versions";
    static constexpr std::string_view key = "first_step, type";

    int first_step = 1;
    std::string type;
    int stimulus_version = 1;
    std::string columns;

    void describe(RecordVisitor& visitor);
};

// Call it within Store::write().
void add_sitting(Store& store, std::int64_t session, const SessionSetup& setup, const FrameLock& lock,
                 const Machine& machine, const std::string& renderer);

std::vector<TaskVersion> load_task_versions(Store& store, std::int64_t session, const Sitting& sitting);

}  // namespace stakes
