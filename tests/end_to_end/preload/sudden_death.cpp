// Preloaded, this kills the process just before its STAKES_DIE_AT-th write, sync or deletion of a file.
#include <dlfcn.h>
#include <sys/types.h>

#include <cstdlib>

extern "C" int raise(int signal);  // <csignal> would declare the functions below too

namespace {

void die_if_due() {
    constexpr int kill_signal = 9;
    static long calls = 0;
    const char* due = std::getenv("STAKES_DIE_AT");
    if (due != nullptr && ++calls == std::strtol(due, nullptr, 10)) raise(kill_signal);
}

template <class Function>
Function* real_unless_due(Function* /*own*/, const char* name) {
    die_if_due();
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

extern "C" {

ssize_t pwrite64(int file, const void* bytes, size_t size, off64_t at) {
    return real_unless_due(pwrite64, "pwrite64")(file, bytes, size, at);
}
int fsync(int file) { return real_unless_due(fsync, "fsync")(file); }
int fdatasync(int file) { return real_unless_due(fdatasync, "fdatasync")(file); }
int unlink(const char* path) { return real_unless_due(unlink, "unlink")(path); }
}
