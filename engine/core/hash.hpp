#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace stakes {

// XXH3, whose output is frozen, so hashes may be stored.
std::uint64_t hash(std::span<const std::byte> bytes, std::uint64_t seed = 0);
std::uint64_t hash(std::string_view text, std::uint64_t seed = 0);
std::string fingerprint(std::string_view text);

std::string random_uuid();

}  // namespace stakes
