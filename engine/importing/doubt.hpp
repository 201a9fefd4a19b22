#pragma once

#include "engine/core/error.hpp"
#include "engine/core/strings.hpp"

namespace stakes {

struct Flag {
    std::string name;
    Names values;

    bool operator==(const Flag&) const = default;
};

using Flags = std::vector<Flag>;

// One way to read a file.
struct Fix {
    std::string when;  // such as "If a new game starts there"
    Flags flags;
};

using Fixes = std::vector<Fix>;

// A file that could be misread. The command line gives each fix as a command, and the console as a button.
struct Doubt : InputError {
    Doubt(const std::string& cause, Fixes likeliest_first) : InputError(cause), fixes(std::move(likeliest_first)) {}

    Fixes fixes;
};

template <class... Args>
[[noreturn]] void doubt(Fixes likeliest_first, fmt::format_string<Args...> cause, Args&&... args) {
    throw Doubt(fmt::format(cause, std::forward<Args>(args)...), std::move(likeliest_first));
}

inline Flag column_flag(std::string_view role, std::string_view column) {
    return {"--column", {fmt::format("{}={}", role, column)}};
}

inline Fix rows_as_they_stand() {
    return {"If the rows are in the order played, whatever their numbers", {column_flag("trial", "")}};
}

inline Flag ignore_flag(const std::string& column) { return {"--ignore", {column}}; }

inline Flag leave_out_flag(std::string_view column, std::string_view value) {
    return {"--where", {fmt::format("{}!={}", column, value)}};
}

inline Flag set_flag(std::string_view setting, double value) {
    return {"--set", {fmt::format("{}={}", setting, plain(value))}};
}

// Each change is OLD=NEW.
inline Flag recode_flag(std::string_view column, const Names& changes) {
    return {"--recode", {fmt::format("{}:{}", column, join(changes, ","))}};
}

}  // namespace stakes
