#include "engine/core/presence.hpp"

#include <thread>

namespace stakes {
namespace {

Path lock_file() { return cache_folder() / "playing.lock"; }

// Someone else's look takes an instant, so only a lock that stays taken is a session.
std::optional<FileLock> take(FileLock::Kind kind) {
    for (int tries = 0; tries < 10; ++tries) {
        if (auto lock = FileLock::take(lock_file(), kind)) return lock;
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return {};
}

}  // namespace

std::optional<FileLock> announce_participant() {
    try {
        make_folders(cache_folder());
        return take(FileLock::Kind::shared);
    } catch (const std::runtime_error&) {
        return {};
    }
}

void wait_while_participant_plays(const Work& work) {
    for (std::error_code unreadable;
         std::filesystem::exists(lock_file(), unreadable) && !take(FileLock::Kind::exclusive);) {
        if (work.cancel != nullptr && *work.cancel) throw Cancelled();
        if (work.report) work.report("Waiting until the participant on this machine has finished", 0, 1);
    }
}

}  // namespace stakes
