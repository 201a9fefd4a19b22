#pragma once

#include "app/lab/enrolment.hpp"
#include "engine/core/error.hpp"
#include "engine/core/message.hpp"
#include "engine/display/booth.hpp"

namespace stakes {

// Thrown before a real session whose stimulus is in degrees, on a screen that has not been measured.
struct NotCalibrated : InputError {
    explicit NotCalibrated(const std::string& cause);
};

// Thrown before resuming a task that is learnt, long after it was left.
struct LongGap : InputError {
    explicit LongGap(const std::string& what_happened);
    std::string cause;
};

// Checks everything that could go wrong, opens the window and runs the session. Nothing is stored until the checks
// pass, and then the machine's settings are too.
Session conduct(const Lab& lab, const SessionRequest& request, Machine machine, const Controls& controls,
                const Announce& announce);

}  // namespace stakes
