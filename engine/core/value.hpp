#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace stakes {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

enum class Type { integer, real, text, bytes };

// One cell of a record or table. NaN is stored as an empty cell.
class Value {
public:
    Value() = default;
    Value(std::integral auto whole) : held_(static_cast<std::int64_t>(whole)) {}
    Value(double real) {
        if (!std::isnan(real)) held_ = real;
    }
    Value(std::string text) : held_(std::move(text)) {}
    Value(std::string_view text) : held_(std::in_place_type<std::string>, text) {}
    Value(const char* text) : held_(std::string(text)) {}

    bool empty() const { return held_.index() == 0; }
    Type type() const { return static_cast<Type>(held_.index() - 1); }
    std::int64_t whole() const;  // 0 if not a number
    int integer() const { return static_cast<int>(whole()); }
    // NaN if not a number.
    double number() const {
        if (const auto* real = std::get_if<double>(&held_)) return *real;
        const auto* whole = std::get_if<std::int64_t>(&held_);
        return whole == nullptr ? missing : static_cast<double>(*whole);
    }
    std::string text() const;  // numbers at full precision
    const std::string* if_text() const { return std::get_if<std::string>(&held_); }
    bool operator==(const Value&) const = default;

private:
    std::variant<std::monostate, std::int64_t, double, std::string> held_;
};

using Row = std::vector<Value>;

}  // namespace stakes
