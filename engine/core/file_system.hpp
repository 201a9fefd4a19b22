#pragma once

// What each operating system must supply, in a file of its own.

#include <optional>

#include "engine/core/files.hpp"

namespace stakes {

// An advisory lock that the system releases even if the process is killed. An exclusive one removes the file if it made
// it.
class FileLock {
public:
    enum class Kind { shared, exclusive };

    // Empty if another process holds it. Throws if the file cannot be made.
    static std::optional<FileLock> take(const Path& file, Kind kind);
    FileLock(FileLock&& other) noexcept;
    FileLock& operator=(FileLock&& other) noexcept;
    ~FileLock();

private:
    explicit FileLock(int descriptor) : descriptor_(descriptor) {}
    int descriptor_;
    Path made_;
};

struct Ownership {
    unsigned user;
    unsigned group;
    Permissions permissions;
};

// Empty if there is no such file.
std::optional<Ownership> ownership_of(const Path& file);
// As far as this user may. A group that cannot be kept leaves its permissions to no other.
void restore_ownership(const Path& file, Ownership ownership);

// Makes an empty file unless there is one, which another program may be writing.
void create_file(const Path& file, Permissions permissions);

bool on_network_drive(const Path& folder);
Path own_program();

}  // namespace stakes
