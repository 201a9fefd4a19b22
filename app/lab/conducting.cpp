#include "app/lab/conducting.hpp"

#include <algorithm>

#include "app/lab/checking.hpp"
#include "engine/core/presence.hpp"
#include "engine/session/loop.hpp"
#include "engine/store/attempts.hpp"
#include "engine/store/disk_recorder.hpp"
#include "engine/store/safety.hpp"
#include "engine/store/sittings.hpp"
#include "engine/study/reading.hpp"
#include "engine/study/writing.hpp"

namespace stakes {
namespace {

constexpr double bytes_a_minute = 200'000;  // twice what the dots need

}  // namespace

NotCalibrated::NotCalibrated()
    : InputError(
          "the dots are specified in degrees, and this machine's screen has not been measured. Add --screen-width-cm X "
          "--distance-cm Y once; they are remembered.") {}

Session conduct(const Lab& lab, const SessionRequest& request, const Machine& machine, const Controls& controls,
                const Tell& tell) {
    // A resumed session runs on its stored design, whatever has become of the file.
    std::optional<Study> study = request.resume ? std::nullopt : std::optional(lab.load(request.folder));
    if (request.resume) lab.open(request.folder, Store::Access::glance);
    checked_id(request.participant);
    const FileLock lock = lock_study(request.folder);
    require_room(request.folder, megabyte);
    Store store = lab.open(request.folder, Store::Access::write);
    // With the lock held, a session that says it is running was killed.
    store.database().execute("UPDATE sessions SET status = 'stopped' WHERE status = 'running'");
    const std::vector<Session> sessions = store.sessions();
    const Session* resumed = session_to_resume(sessions, request);
    if (resumed != nullptr) study = read_study(store.design(resumed->design), "the stored design", lab.types());
    Session session = resumed != nullptr ? *resumed : enrol(*study, sessions, request, machine.booth);

    const bool pilot = session.kind == kind::pilot;
    const Overview needs = overview(*study, {&study->condition(session.condition), 1});
    if (!pilot) require_local_drive(request.folder);
    if (!pilot && needs.degrees > 0 && !machine.calibrated()) throw NotCalibrated();
    require_room(request.folder, megabyte + static_cast<std::uintmax_t>(needs.most_minutes * bytes_a_minute));
    check_glyphs(*study);
    const std::vector<Attempt> history = load_records(store, session.id);
    const int first_step = resumed != nullptr ? next_step(store, session.id) : 1;

    const auto presence = announce_participant();
    std::optional<DiskRecorder> recorder;  // outlives the window, which must not hang on a full disk
    {
        Booth booth(machine, study->equipment, pilot, controls);
        booth.run([&] {
            const FrameLock frames = booth.lock_frames();
            if (!frames.fit() && !pilot) fail("{} A pilot (--pilot) can still run.", frames.explanation);
            tell(frames.fit() ? frames.explanation
                              : "This display cannot be locked to 60 Hz, so the pilot is paced by a timer. `stakes "
                                "timing` says why.");
            const Stage stage = booth.set_stage(needs.degrees);
            store.database().transaction([&] {
                if (resumed == nullptr) {
                    session.design = store.add_design(to_toml(*study, Comments::without));
                    store.add_session(session);
                }
                store.set_status(session.id, status::running);
                add_sitting(store, session.id, first_step, stage, frames, machine, booth.window().renderer_name());
            });
            recorder.emplace(store, session.id, tell);
            play({&*study, {session.condition, session.place}, session.seed, pilot, stage, history, first_step}, booth,
                 *recorder);
        });
    }
    recorder.reset();
    return store.session(session.id);
}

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
        summary += fmt::format(" {} of dots, {:.2f} ms apart on average (SD {:.2f}, longest {:.1f}).",
                               counted(spans.size(), "frame"), usual.mean, usual.sd, quantile(spans, 1));
    }
    return std::string(trim(summary + ' ' + lost_frames(store, session)));
}

std::string lost_frames(Store& store, std::int64_t session) {
    Database& database = store.database();
    std::string summary;
    for (const TaskType& type : store.schema().types) {
        if (type.make == nullptr || index_of(names_of(type.columns), "dropped_frames") < 0) continue;
        const Record counts = database
                                  .query(fmt::format("SELECT count(*), sum(dropped_frames > 0), sum(dropped_frames) "
                                                     "FROM {}_trials WHERE session = ?",
                                                     type.name),
                                         {session})
                                  .row(0);
        if (counts[0].whole() > 0)
            summary += fmt::format("{} of {} lost frames ({} in all).", counts[1].whole(),
                                   counted(counts[0].whole(), "trial"), counts[2].whole());
    }
    return summary;
}

}  // namespace stakes
