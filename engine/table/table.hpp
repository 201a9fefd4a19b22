#pragma once

#include <bit>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/strings.hpp"
#include "engine/core/value.hpp"

namespace stakes {

using RowList = std::vector<std::uint32_t>;

// Eight bytes a cell: a text is kept once, as a level, however often it occurs.
class Column {
public:
    explicit Column(std::string column_name) : name(std::move(column_name)) {}
    Column(std::string column_name, std::span<const double> numbers);

    std::string name;

    std::size_t size() const { return cells_.size(); }
    Type type() const { return type_; }
    bool empty(std::size_t row) const { return cells_[row] == blank; }
    // NaN if empty or text.
    double number(std::size_t row) const {
        if (empty(row) || type_ == Type::text) return missing;
        return type_ == Type::real ? std::bit_cast<double>(cells_[row]) : static_cast<double>(cells_[row]);
    }
    std::string text(std::size_t row) const { return value(row).text(); }
    Value value(std::size_t row) const;

    // In a column of text: the distinct texts in order of appearance, and each cell's index in them, or -1.
    const Names& levels() const { return levels_; }
    int level(std::size_t row) const { return empty(row) ? -1 : static_cast<int>(cells_[row]); }

    void reserve(std::size_t rows) { cells_.reserve(rows); }
    void add(const Value& value);
    void add_text(std::string_view text);
    // As a level of its own, even if another is equal: for texts that seldom recur, and that nothing counts by level.
    void add_unshared(std::string_view text);
    void fill_up(std::size_t rows) { cells_.resize(rows, blank); }
    void set_level(std::size_t row, int level) { cells_[row] = level < 0 ? blank : level; }

    // These rows of a column of text, with what each level means in its place.
    Column translated(std::span<const Value> by_level, const RowList& rows) const;
    // These rows of any column.
    Column picked(const RowList& rows) const;

private:
    static constexpr std::int64_t blank = std::numeric_limits<std::int64_t>::min() + 1;

    void widen(Type type);

    struct Slot {
        std::uint64_t key = 0;
        int level = -1;
    };
    Slot& slot_of(std::uint64_t key, std::string_view text);

    Type type_ = Type::integer;
    std::vector<std::int64_t> cells_;
    Names levels_;
    std::vector<Slot> slots_;  // a hash table of the levels, which allocates nothing for a new one
};

// 0, 1, 2 and so on.
RowList first_rows(std::size_t count);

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
