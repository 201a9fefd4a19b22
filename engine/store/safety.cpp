#include "engine/store/safety.hpp"

#include <thread>

#include "engine/core/error.hpp"

namespace stakes {
namespace {

Path lock_file(const Path& folder) { return folder / ".lock"; }

bool is_synced(const Path& folder) {
    const std::string name = folder.filename().string();
    for (const char* client : {"Dropbox", "OneDrive", "Google Drive", "Nextcloud", "ownCloud", "Seafile"}) {
        if (name == client || name.starts_with(fmt::format("{} (", client)) ||
            name.starts_with(fmt::format("{} - ", client)))
            return true;
    }
    std::error_code unreadable;
    return name == "gvfs" || std::filesystem::exists(folder / ".dropbox.cache", unreadable) ||
           std::filesystem::exists(folder / ".stfolder", unreadable);
}

}  // namespace

FileLock lock_study(const Path& folder) {
    // The console holds the lock for an instant whenever it looks whether a session is running.
    for (int tries = 0; tries < 5; ++tries) {
        if (auto lock = FileLock::take(lock_file(folder), FileLock::Kind::exclusive)) return std::move(*lock);
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    refuse(
        "{} is in use: a session is running in it. Wait for that to end. A second booth needs its own copy of the "
        "study, "
        "and `stakes merge` joins them.",
        folder.string());
}

bool study_is_locked(const Path& folder) {
    return std::filesystem::exists(lock_file(folder)) && !FileLock::take(lock_file(folder), FileLock::Kind::shared);
}

void require_room(const Path& folder, std::uintmax_t bytes) {
    const std::uintmax_t free = std::filesystem::space(folder).available;
    if (free < bytes) {
        fail("the disk that holds {} is nearly full: {:.1f} MB are free, and a session needs {:.1f}. Make room on it.",
             folder.string(), static_cast<double>(free) / megabyte, static_cast<double>(bytes) / megabyte);
    }
}

void require_local_drive(const Path& folder) {
    bool remote = on_network_drive(folder);
    for (Path above = std::filesystem::canonical(folder); above.has_relative_path(); above = above.parent_path())
        remote = remote || is_synced(above);
    if (remote) {
        refuse(
            "{} is on a network or synced drive, where a running session could lose data. Copy the folder to this "
            "machine's "
            "own disk and run it there; `stakes merge` brings the sessions back.",
            folder.string());
    }
}

}  // namespace stakes
