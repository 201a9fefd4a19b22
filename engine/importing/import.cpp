#include "engine/importing/import.hpp"

#include <algorithm>

namespace stakes {

bool Import::sets(std::string_view setting) const {
    return std::ranges::any_of(overrides,
                               [&](const std::string& override) { return split_flag(override, "").first == setting; });
}

void Import::drop(const std::string& role) {
    source->set_aside(role);
    std::erase_if(data.trials.columns, [&](const Column& column) { return column.name == role; });
}

}  // namespace stakes
