#include "engine/store/disk_recorder.hpp"

#include <fmt/core.h>

#include "engine/core/error.hpp"
#include "engine/store/attempts.hpp"

namespace stakes {
namespace {

constexpr int patience_ms = 2000;

}  // namespace

DiskRecorder::DiskRecorder(Store& store, std::int64_t session, Announce announce)
    : store_(&store), session_(session), announce_(std::move(announce)) {
    store.database().wait_at_most(patience_ms);
    writer_ = std::jthread([this] { write_until_closed(); });
}

DiskRecorder::~DiskRecorder() {
    {
        const std::scoped_lock lock(guard_);
        closing_ = true;
    }
    wake_.notify_one();
}

void DiskRecorder::save(const Attempt& attempt, SavePoint /*point*/, const Progress& progress) {
    Attempt copy = attempt;
    {
        const std::scoped_lock lock(guard_);
        waiting_.push_back(std::move(copy));
        progress_ = progress;
        ++handed_;
    }
    wake_.notify_one();
}

void DiskRecorder::report(Situation& situation) const {
    const Nanoseconds since = writing_since_;
    situation.unsaved = saved_ != handed_;
    situation.disk_trouble = failing_ || (since != 0 && to_ms(now_ns() - since) > patience_ms);
}

void DiskRecorder::write_until_closed() {
    std::vector<Attempt> held;
    for (bool last = false; !last || failing_;) {
        std::unique_lock lock(guard_);
        if (!failing_) wake_.wait(lock, [&] { return closing_ || !waiting_.empty(); });
        std::ranges::move(std::exchange(waiting_, {}), std::back_inserter(held));
        const std::optional<Progress> progress = progress_;
        last = closing_;
        lock.unlock();

        writing_since_ = now_ns();
        try {
            if (progress) commit(held, *progress, last);
            saved_ += std::exchange(held, {}).size();
            if (failing_.exchange(false)) announce_({Message::Kind::disk_recovered, "Everything is saved again."});
        } catch (const std::exception& error) {
            if (!failing_.exchange(true))
                announce_({Message::Kind::disk_trouble,
                           fmt::format("Cannot save: {} The trials are held in memory, so leave this program running.",
                                       cause_of(error))});
            std::this_thread::sleep_for(std::chrono::milliseconds(250));
        }
        writing_since_ = 0;
    }
}

void DiskRecorder::commit(const std::vector<Attempt>& attempts, const Progress& progress, bool last) {
    const std::string_view unfinished = last ? status::stopped : status::running;
    store_->write([&] {
        for (const Attempt& attempt : attempts) save_step(*store_, session_, attempt);
        store_->database().execute(
            "UPDATE sessions SET trials = ?, pay = ?, status = ?, saved_at = ? WHERE id = ?",
            {progress.trials, progress.pay, status_after(progress, unfinished), store_->now(), session_});
    });
}

}  // namespace stakes
