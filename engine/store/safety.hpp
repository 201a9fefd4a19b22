#pragma once

#include "engine/core/file_system.hpp"

namespace stakes {

// Whoever runs a session in a study, or rewrites its data, holds this. Throws InputError if another program does.
FileLock lock_study(const Path& folder);
bool study_is_locked(const Path& folder);

void require_room(const Path& folder, std::uintmax_t bytes);

// A network drive can vanish or ignore locks, and a sync client can swap the file in mid-session.
void require_local_drive(const Path& folder);

}  // namespace stakes
