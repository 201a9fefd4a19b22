#pragma once

#include "engine/importing/roles.hpp"

namespace stakes {

// A file's first rows, and the roles that its columns' names and the flags give them.
struct Glimpse {
    Table rows;
    std::vector<std::pair<Role, std::string>> roles;  // with an empty name where there is no column
};

Glimpse glimpse(const Path& file, Experiments experiments, const Reading& reading);

}  // namespace stakes
