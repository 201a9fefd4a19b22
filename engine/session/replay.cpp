#include "engine/session/replay.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/session/journal.hpp"
#include "engine/session/loop.hpp"

namespace stakes {
namespace {

struct Over {};

std::string spelt(const Row& record) {
    Names cells;
    for (const Value& value : record) cells.push_back(value.text());
    return join(cells);
}

class Replayer : public Display, public Recorder {
public:
    Replayer(std::span<const Attempt> stored, FrameObserver observer) : left_(stored), observer_(std::move(observer)) {}

    Replayed run(const SessionSetup& setup) {
        version_ = setup.apparatus.version;
        try {
            play(setup, *this, *this);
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
        if (journal_.scene() != scene.digest() && !std::exchange(scene_differed_, true)) {
            mismatch(fmt::format("frame {} is not the scene that was shown", frame_));
        }
        stopped_by_observer_ = observer_ && !observer_(*stored_, frame_, scene);
        if (stopped_by_observer_) throw Over();
    }

    void read(Tick& tick) override {
        stop_at_end();
        journal_.tick(tick);
        // In version 1, no outcome waited for a disk in trouble.
        if (version_ == 1 && tick.situation.disk_trouble) tick.situation.unsaved = false;
        if (tick.frame != ++last_frame_) throw DamagedJournal("the journal skips a frame");
    }

    void save(const Attempt& /*attempt*/, SavePoint point, const Progress& /*progress*/) override {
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

    void compare() {
        if (!stored_->record.empty()) ++result_.records;
        if (live_->record != stored_->record || (live_->trial > 0 && live_->outcome != stored_->outcome)) {
            mismatch(fmt::format("stored {} ({}), but recomputed {} ({})", stored_->outcome, spelt(stored_->record),
                                 live_->outcome, spelt(live_->record)));
        }
        const auto press = [](const KeyPress& each) { return std::tuple(each.key, each.time_ns, each.accepted); };
        if (!std::ranges::equal(live_->presses, stored_->presses, {}, press, press))
            mismatch("its key presses differ from the journal's");
        const auto frame = [](const ShownFrame& each) {
            return std::tuple(each.frame, each.flip.time_ns, each.flip.source, each.signal_dots);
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

    std::span<const Attempt> left_;
    FrameObserver observer_;
    const Attempt* stored_ = nullptr;
    const Attempt* live_ = nullptr;
    JournalReader journal_;
    Replayed result_;
    int version_ = 0;
    int frame_ = 0;
    int last_frame_ = 0;
    bool scene_differed_ = false;
    bool stopped_by_observer_ = false;
};

}  // namespace

Replayed replay(const SessionSetup& setup, std::span<const Attempt> stored, const FrameObserver& observer) {
    return Replayer(stored, observer).run(setup);
}

}  // namespace stakes
