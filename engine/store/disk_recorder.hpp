#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "engine/core/message.hpp"
#include "engine/session/recorder.hpp"
#include "engine/store/store.hpp"

namespace stakes {

// Commits attempts from a thread of its own. If the disk refuses them, it holds them and tries until it does not.
class DiskRecorder : public Recorder {
public:
    // The store is this object's alone while it lives. `announce` hears of trouble, on the writing thread.
    DiskRecorder(Store& store, std::int64_t session, Announce announce);
    DiskRecorder(const DiskRecorder&) = delete;
    DiskRecorder& operator=(const DiskRecorder&) = delete;
    // Returns only when everything is saved, and the session is marked stopped if it was still running.
    ~DiskRecorder() override;

    void save(const Attempt& attempt, SavePoint point, const Progress& progress) override;
    void report(Situation& situation) const override;

private:
    void write_until_closed();
    void commit(const std::vector<Attempt>& attempts, const Progress& progress, bool last);

    Store* store_;
    std::int64_t session_;
    Announce announce_;
    std::mutex guard_;  // never held during a write
    std::condition_variable wake_;
    std::vector<Attempt> waiting_;
    std::optional<Progress> progress_;
    bool closing_ = false;
    std::atomic<std::size_t> handed_ = 0;
    std::atomic<std::size_t> saved_ = 0;
    std::atomic<Nanoseconds> writing_since_ = 0;
    std::atomic<bool> failing_ = false;
    std::jthread writer_;
};

}  // namespace stakes
