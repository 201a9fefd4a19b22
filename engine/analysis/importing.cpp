#include "engine/analysis/importing.hpp"

#include <algorithm>

#include "engine/core/error.hpp"

namespace stakes {

Numbers ImportOptions::given(const std::string& flag) const {
    const auto found = task_flags.find(flag);
    return found == task_flags.end() ? Numbers() : found->second;
}

std::string Import::place(std::size_t row) const {
    return fmt::format("{}:{}", files[data.trials["file"].value(row).whole()], data.trials["line"].text(row));
}

bool Import::sets(std::string_view setting) const {
    return std::ranges::any_of(overrides, [&](const std::string& override) {
        return trim(override.substr(0, override.find('='))) == setting;
    });
}

void require_role(const Import& import, std::string_view role) {
    if (import.data.trials.find(role) != nullptr) return;
    refuse("{0}: found no column for the {1}. Name it with --column {1}=NAME.{2}", import.files[0], role,
           import.unused.empty() ? "" : fmt::format(" The columns not recognised are {}.", some_of(import.unused)));
}

}  // namespace stakes
