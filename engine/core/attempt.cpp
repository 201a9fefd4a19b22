#include "engine/core/attempt.hpp"

namespace stakes {

void Attempt::accept(const Press& press) {
    for (auto logged = presses.rbegin(); logged != presses.rend(); ++logged) {
        if (logged->time_ns == press.time_ns && logged->key == press.key) {
            logged->accepted = true;
            return;
        }
    }
}

void Attempt::conclude(Record values, std::string_view how) {
    record = std::move(values);
    outcome = how;
}

}  // namespace stakes
