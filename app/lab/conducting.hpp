#pragma once

#include "app/lab/enrolment.hpp"
#include "engine/core/error.hpp"
#include "engine/display/booth.hpp"

namespace stakes {

// Thrown before a real session whose stimulus is in degrees, on a machine that has not been measured.
struct NotCalibrated : InputError {
    NotCalibrated();
};

using Tell = std::function<void(const std::string&)>;

// Checks everything that could go wrong, opens the window and runs the session. Nothing is stored until the checks
// pass.
Session conduct(const Lab& lab, const SessionRequest& request, const Machine& machine, const Controls& controls,
                const Tell& tell);

// How the session's frames were timed, in a sentence or two.
std::string timing_summary(Store& store, std::int64_t session);
std::string lost_frames(Store& store, std::int64_t session);

}  // namespace stakes
