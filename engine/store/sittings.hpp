#pragma once

#include "engine/session/frame_lock.hpp"
#include "engine/store/store.hpp"
#include "engine/study/machine.hpp"

namespace stakes {

// Raise it with any change to what a seed and a journal put on the screen.
constexpr int stimulus_version = 1;

void add_sitting(Store& store, std::int64_t session, int first_step, const Stage& stage, const FrameLock& lock,
                 const Machine& machine, const std::string& renderer);

struct StoredSitting {
    int first_step;
    int stimulus_version;
    Stage stage;
};

std::vector<StoredSitting> load_sittings(Store& store, std::int64_t session);

}  // namespace stakes
