#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>

#include "tests/support/sandbox.hpp"

// These show both sides when they fail.
#define CHECK_NEAR(value, wanted, margin) CHECK_LE(std::abs((value) - (wanted)), margin)
#define CHECK_HAS(text, part) stakes::check_has(text, part, __FILE__, __LINE__)
#define CHECK_REFUSED(action, part) CHECK_HAS(stakes::refusal([&] { action; }), part)

namespace stakes {

inline void check_has(std::string_view text, std::string_view part, const char* file, int line) {
    const std::string shown = fmt::format("{}:{}: \"{}\" in \"{}\"", file, line, part, text.substr(0, 2000));
    CHECK_MESSAGE(has(text, part), shown);
}

}  // namespace stakes
