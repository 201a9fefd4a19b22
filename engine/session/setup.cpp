#include "engine/session/setup.hpp"

#include <algorithm>

namespace stakes {

TaskVersion SessionSetup::version_of(const TaskType& type) const {
    const auto stored = std::ranges::find(versions, type.name, &TaskVersion::type);
    return stored != versions.end() ? *stored : TaskVersion{type.name, type.stimulus_version, names_of(type.columns)};
}

int SessionSetup::stimulus_version(const TaskType& type) const {
    return versions.empty() ? type.stimulus_version : version_of(type).stimulus_version;
}

}  // namespace stakes
