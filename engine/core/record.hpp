#pragma once

#include <optional>
#include <span>

#include "engine/core/strings.hpp"
#include "engine/core/value.hpp"

namespace stakes {

// What code that knows no task may take a column for.
enum class Use {
    analysis,  // nothing, but the task's own analyses may read it
    archive,   // it is stored and exported, but not loaded for analyses
    choice,
    response_ms,
    onset_ns,
    last_frame,  // how long a trial lasted, if it had no response
    lost_frames,
    lost_focus,
};

struct ColumnSpec {
    std::string_view name;
    std::string_view help;
    std::string_view unit;
    Use use = Use::analysis;
    bool monitored = false;  // the experimenter sees it during a session, so it must not give the condition away
    Type type = Type::text;  // follows from the member
    bool late = false;       // it is filled in as the trial ends, after the rest was saved
};

using Columns = std::vector<ColumnSpec>;

constexpr ColumnSpec monitored(ColumnSpec column) {
    column.monitored = true;
    return column;
}

constexpr ColumnSpec late(ColumnSpec column) {
    column.late = true;
    return column;
}

Columns operator+(Columns first, const Columns& second);
Columns only(const Columns& columns, const Names& names);  // in the order of `names`
Columns without(Columns columns, const Names& names);

struct Bytes {
    std::string bytes;
};

// A record is a plain struct whose describe() names each member once. Its table, view, codebook, export and reading
// back follow from that. A member is a number, text, Bytes, a spelt enum, or an optional of those.
class RecordVisitor {
public:
    explicit RecordVisitor(Columns& declared) : declared_(&declared) {}
    explicit RecordVisitor(Row& written) : written_(&written) {}
    explicit RecordVisitor(std::span<const Value> unread) : unread_(unread) {}

    // Inlined, so that a simulation's millions of records do not each build their descriptions.
    template <class Member>
    [[gnu::always_inline]] void column(ColumnSpec spec, Member& member) {
        if (written_ != nullptr) {
            write(member);
        } else if (declared_ != nullptr) {
            spec.type = type_of(member);
            declare(spec);
        } else if (!unread_.empty()) {
            if (!unread_[0].empty()) read(unread_[0], member);
            unread_ = unread_.subspan(1);
        }
    }

    // Columns that most records have no use for. They come last, and a row without them ends before them.
    template <class Part>
    void rest(std::optional<Part>& part) {
        if (!part && written_ == nullptr) part.emplace();
        if (part) part->describe(*this);
    }

private:
    template <class Member>
    static Type type_of(const Member& /*member*/) {
        if (std::is_integral_v<Member>) return Type::integer;
        if (std::is_floating_point_v<Member>) return Type::real;
        return std::is_same_v<Member, Bytes> ? Type::bytes : Type::text;
    }
    template <class Member>
    static Type type_of(const std::optional<Member>& /*member*/) {
        return type_of(Member());
    }

    void declare(ColumnSpec spec);

    void write(const std::convertible_to<Value> auto& member) { written_->emplace_back(member); }
    void write(Spelt auto member) { written_->emplace_back(name_of(member)); }
    void write(const Bytes& member) { written_->emplace_back(member.bytes); }
    template <class Member>
    void write(const std::optional<Member>& member) {
        member ? write(*member) : void(written_->emplace_back());
    }

    template <std::integral Member>
    static void read(const Value& cell, Member& member) {
        member = static_cast<Member>(cell.whole());
    }
    template <Spelt Member>
    static void read(const Value& cell, Member& member) {
        if (const std::string* text = cell.if_text()) member = named<Member>(*text).value_or(member);
    }
    static void read(const Value& cell, double& member) { member = cell.number(); }
    static void read(const Value& cell, std::string& member) { member = cell.text(); }
    static void read(const Value& cell, Bytes& member) { member.bytes = cell.text(); }
    template <class Member>
    static void read(const Value& cell, std::optional<Member>& member) {
        read(cell, member.emplace());
    }

    Columns* declared_ = nullptr;
    Row* written_ = nullptr;
    std::span<const Value> unread_;
};

template <class Record>
const Columns& columns_of() {
    static const Columns columns = [] {
        Columns declared;
        RecordVisitor visitor(declared);
        Record().describe(visitor);
        return declared;
    }();
    return columns;
}

// A row has a cell for each of columns_of<Record>(), apart from any rest() that the record lacks.
template <class Record>
void append_cells(Row& row, Record record) {
    row.reserve(row.size() + columns_of<Record>().size());
    RecordVisitor visitor(row);
    record.describe(visitor);
}

// An empty cell, such as one from before its column was declared, leaves the member at its default.
template <class Record>
Record from_cells(std::span<const Value> cells) {
    Record record;
    RecordVisitor visitor(cells);
    record.describe(visitor);
    return record;
}

}  // namespace stakes
