#include "engine/session/loop.hpp"

#include <algorithm>

#include "engine/session/agenda.hpp"
#include "engine/session/journal.hpp"
#include "engine/session/notices.hpp"

namespace stakes {
namespace {

enum class StepExit { over, pause, escape, closed };

class Loop {
public:
    Loop(const SessionSetup& setup, Display& display, Recorder& recorder)
        : setup_(&setup), display_(&display), recorder_(&recorder), agenda_(setup) {
        attempt_.step = setup.first_step - 1;
        tick_.frame_hz = setup.apparatus.frame_hz;
        if (!setup.apparatus.visible) return;
        task_keys_ = setup.study->task_keys(setup.study->condition(setup.assignment.condition));
        // Room for the longest trial that settings allow, so that nothing is allocated while dots run.
        attempt_.journal.reserve(1 << 18);
        attempt_.record.reserve(256);
        attempt_.presses.reserve(1024);
        attempt_.frames.reserve(2048);
        tick_.presses.reserve(256);
        tick_.flips.reserve(256);
        scene_.boxes.reserve(512);
        scene_.pictures.reserve(16);
        scene_.labels.reserve(64);
        scene_.letters.reserve(1 << 12);
        scene_.targets.reserve(16);
    }

    Progress run() {
        StepExit step_exit = StepExit::over;
        while (step_exit != StepExit::closed && !stop_) {
            const std::unique_ptr<Step> step = next(step_exit);
            if (!step) break;
            step_exit = attempt(*step);
        }
        return agenda_.progress();
    }

private:
    std::unique_ptr<Step> next(StepExit step_exit) {
        ++attempt_.step;
        attempt_.task.clear();
        attempt_.type.clear();
        const SessionWords& words = setup_->study->words;
        if (step_exit == StepExit::escape) return std::make_unique<StopQuestion>(words, setup_->apparatus, stop_);
        if (calls_for_pause(tick_.situation) && !agenda_.progress().complete)
            return std::make_unique<PauseNotice>(words, agenda_.turn_page());
        return agenda_.next(attempt_);
    }

    StepExit attempt(Step& step) {
        attempt_.phase = step.phase;
        attempt_.trial = step.trial;
        attempt_.outcome = outcome::interrupted;
        attempt_.record.clear();
        attempt_.presses.clear();
        attempt_.frames.clear();
        attempt_.triggers.clear();
        JournalWriter journal(attempt_.journal);
        recorder_->save(attempt_, SavePoint::began, agenda_.progress());
        display_->begin(step, attempt_, frame_);

        const StepExit step_exit = frames(step, journal);
        if (step_exit == StepExit::over && step.phase == phase::page) agenda_.add(attempt_);
        display_->collect(attempt_.triggers);
        recorder_->save(attempt_, SavePoint::ended, agenda_.progress());
        return step_exit;
    }

    StepExit frames(Step& step, JournalWriter& journal) {
        const int first_frame = frame_;
        tick_.frame = 0;
        tick_.presses.clear();
        tick_.flips.clear();
        std::optional<PauseNotice> cover;
        for (bool recorded = false;;) {
            if (recorded) cover_while_stuck(cover);
            const bool going = step.step(tick_, attempt_);
            const bool escaped = std::ranges::count(tick_.presses, Key::escape, &Press::key) > 0;
            if (going && escaped && attempt_.record.empty()) step.abandon(attempt_);
            if (!recorded && !attempt_.record.empty()) {
                recorded = true;
                agenda_.add(attempt_);
                recorder_->save(attempt_, SavePoint::recorded, agenda_.progress());
            }
            if (!going) return StepExit::over;
            if (tick_.situation.closed) return StepExit::closed;
            if (escaped) return StepExit::escape;
            if (calls_for_pause(tick_.situation) && !step.busy() && !agenda_.progress().complete)
                return StepExit::pause;
            const Step& shown = cover ? *cover : step;
            if (setup_->apparatus.visible) {
                scene_.clear();
                shown.draw(scene_);
                journal.scene(scene_.digest());
                display_->show(scene_);
            }
            read(shown, journal, first_frame);
        }
    }

    // An outcome waits for its record to be saved. If the disk is in trouble, a notice covers the step, which goes on
    // waiting until the participant is back to see it.
    void cover_while_stuck(std::optional<PauseNotice>& cover) {
        if (!cover && tick_.situation.unsaved && tick_.situation.disk_trouble)
            cover.emplace(setup_->study->words, agenda_.turn_page());
        if (cover && !cover->step(tick_, attempt_)) cover.reset();
        if (cover) tick_.situation.unsaved = true;
    }

    void read(const Step& step, JournalWriter& journal, int first_frame) {
        tick_.presses.clear();
        tick_.flips.clear();
        display_->read(tick_);
        recorder_->report(tick_.situation);
        if (setup_->apparatus.visible) {
            // Whatever else a participant types is none of the study's business, and a letter of free text is no
            // response.
            const auto is_logged = [&](Key key) { return is_task_key(key) && !step.wants(Key::typed); };
            std::erase_if(tick_.presses, [&](const Press& press) {
                return press.key != Key::escape && !is_logged(press.key) && !step.wants(press.key);
            });
            for (Press& press : tick_.presses) {
                if (press.key == Key::click && !press.target) press.target = scene_.target_at(press.at);
            }
            journal.tick(tick_);
            for (const Press& press : tick_.presses) {
                if (is_logged(press.key)) attempt_.presses.push_back({press.key, press.time_ns, false});
            }
        }
        frame_ = tick_.frame;
        tick_.frame -= first_frame;
        for (Flip& flip : tick_.flips) flip.frame -= first_frame;
    }

    bool is_task_key(Key key) const { return std::ranges::find(task_keys_, key) != task_keys_.end(); }

    const SessionSetup* setup_;
    Display* display_;
    Recorder* recorder_;
    Agenda agenda_;
    std::vector<Key> task_keys_;
    Attempt attempt_;
    Tick tick_;
    Scene scene_;
    int frame_ = 0;
    bool stop_ = false;
};

}  // namespace

Progress play(const SessionSetup& setup, Display& display, Recorder& recorder) {
    return Loop(setup, display, recorder).run();
}

}  // namespace stakes
