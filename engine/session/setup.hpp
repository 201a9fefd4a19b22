#pragma once

#include "engine/study/assignment.hpp"

namespace stakes {

// How one type of task ran in a sitting. A later release may give it other stimuli, or more columns.
struct TaskVersion {
    std::string type;
    int stimulus_version = 1;
    Names columns;
};

// All that is needed to play one sitting: a whole session, or what is left of it after an interruption.
struct SessionSetup {
    const Study* study = nullptr;
    Assignment assignment;
    std::uint64_t seed = 0;
    bool pilot = false;
    Apparatus apparatus;
    std::span<const Attempt> history;  // the records of earlier sittings
    int first_step = 1;
    std::vector<TaskVersion> versions;  // of a replayed sitting; empty plays today's

    TaskVersion version_of(const TaskType& type) const;
    int stimulus_version(const TaskType& type) const;
};

}  // namespace stakes
