#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace stakes {

// A mistake in the call or its input: the user can fix it, and the program exits with 2.
struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
    throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
    throw std::runtime_error(fmt::format(message, std::forward<Args>(args)...));
}

// For people, who would otherwise read "std::bad_alloc".
inline const char* cause_of(const std::exception& error) {
    return dynamic_cast<const std::bad_alloc*>(&error) == nullptr
               ? error.what()
               : "there is not enough memory for this. Close other programs, or take fewer participants, tasks or "
                 "threads at a time.";
}

}  // namespace stakes
