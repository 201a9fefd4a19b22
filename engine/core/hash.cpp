#include "engine/core/hash.hpp"

#include <fmt/core.h>
#include <glib.h>
#include <xxhash.h>

#include <memory>

namespace stakes {

std::uint64_t hash(std::span<const std::byte> bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::uint64_t hash(std::string_view text, std::uint64_t seed) { return hash(std::as_bytes(std::span(text)), seed); }

std::string fingerprint(std::string_view text) { return fmt::format("{:016x}", hash(text)); }

std::string random_uuid() { return std::unique_ptr<char, decltype(&g_free)>(g_uuid_string_random(), g_free).get(); }

}  // namespace stakes
