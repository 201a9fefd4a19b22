#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <system_error>

#include "engine/core/error.hpp"
#include "engine/core/file_system.hpp"

namespace stakes {

std::optional<FileLock> FileLock::take(const Path& file, Kind kind) {
    const bool absent = access(file.c_str(), F_OK) != 0;
    FileLock lock(open(file.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0666));
    if (lock.descriptor_ < 0)
        fail("cannot write in {}: {}", file.parent_path().string(), std::generic_category().message(errno));
    if (flock(lock.descriptor_, (kind == Kind::shared ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0) return {};
    // Its last holder may have removed it since it was opened.
    if (struct stat state{}; fstat(lock.descriptor_, &state) == 0 && state.st_nlink == 0) return take(file, kind);
    if (absent && kind == Kind::exclusive) lock.made_ = file;
    return lock;
}

FileLock::FileLock(FileLock&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), made_(std::exchange(other.made_, {})) {}

FileLock& FileLock::operator=(FileLock&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    std::swap(made_, other.made_);
    return *this;
}

FileLock::~FileLock() {
    if (!made_.empty()) unlink(made_.c_str());
    if (descriptor_ >= 0) close(descriptor_);
}

std::optional<Ownership> ownership_of(const Path& file) {
    struct stat state {};
    if (stat(file.c_str(), &state) != 0) return {};
    return Ownership{state.st_uid, state.st_gid, static_cast<Permissions>(state.st_mode) & Permissions::all};
}

void restore_ownership(const Path& file, Ownership ownership) {
    if (chown(file.c_str(), ownership.user, ownership.group) != 0 &&
        chown(file.c_str(), geteuid(), ownership.group) != 0)
        ownership.permissions &= ~Permissions::group_all;
    chmod(file.c_str(), static_cast<mode_t>(ownership.permissions));
}

void create_file(const Path& file, Permissions permissions) {
    const int descriptor =
        open(file.c_str(), O_RDONLY | O_CREAT | O_EXCL | O_CLOEXEC, static_cast<mode_t>(permissions));
    if (descriptor < 0 && errno != EEXIST)
        fail("cannot write in {}: {}", file.parent_path().string(), std::generic_category().message(errno));
    if (descriptor >= 0) close(descriptor);
}

bool on_network_drive(const Path& folder) {
    // NFS, SMB, CIFS, SMB2, AFS (twice) and Ceph, from statfs(2).
    constexpr std::array<std::uint32_t, 7> network{0x6969,     0x517B,     0xFF534D42, 0xFE534D42,
                                                   0x5346414F, 0x6B414653, 0x00C36400};
    struct statfs drive {};
    return statfs(folder.c_str(), &drive) == 0 &&
           std::ranges::count(network, static_cast<std::uint32_t>(drive.f_type)) > 0;
}

Path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

}  // namespace stakes
