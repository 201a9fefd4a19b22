#include "engine/core/task.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/hash.hpp"

namespace stakes {

std::string Apparatus::label(Key key) const {
    const auto local = key_labels.find(key);
    return local == key_labels.end() ? key_name(key) : local->second;
}

double Apparatus::pixels_per_point() const {
    return std::min(width_px / static_cast<double>(canvas_width), height_px / static_cast<double>(canvas_height));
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
