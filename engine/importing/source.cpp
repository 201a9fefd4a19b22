#include "engine/importing/source.hpp"

#include <algorithm>

namespace stakes {

std::string Source::place(std::size_t row) const {
    const File& file = files[lines[row].file];
    return fmt::format("{}{}{}", file.name, file.records ? ", record " : ":", lines[row].number);
}

const Role& Source::response() const { return *std::ranges::find(roles, true, &Role::response); }

FileColumn* Source::find(const std::string& name) {
    auto found = std::ranges::find(columns, name, &Column::name);
    if (found == columns.end())
        found = std::ranges::find(columns, bare(name), [](const Column& column) { return bare(column.name); });
    return found == columns.end() ? nullptr : &*found;
}

FileColumn& Source::named(const std::string& name, std::string_view flag) {
    FileColumn* column = find(name);
    if (column == nullptr)
        refuse("{}: {} has no column {}. {}", flag, files[0].name, name, suggest(name, names_of(columns)));
    return *column;
}

const FileColumn* Source::of(std::string_view role) const {
    const auto found = by_role.find(role);
    return found == by_role.end() ? nullptr : found->second;
}

std::string Source::header_of(std::string_view role) const { return of(role) == nullptr ? "" : of(role)->name; }

const Cells& Source::cells(std::string_view role) const {
    static const Cells none;
    const auto found = meanings.find(role);
    return found == meanings.end() ? none : found->second;
}

void Source::set_aside(std::string_view role) {
    by_role.erase(std::string(role));
    meanings.erase(std::string(role));
}

bool Source::is_unused(const FileColumn& column) const {
    return !column.used && std::ranges::none_of(by_role, [&](const auto& entry) { return entry.second == &column; });
}

bool Source::ignores(const std::string& column) const {
    return std::ranges::any_of(reading->ignore, [&](const std::string& name) { return bare(name) == bare(column); });
}

std::vector<const FileColumn*> Source::spare() const {
    std::vector<const FileColumn*> found;
    for (const FileColumn& column : columns) {
        if (!column.dropped && !column.levels().empty() && is_unused(column) && !ignores(column.name))
            found.push_back(&column);
    }
    return found;
}

std::size_t Source::first_row_of(const Column& column, int level) const {
    std::size_t any = 0;
    for (std::size_t row = 0; row < rows(); ++row) {
        if (column.level(row) != level) continue;
        if (is_trial[row]) return row;
        any = row;
    }
    return any;
}

}  // namespace stakes
