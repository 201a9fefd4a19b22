// Preloaded, this makes a pseudo-terminal pass for a serial port. libserialport wants an entry in /sys/class/tty and
// modem lines, and a pseudo-terminal has neither. The bytes, and every other call, are real.
#include <dlfcn.h>
#include <sys/types.h>

#include <cstring>

namespace {

template <class Function>
Function* real(Function* /*own*/, const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

const char* disguised(const char* path) {
    return std::strstr(path, "/sys/class/tty/pts/") == path ? "/proc/self" : path;
}

}  // namespace

extern "C" {

int lstat(const char* path, void* status) { return real(lstat, "lstat")(disguised(path), status); }

// What lstat was called when Debian 12's libserialport was built.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is the C library's
int __lxstat(int /*version*/, const char* path, void* status) { return lstat(path, status); }

ssize_t readlink(const char* path, char* target, size_t size) {
    return real(readlink, "readlink")(disguised(path), target, size);
}

int ioctl(int descriptor, unsigned long request, void* argument) {
    constexpr unsigned long get_modem_lines = 0x5415;
    constexpr unsigned long last_modem_request = 0x5418;
    if (request == get_modem_lines) *static_cast<int*>(argument) = 0;
    return request >= get_modem_lines && request <= last_modem_request
               ? 0
               : real(ioctl, "ioctl")(descriptor, request, argument);
}
}
