#include "engine/core/task.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/hash.hpp"

namespace stakes {

std::string Apparatus::label(Key key) const {
    const auto local = key_labels.find(key);
    return local == key_labels.end() ? key_name(key) : local->second;
}

std::string Apparatus::character(Key key, bool shifted) const {
    if (key == Key::space) return " ";
    if (key == Key::keypad_point) return ".";
    if (key == Key::keypad_minus) return "-";
    const std::string unshifted = key_name(key).empty() ? "?" : label(key);
    const bool azerty = label(key_named("Q")) == "A";
    if (digit_of(key) < 0) {
        if (azerty && shifted && unshifted == ";") return ".";
        return shifted && key > Key::digit_0 ? "?" : unshifted;
    }
    std::string digit = std::to_string(digit_of(key));
    // AZERTY has its digits only with Shift, though SDL labels its keys with them.
    const bool needs_shift = azerty || unshifted != digit;
    if (key > Key::digit_0 || shifted == needs_shift) return digit;
    return azerty && digit == "6" ? "-" : "?";
}

double Apparatus::pixels_per_point() const {
    return std::min(width_px / static_cast<double>(canvas_width), height_px / static_cast<double>(canvas_height));
}

Names filled_by_any(std::span<const Task* const> designs, Names columns) {
    std::erase_if(columns, [&](const std::string& column) {
        return std::ranges::none_of(designs, [&](const Task* design) { return design->fills(column); });
    });
    return columns;
}

std::string_view TaskType::column_for(Use use) const {
    const auto found = std::ranges::find(columns, use, &ColumnSpec::use);
    return found == columns.end() ? "" : found->name;
}

Names TaskType::analysed_columns() const {
    Names names;
    for (const ColumnSpec& column : columns) {
        if (column.use != Use::archive && column.use != Use::onset_ns) names.emplace_back(column.name);
    }
    return names;
}

std::uint64_t seed_of_deal(std::uint64_t study_seed, int deal) {
    return deal == 1 ? study_seed : hash(fmt::format("deal {}", deal), study_seed);
}

std::string TaskContext::as_money(double amount) const {
    return fill(money, {{"amount", fmt::format("{:.2f}", amount)}});
}

}  // namespace stakes
