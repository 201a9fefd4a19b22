#include "engine/table/table.hpp"

#include <algorithm>
#include <bit>

#include "engine/core/error.hpp"

namespace stakes {

double Column::number(std::size_t row) const {
    if (empty(row) || type_ == Type::text) return missing;
    return type_ == Type::real ? std::bit_cast<double>(cells_[row]) : static_cast<double>(cells_[row]);
}

Value Column::value(std::size_t row) const {
    if (empty(row)) return {};
    if (type_ == Type::text) return levels_[cells_[row]];
    return type_ == Type::real ? Value(number(row)) : Value(cells_[row]);
}

void Column::add(const Value& value) {
    if (value.empty()) return cells_.push_back(blank);
    widen(value.type());
    if (const std::string* text = value.if_text()) return add_text(*text);
    if (type_ == Type::text) return add_text(value.text());
    cells_.push_back(type_ == Type::real ? std::bit_cast<std::int64_t>(value.number()) : value.whole());
}

void Column::add_text(std::string_view text) {
    widen(Type::text);
    // Trial tables repeat the cell above more often than not.
    if (!cells_.empty() && cells_.back() != blank && levels_[cells_.back()] == text)
        return cells_.push_back(cells_.back());
    auto found = level_of_.find(text);
    if (found == level_of_.end()) {
        found = level_of_.emplace(text, static_cast<int>(levels_.size())).first;
        levels_.emplace_back(text);
    }
    cells_.push_back(found->second);
}

void Column::widen(Type type) {
    if (type <= type_) return;
    if (cells_.empty()) return void(type_ = type);
    Column wider(name);
    wider.reserve(cells_.capacity());
    wider.type_ = type;
    for (std::size_t row = 0; row < size(); ++row) wider.add(value(row));
    *this = std::move(wider);
}

Table::Table(const Names& names) {
    for (const std::string& name : names) columns.emplace_back(name);
}

const Column* Table::find(std::string_view name) const {
    const auto found = std::ranges::find(columns, name, &Column::name);
    return found == columns.end() ? nullptr : &*found;
}

const Column& Table::operator[](std::string_view name) const {
    const Column* column = find(name);
    if (column == nullptr) fail("the table has no column {}", name);
    return *column;
}

Row Table::row(std::size_t index) const {
    Row cells;
    cells.reserve(columns.size());
    for (const Column& column : columns) cells.push_back(column.value(index));
    return cells;
}

void Table::put(Column column) {
    std::erase_if(columns, [&](const Column& old) { return old.name == column.name; });
    columns.push_back(std::move(column));
}

void Table::add(const Row& row) {
    if (row.size() > columns.size()) fail("a row of {} cells does not fit {} columns", row.size(), columns.size());
    for (std::size_t at = 0; at < row.size(); ++at) columns[at].add(row[at]);
    for (std::size_t at = row.size(); at < columns.size(); ++at) columns[at].add({});
}

}  // namespace stakes
