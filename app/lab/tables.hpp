#pragma once

#include "app/lab/selection.hpp"
#include "engine/importing/glimpse.hpp"

// Other people's trial tables.

namespace stakes {

// With no flag given, and with room for those of every task.
Reading plain_reading(const Lab& lab);

// Throws Doubt where the files could be misread.
Selection select_files(const Lab& lab, std::span<const Path> files, const Reading& reading);

Glimpse glimpse_file(const Lab& lab, const Path& file, const Reading& reading);

// For their report.
std::string title_of_files(std::span<const Path> files, const Reading& reading);

}  // namespace stakes
