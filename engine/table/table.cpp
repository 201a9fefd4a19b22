#include "engine/table/table.hpp"

#include <algorithm>
#include <numeric>

#include "engine/core/error.hpp"

namespace stakes {

namespace {

constexpr std::size_t most_packed = 7;

// Most cells are short enough to be their own key, and so are compared as one number.
std::uint64_t key_of(std::string_view text) {
    if (text.size() > most_packed) return std::hash<std::string_view>()(text) | 1ULL << 63;
    std::uint64_t key = 1;
    for (const unsigned char letter : text) key = key << 8 | letter;
    return key;
}

}  // namespace

Column::Column(std::string column_name, std::span<const double> numbers)
    : name(std::move(column_name)), type_(Type::real) {
    cells_.reserve(numbers.size());
    for (const double number : numbers)
        cells_.push_back(std::isnan(number) ? blank : std::bit_cast<std::int64_t>(number));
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
    if (type_ != Type::text) widen(Type::text);
    while (2 * levels_.size() >= slots_.size()) {
        const std::size_t size = std::max<std::size_t>(16, 4 * slots_.size());
        for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(size))) {
            if (slot.level >= 0) slot_of(slot.key, levels_[slot.level]) = slot;
        }
    }
    const std::uint64_t key = key_of(text);
    Slot& slot = slot_of(key, text);
    if (slot.level < 0) {
        slot = {key, static_cast<int>(levels_.size())};
        levels_.emplace_back(text);
    }
    cells_.push_back(slot.level);
}

void Column::add_unshared(std::string_view text) {
    widen(Type::text);
    if (levels_.capacity() < cells_.capacity()) levels_.reserve(cells_.capacity());
    cells_.push_back(std::ssize(levels_));
    levels_.emplace_back(text);
}

Column::Slot& Column::slot_of(std::uint64_t key, std::string_view text) {
    constexpr std::uint64_t golden =
        0x9E3779B97F4A7C15;  // Fibonacci hashing, which spreads keys that differ in one byte
    for (std::size_t at = key * golden >> std::countl_zero(std::uint64_t{slots_.size() - 1});; ++at) {
        Slot& slot = slots_[at & (slots_.size() - 1)];
        if (slot.level < 0 || (slot.key == key && (text.size() <= most_packed || levels_[slot.level] == text)))
            return slot;
    }
}

Column Column::translated(std::span<const Value> by_level, const RowList& rows) const {
    Column made(name);
    for (const Value& meaning : by_level) {
        if (!meaning.empty()) made.widen(meaning.type());
    }
    made.reserve(rows.size());
    std::vector<std::int64_t> known(by_level.size(), blank);
    for (const auto row : rows) {
        if (empty(row) || known[cells_[row]] != blank) {
            made.cells_.push_back(empty(row) ? blank : known[cells_[row]]);
        } else {
            made.add(by_level[cells_[row]]);
            known[cells_[row]] = made.cells_.back();
        }
    }
    return made;
}

Column Column::picked(const RowList& rows) const {
    if (type_ == Type::text) return translated(Row(levels_.begin(), levels_.end()), rows);
    Column made(name);
    made.type_ = type_;
    for (const auto row : rows) made.cells_.push_back(cells_[row]);
    return made;
}

RowList first_rows(std::size_t count) {
    RowList rows(count);
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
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
