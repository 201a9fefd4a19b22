#pragma once

// Private to this folder: toml++ is slow to compile.
#include <toml++/toml.h>

#include <string_view>

namespace stakes {

// Throws InputError with the file and line.
toml::table parse_toml(std::string_view text, std::string_view file);

}  // namespace stakes
