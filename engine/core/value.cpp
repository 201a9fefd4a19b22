#include "engine/core/value.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stakes {

std::int64_t Value::whole() const {
    if (const auto* whole = std::get_if<std::int64_t>(&held_)) return *whole;
    const auto* real = std::get_if<double>(&held_);
    return real == nullptr ? 0 : static_cast<std::int64_t>(std::clamp(*real, -9e18, 9e18));
}

std::string Value::text() const {
    if (empty()) return {};
    if (type() == Type::text) return std::get<std::string>(held_);
    return type() == Type::integer ? fmt::to_string(whole()) : fmt::to_string(number());
}

}  // namespace stakes
