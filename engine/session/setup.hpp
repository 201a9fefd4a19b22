#pragma once

#include "engine/study/assignment.hpp"

namespace stakes {

// One unbroken stretch of a session: all of it, or what is left after an interruption.
struct SessionSetup {
    const Study* study = nullptr;
    Assignment assignment;
    std::uint64_t seed = 0;
    bool pilot = false;
    Apparatus apparatus;
    std::span<const Attempt> history;  // the records of earlier sittings
    int first_step = 1;
};

}  // namespace stakes
