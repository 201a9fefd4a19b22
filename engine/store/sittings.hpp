#pragma once

#include "engine/session/frame_lock.hpp"
#include "engine/store/store.hpp"
#include "engine/study/machine.hpp"

namespace stakes {

void add_sitting(Store& store, std::int64_t session, int first_step, const Apparatus& apparatus, const FrameLock& lock,
                 const Machine& machine, const std::string& renderer);

struct StoredSitting {
    int first_step;

    Apparatus apparatus;
};

std::vector<StoredSitting> load_sittings(Store& store, std::int64_t session);

}  // namespace stakes
