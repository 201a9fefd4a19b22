#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/core/strings.hpp"
#include "engine/core/value.hpp"

namespace stakes {

// Eight bytes a cell: a text is kept once, as a level, however often it occurs.
class Column {
public:
    explicit Column(std::string column_name) : name(std::move(column_name)) {}

    std::string name;

    std::size_t size() const { return cells_.size(); }
    Type type() const { return type_; }
    bool empty(std::size_t row) const { return cells_[row] == blank; }
    double number(std::size_t row) const;  // NaN if empty or text
    std::string text(std::size_t row) const { return value(row).text(); }
    Value value(std::size_t row) const;

    // In a column of text: the distinct texts in order of appearance, and each cell's index in them, or -1.
    const Names& levels() const { return levels_; }
    int level(std::size_t row) const { return empty(row) ? -1 : static_cast<int>(cells_[row]); }

    void reserve(std::size_t rows) { cells_.reserve(rows); }
    void add(const Value& value);
    void add_text(std::string_view text);

private:
    static constexpr std::int64_t blank = std::numeric_limits<std::int64_t>::min() + 1;

    struct TextHash : std::hash<std::string_view> {
        using is_transparent = void;
    };

    void widen(Type type);

    Type type_ = Type::integer;
    std::vector<std::int64_t> cells_;
    Names levels_;
    std::unordered_map<std::string, int, TextHash, std::equal_to<>> level_of_;
};

class Table {
public:
    Table() = default;
    explicit Table(const Names& names);

    std::vector<Column> columns;

    std::size_t rows() const { return columns.empty() ? 0 : columns[0].size(); }
    const Column* find(std::string_view name) const;
    const Column& operator[](std::string_view name) const;
    Row row(std::size_t index) const;

    // In place of any column of that name.
    void put(Column column);
    // A short row is filled up with empty cells.
    void add(const Row& row);
};

}  // namespace stakes
