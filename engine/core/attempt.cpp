#include "engine/core/attempt.hpp"

#include <algorithm>

namespace stakes {

void Attempt::accept(const Press& press) {
    const auto logged = std::find_if(presses.rbegin(), presses.rend(), [&](const auto& other) {
        return other.time_ns == press.time_ns && other.key == press.key;
    });
    if (logged != presses.rend()) logged->accepted = true;
}

}  // namespace stakes
