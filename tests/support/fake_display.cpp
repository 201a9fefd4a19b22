#include "tests/support/fake_display.hpp"

#include <algorithm>

#include "engine/core/error.hpp"
#include "engine/session/forms.hpp"
#include "engine/store/attempts.hpp"
#include "engine/store/sittings.hpp"
#include "engine/study/reading.hpp"
#include "engine/study/writing.hpp"

namespace stakes {

void FakeDisplay::begin(const Step& /*step*/, const Attempt& attempt, int first_frame) {
    attempt_ = &attempt;
    first_frame_ = first_frame;
}

void FakeDisplay::show(const Scene& scene) {
    clock_ns_ += period_ns * (1 + stalls(frame_));
    const int step_frame = frame_ - first_frame_;
    if (step_frame > 100'000) fail("step {} never ends", attempt_->step);
    if ((!act || !act(*attempt_, step_frame, scene)) && step_frame % 20 == 19) {
        if (attempt_->trial == 0) press(Key::space, now() + 1);
        if (attempt_->type == "bandit" && attempt_->record.empty()) press(button_key(0), flip_ns() + 1);
        if (attempt_->type == "form") press(Key::digit_1, now() + 1);
        if (attempt_->phase == form::questionnaire) {
            type(U"ok");
            for (const Key key : {Key::enter, Key::space}) press(key, now() + 2);
        }
    }
    if (!silent)
        flips_.push_back({frame_, flip_ns(), discards(frame_) ? TimeSource::discarded : TimeSource::presentation});
    ++frame_;
}

void FakeDisplay::read(Tick& tick) {
    tick.frame = frame_;
    tick.situation = situation;
    for (; !flips_.empty() && flips_[0].time_ns + report_delay * period_ns <= clock_ns_; flips_.erase(flips_.begin())) {
        tick.flips.push_back(flips_[0]);
        if (!flips_[0].shown()) tick.flips.back().time_ns = 0;
    }
    std::erase_if(presses_, [&](const Press& press) {
        if (press.time_ns <= clock_ns_) tick.presses.push_back(press);
        return press.time_ns <= clock_ns_;
    });
}

void MemoryRecorder::save(const Attempt& attempt, SavePoint point, const Progress& /*progress*/) {
    if (point == SavePoint::began) steps.emplace_back();
    steps.back() = attempt;
}

std::vector<Attempt> MemoryRecorder::records() const {
    std::vector<Attempt> found;
    std::ranges::copy_if(steps, std::back_inserter(found), [](const Attempt& step) { return !step.record.empty(); });
    return found;
}

std::vector<Attempt> MemoryRecorder::finished(std::string_view task) const {
    std::vector<Attempt> found = records();
    std::erase_if(found, [&](const Attempt& step) { return step.task != task || !step.is_finished_trial(); });
    return found;
}

SessionSetup setup_of(const Study& study, std::span<const Attempt> history, int first_step) {
    return {&study, {study.conditions[0].name, 0}, 7, true, {}, history, first_step};
}

Value field(const Attempt& attempt, std::string_view column) {
    const TaskType& type = attempt.type == "form" ? form_type() : lab().experiment(attempt.type).type;
    if (index_of(names_of(type.columns), column) < 0 || attempt.record.empty()) fail("the record has no {}", column);
    return attempt.cell(index_of(names_of(type.columns), column));
}

std::int64_t record_session(const Path& folder, const std::string& participant, FakeDisplay& display,
                            const std::string& booth, bool resume, bool again) {
    return record_session(lab(), {folder, participant, "", resume, again}, display, booth);
}

std::int64_t record_session(const Lab& with, const SessionRequest& request, FakeDisplay& display,
                            const std::string& booth) {
    Store store = with.open(request.folder, Store::Access::write);
    const std::vector<Session> sessions = store.sessions();
    const Session* resumed = session_to_resume(sessions, request);
    Study study = resumed != nullptr ? with.stored_design(store, resumed->design) : with.load_whole(request.folder);
    if (resumed != nullptr) store.read_files(study);
    Session session = resumed != nullptr ? *resumed : enrol(study, sessions, request, booth);
    const std::vector<Attempt> history = load_records(store, session.id);
    const int first_step = next_step(store, session.id);
    MemoryRecorder recorder;
    const SessionSetup setup{&study, session.assignment(), session.seed, false, {}, history, first_step};
    const Progress progress = play(setup, display, recorder);
    store.write([&] {
        session.design = store.add_design(study);
        if (resumed == nullptr) store.add_session(session);
        add_sitting(store, session.id, setup, {FrameLock::Verdict::locked, 60}, {}, "fake");
        for (const Attempt& step : recorder.steps) save_step(store, session.id, step);
        store.database().execute("UPDATE sessions SET status = ?, trials = ?, pay = ? WHERE id = ?",
                                 {status_after(progress), progress.trials, progress.pay, session.id});
    });
    return session.id;
}

}  // namespace stakes
