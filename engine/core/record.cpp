#include "engine/core/record.hpp"

namespace stakes {

void RecordVisitor::declare(ColumnSpec spec) { declared_->push_back(spec); }

Columns operator+(Columns first, const Columns& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Columns only(const Columns& columns, const Names& names) {
    const Names declared = names_of(columns);
    Columns found;
    for (const std::string& name : names) found.push_back(columns.at(index_of(declared, name)));
    return found;
}

Columns without(Columns columns, const Names& names) {
    std::erase_if(columns, [&](const ColumnSpec& column) { return index_of(names, column.name) >= 0; });
    return columns;
}

}  // namespace stakes
