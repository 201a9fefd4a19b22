#pragma once

#include "engine/session/display.hpp"
#include "engine/session/recorder.hpp"
#include "engine/session/sitting.hpp"

namespace stakes {

// The one loop: people, simulated participants and journals all play through it.
Standing play(const Sitting& sitting, Display& display, Recorder& recorder);

}  // namespace stakes
