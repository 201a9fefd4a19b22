#pragma once

#include "engine/core/attempt.hpp"

namespace stakes {

struct Progress {
    int trials = 0;  // finished main trials, over all tasks
    double pay = 0;
    bool complete = false;
    bool declined = false;  // consent
};

// An attempt is saved as it begins, as soon as it has a record, and as it ends. Each replaces the last.
enum class SavePoint { began, recorded, ended };

// Neither call may wait for a disk.
class Recorder {
public:
    virtual ~Recorder() = default;
    virtual void save(const Attempt& attempt, SavePoint point, const Progress& progress) = 0;
    virtual void report(Situation& /*situation*/) const {}
};

}  // namespace stakes
