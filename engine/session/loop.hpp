#pragma once

#include "engine/session/display.hpp"
#include "engine/session/recorder.hpp"
#include "engine/session/setup.hpp"

namespace stakes {

// The one loop: people, simulated participants and journals all play through it.
Progress play(const SessionSetup& setup, Display& display, Recorder& recorder);

}  // namespace stakes
