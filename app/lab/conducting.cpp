#include "app/lab/conducting.hpp"

#include <algorithm>

#include "app/lab/checking.hpp"
#include "app/lab/gaps.hpp"
#include "engine/core/presence.hpp"
#include "engine/session/agenda.hpp"
#include "engine/session/loop.hpp"
#include "engine/store/attempts.hpp"
#include "engine/store/disk_recorder.hpp"
#include "engine/store/safety.hpp"
#include "engine/store/sittings.hpp"

namespace stakes {
namespace {

constexpr double bytes_a_minute = 200'000;  // twice what a stimulus that logs every frame needs

// A width holds for the screen that it was first used with.
void require_measured_screen(Machine& machine, const Window& window) {
    const std::string screen = window.screens().at(machine.screen - 1);
    if (machine.measured_screen == screen) return;
    if (!machine.measured_screen.empty())
        throw NotCalibrated(fmt::format("the width of {} cm is that of screen {}, but this is screen {}",
                                        Value(machine.screen_width_cm.value_or(missing)).text(),
                                        machine.measured_screen, screen));
    machine.measured_screen = screen;
}

void require_short_gap(Store& store, const Study& study, const Session& session, std::span<const Attempt> history) {
    const double hours =
        store.database().first("SELECT (julianday() - julianday(?)) * 24", {session.saved_at}).number();
    if (!(hours >= long_gap_hours)) return;
    const SessionSetup setup{
        .study = &study, .assignment = session.assignment(), .seed = session.seed, .history = history};
    if (const std::string task = Agenda(setup).half_learnt(); !task.empty())
        throw LongGap(
            fmt::format("{} stopped {} ago, in the middle of {}, and may have forgotten what they had learnt. Analyses "
                        "will flag the gap.",
                        session.participant, gap_text(hours), task));
}

}  // namespace

LongGap::LongGap(const std::string& what_happened)
    : InputError(what_happened + " To go on all the same, add --after-gap."), cause(what_happened) {}

NotCalibrated::NotCalibrated(const std::string& cause)
    : InputError(
          fmt::format("the stimulus is specified in degrees, and {}. Add --screen-width-cm X --distance-cm Y once; "
                      "they are remembered.",
                      cause)) {}

Session conduct(const Lab& lab, const SessionRequest& request, Machine machine, const Controls& controls,
                const Announce& announce) {
    // A resumed session runs on its stored design, whatever has become of the file.
    std::optional<Study> study = request.resume ? std::nullopt : std::optional(lab.load_whole(request.folder));
    if (request.resume) lab.open(request.folder, Store::Access::glance);
    checked_id(request.participant);
    check_machine(machine);
    const FileLock lock = lock_study(request.folder);
    require_room(request.folder, megabyte);
    Store store = lab.open(request.folder, Store::Access::write);
    // With the lock held, a session that says it is running was killed.
    std::vector<Session> sessions = store.sessions();
    for (Session& each : sessions) {
        if (each.status == status::running) each.status = status::stopped;
    }
    const Session* resumed = session_to_resume(sessions, request);
    if (resumed != nullptr) store.read_files(study.emplace(lab.stored_design(store, resumed->design)));
    Session session = resumed != nullptr ? *resumed : enrol(*study, sessions, request, machine.booth);

    const bool pilot = session.kind == kind::pilot;
    const Overview needs = overview(*study, {&study->condition(session.condition), 1}, session.visit);
    if (!pilot) require_local_drive(request.folder);
    if (!pilot && needs.degrees > 0 && !machine.calibrated())
        throw NotCalibrated("this machine's screen has not been measured");
    std::uintmax_t room = megabyte + static_cast<std::uintmax_t>(needs.most_minutes * bytes_a_minute);
    for (const StudyFile& file : study->files) room += 2 * file.bytes->size();
    require_room(request.folder, room);
    const Pictures pictures = decode_pictures(study->files);
    check_glyphs(*study);
    if (resumed == nullptr) check_scanner_key(*study);
    const std::vector<Attempt> history = load_records(store, session.id);
    const int first_step = resumed != nullptr ? next_step(store, session.id) : 1;

    if (resumed != nullptr && !request.after_gap) require_short_gap(store, *study, session, history);
    store.require_writable();
    // The experimenter may have to give what the level stands for, such as a drug.
    if (study->has_factor(Factor::Varies::visits) && !machine.hide_conditions)
        announce({.text = fmt::format("Visit {} of {} is in the condition {}.", session.visit, session.participant,
                                      session.condition)});

    if (resumed != nullptr)
        announce({.text = fmt::format("Resuming session {} after {}. The instructions are repeated.", session.id,
                                      counted(session.trials, "trial"))});
    const auto presence = announce_participant();
    std::optional<DiskRecorder> recorder;  // outlives the window, which must not hang on a full disk
    {
        Booth booth(machine, study->equipment, pilot, controls, needs.any_rate);
        if (!pilot && needs.degrees > 0) require_measured_screen(machine, booth.window());
        booth.run([&] {
            booth.load(pictures);
            const FrameLock frames = booth.lock_frames();
            if (!frames.fit() && !pilot) fail("{} A pilot (--pilot) can still run.", frames.explanation);
            Message verdict = frames.message();
            if (!frames.fit())
                verdict.text =
                    "This display cannot be locked to 60 Hz, so the pilot is paced by a timer. `stakes timing` says "
                    "why.";
            announce(verdict);
            const SessionSetup setup{.study = &*study,
                                     .assignment = session.assignment(),
                                     .seed = session.seed,
                                     .pilot = pilot,
                                     .apparatus = booth.set_apparatus(needs.degrees),
                                     .history = history,
                                     .first_step = first_step};
            if (machine != load_machine()) save_machine(machine);
            store.write([&] {
                store.database().execute("UPDATE sessions SET status = 'stopped' WHERE status = 'running'");
                if (resumed == nullptr) {
                    session.design = store.add_design(*study);
                    store.add_session(session);
                }
                store.set_status(session.id, status::running);
                add_sitting(store, session.id, setup, frames, machine, booth.window().renderer_name());
            });
            recorder.emplace(store, session.id, announce);
            play(setup, booth, *recorder);
        });
    }
    recorder.reset();
    return store.session(session.id);
}

}  // namespace stakes
