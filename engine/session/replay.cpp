#include "engine/session/replay.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/session/forms.hpp"
#include "engine/session/journal.hpp"
#include "engine/session/loop.hpp"

namespace stakes {
namespace {

struct Over {};

class Replayer : public Display, public Recorder {
public:
    Replayer(const SessionSetup& setup, std::span<const Attempt> stored, FrameObserver observer)
        : setup_(&setup), left_(stored), observer_(std::move(observer)) {}

    Replayed run() {
        try {
            play(*setup_, *this, *this);
        } catch (const DamagedJournal& damage) {
            mismatch(damage.what());
        } catch (const Over&) {
            if (stopped_by_observer_) return result_;
        }
        if (!left_.empty())
            mismatch(fmt::format("{} after this one could not be reached", counted(left_.size(), "stored step")));
        return result_;
    }

    void begin(const Step& /*step*/, const Attempt& attempt, int first_frame) override {
        if (left_.empty()) throw Over();
        stored_ = &left_.front();
        left_ = left_.subspan(1);
        live_ = &attempt;
        last_frame_ = first_frame;
        frame_ = 0;
        scene_differed_ = false;
        journal_ = JournalReader(stored_->journal);
        if (std::tie(attempt.step, attempt.task, attempt.phase, attempt.trial) !=
            std::tie(stored_->step, stored_->task, stored_->phase, stored_->trial)) {
            mismatch(fmt::format("the design gives step {} as {} {} {}", attempt.step, attempt.task, attempt.phase,
                                 attempt.trial));
        }
    }

    void show(const Scene& scene) override {
        stop_at_end();
        ++frame_;
        ++result_.frames;
        const std::optional<std::uint32_t> digest = journal_.scene();
        if (!digest) ++result_.unchecked_frames;
        if (digest && *digest != scene.digest() && !std::exchange(scene_differed_, true)) {
            mismatch(fmt::format("frame {} is not the scene that was shown", frame_));
        }
        stopped_by_observer_ = observer_ && !observer_(*stored_, frame_, scene);
        if (stopped_by_observer_) throw Over();
    }

    void read(Tick& tick) override {
        stop_at_end();
        journal_.tick(tick);
        // In version 1, no outcome waited for a disk in trouble.
        if (tick.situation.disk_trouble && setup_->stimulus_version(form_type()) == 1) tick.situation.unsaved = false;
        if (tick.frame != ++last_frame_) throw DamagedJournal("the journal skips a frame");
    }

    void save(const Attempt& /*attempt*/, SavePoint point, const Progress& progress) override {
        result_.progress = progress;
        if (point != SavePoint::ended) return;
        if (!journal_.empty()) mismatch("the journal goes on after the step has ended");
        compare();
    }

private:
    // A killed session's last journal stops at its last save.
    void stop_at_end() {
        if (!journal_.empty()) return;
        compare();
        throw Over();
    }

    void compare_record() {
        const bool has_record = !stored_->record.empty();
        const bool recomputed_one = !live_->record.empty();
        const bool same_outcome = live_->trial == 0 || live_->outcome == stored_->outcome;
        if (has_record) ++result_.records;
        if (has_record != recomputed_one || !same_outcome)
            return mismatch(fmt::format("it is stored as {}, but recomputed as {}", stored_->outcome, live_->outcome));
        if (!has_record) return;
        if (live_->type != stored_->type) return mismatch("its record is another task's");
        for (const TaskType* type : recorded_types(*setup_->study)) {
            if (type->name == live_->type) compare_cells(*type);
        }
    }

    // A column that the task has gained since the sitting has nothing stored to be compared with.
    void compare_cells(const TaskType& type) {
        const Names recorded = setup_->version_of(type).columns;
        for (std::size_t at = 0; at < type.columns.size(); ++at) {
            const Value stored = stored_->cell(at);
            const bool gained_since = stored.empty() && index_of(recorded, type.columns[at].name) < 0;
            if (gained_since || stored == live_->cell(at)) continue;
            mismatch(fmt::format("its {} is stored as \"{}\", but recomputed as \"{}\"", type.columns[at].name,
                                 stored.text(), live_->cell(at).text()));
        }
    }

    void compare() {
        compare_record();
        const auto press = [](const KeyPress& each) { return std::tuple(each.key, each.time_ns, each.accepted); };
        if (!std::ranges::equal(live_->presses, stored_->presses, {}, press, press))
            mismatch("its key presses differ from the journal's");
        const auto frame = [](const ShownFrame& each) {
            return std::tuple(each.frame, each.flip.time_ns, each.flip.source, each.measure);
        };
        if (!std::ranges::equal(live_->frames, stored_->frames, {}, frame, frame))
            mismatch("its frames differ from the journal's");
    }

    void mismatch(const std::string& what) {
        const Attempt none;
        const Attempt& at = stored_ != nullptr ? *stored_ : none;
        result_.mismatches.push_back(
            fmt::format("step {} ({}): {}", at.step,
                        at.trial > 0 ? fmt::format("{} {} trial {}", at.task, at.phase, at.trial) : at.phase, what));
    }

    const SessionSetup* setup_;
    std::span<const Attempt> left_;
    FrameObserver observer_;
    const Attempt* stored_ = nullptr;
    const Attempt* live_ = nullptr;
    JournalReader journal_;
    Replayed result_;

    int frame_ = 0;
    int last_frame_ = 0;
    bool scene_differed_ = false;
    bool stopped_by_observer_ = false;
};

}  // namespace

Replayed replay(const SessionSetup& setup, std::span<const Attempt> stored, const FrameObserver& observer) {
    return Replayer(setup, stored, observer).run();
}

}  // namespace stakes
