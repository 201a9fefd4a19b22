#include "engine/importing/assigning.hpp"

#include <algorithm>

namespace stakes {
namespace {

using Parts = std::vector<FileColumn*>;

// Of those that a flag names, or else the one that was found.
Parts columns_for(Source& source, const std::string& role) {
    const auto named = source.reading->column_for(role);
    if (named.value_or("").empty()) return source.of(role) == nullptr ? Parts() : Parts{source.by_role[role]};
    const bool several =
        (role == "participant" || role == "game" || role == "condition") && source.find(*named) == nullptr;
    Parts parts;
    for (const std::string& name : several ? split(*named, ',') : Names{*named})
        parts.push_back(&source.named(name, "--column"));
    return parts;
}

FileColumn* joined(Source& source, const Parts& parts) {
    if (parts.size() == 1) return parts[0];
    Names names;
    for (FileColumn* part : parts) {
        names.push_back(part->name);
        part->used = true;
    }
    FileColumn& whole = source.columns.emplace_back(join(names, ","), FileColumn::From::stakes);
    std::string text;
    for (std::size_t row = 0; row < source.rows(); ++row) {
        text.clear();
        for (const FileColumn* part : parts) {
            if (part != parts[0]) text += '/';
            if (!part->empty(row)) text += part->levels()[part->level(row)];
        }
        text.size() < parts.size() ? whole.add({}) : whole.add_text(text);
    }
    return &whole;
}

// Sheets often give a value once for the rows that it covers, and R writes NA on the others.
class Filler {
public:
    // With `constant`, a person's one value covers all their rows, however many it is written on.
    Filler(const Source& source, FileColumn& column, bool constant)
        : source_(&source), column_(&column), constant_(constant) {
        for (const std::string& text : column.levels())
            says_nothing_.push_back(is_blank_code(text) && fold(text) != "none");
    }

    void fill(const RowList& rows) const {
        const auto is_gap = [&](std::uint32_t row) { return source_->is_trial[row] && !is_written(row); };
        if (std::ranges::none_of(rows, is_gap)) return;
        const auto written = [&](std::uint32_t row) { return is_written(row); };
        const auto first = std::ranges::find_if(rows, written);
        const auto repeats = [&](std::uint32_t a, std::uint32_t b) {
            return is_written(a) && column_->level(a) == column_->level(b);
        };
        if (first == rows.end()) return;
        const bool is_sparse = 2 * std::ranges::count_if(rows, written) <= std::ssize(rows) &&
                               std::ranges::adjacent_find(rows, repeats) == rows.end();
        if (!constant_ && !is_sparse) return close_gaps(rows);
        const auto last = std::find_if(rows.rbegin(), rows.rend(), written);
        const auto is_first = [&](std::uint32_t row) {
            return !is_written(row) || column_->level(row) == column_->level(*first);
        };
        if (std::ranges::all_of(rows, is_first) || std::none_of(rows.begin(), first, is_gap)) {
            carry(rows.begin(), rows.end(), column_->level(*first));
        } else if (std::none_of(rows.rbegin(), last, is_gap)) {
            carry(rows.rbegin(), rows.rend(), column_->level(*last));
        }
    }

private:
    bool is_written(std::size_t row) const { return !column_->empty(row) && !says_nothing_[column_->level(row)]; }

    // Empty cells between two that are equal.
    void close_gaps(const RowList& rows) const {
        auto last = rows.end();
        for (auto at = rows.begin(); at != rows.end(); ++at) {
            if (column_->empty(*at)) continue;
            if (last != rows.end() && column_->level(*last) == column_->level(*at))
                carry(last, at, column_->level(*at));
            last = at;
        }
    }

    template <class Iterator>
    void carry(Iterator from, Iterator to, int level) const {
        for (; from != to; ++from) {
            if (is_written(*from)) level = column_->level(*from);
            column_->set_level(*from, level);
        }
    }

    const Source* source_;
    FileColumn* column_;
    bool constant_;
    std::vector<bool> says_nothing_;  // by level
};

void assign_filled(Source& source, const std::string& role, const std::vector<RowList>& groups) {
    const Parts parts = columns_for(source, role);
    for (FileColumn* part : parts) {
        const Filler filler(source, *part, role == "condition");
        for (const RowList& rows : groups) filler.fill(rows);
    }
    if (!parts.empty()) source.by_role[role] = joined(source, parts);
}

void assign(Source& source, const std::string& role) {
    for (FileColumn* column : columns_for(source, role)) source.by_role[role] = column;
}

// The one that is not the stretch itself.
const Column* plain_ids(Source& source) {
    Names parts = split(source.reading->column_for("participant").value_or(""), ',');
    std::erase(parts, stretch_column);
    return parts.empty() ? source.of("participant") : &source.named(parts.back(), "--column");
}

// A stretch ends where the trial number fails to rise or, without such numbers, where another ID or file comes between.
void count_stretches(Source& source) {
    struct Last {
        int stretch = 0;
        double number = infinity;
        std::size_t trial = 0;
        int file = -1;
    };
    const Column* ids = plain_ids(source);
    const Column* numbers = source.of("trial");
    std::map<int, Last> by_id;
    Column stretches(stretch_column);
    for (std::size_t row = 0, trial = 0; row < source.rows(); ++row) {
        Last& last = by_id[ids == nullptr ? 0 : ids->level(row)];
        if (source.is_trial[row]) {
            const double number = numbers == nullptr ? missing : to_number(numbers->text(row)).value_or(missing);
            const bool anew =
                numbers != nullptr ? number <= last.number : last.trial != trial || last.file != source.lines[row].file;
            last = {last.stretch + (anew ? 1 : 0), number, ++trial, source.lines[row].file};
        }
        stretches.add_text(std::to_string(std::max(1, last.stretch)));
    }
    source.columns.emplace_back(stretch_column, FileColumn::From::stakes).replace_cells(std::move(stretches));
}

bool could_hold(const Source& source, const FileColumn& column, const Role& role) {
    const auto is_number = [](const std::string& text) { return to_number(canonical(text)) || is_blank_code(text); };
    std::size_t changes = 0;
    for (std::size_t row = 1; row < source.rows(); ++row) changes += column.level(row) != column.level(row - 1) ? 1 : 0;
    if (column.from != FileColumn::From::table || 20 * changes < source.rows()) return false;
    return role.holds == Role::Holds::numbers ? std::ranges::all_of(column.levels(), is_number)
                                              : column.levels().size() <= 32;
}

}  // namespace

void require_role(const Source& source, std::string_view role) {
    if (source.of(role) != nullptr) return;
    const Role& wanted = *std::ranges::find(source.roles, role, &Role::name);
    std::vector<const FileColumn*> spare = source.spare();
    Names names;
    for (const FileColumn* column : spare) names.push_back(column->name);
    std::erase_if(spare, [&](const FileColumn* column) { return !could_hold(source, *column, wanted); });
    std::ranges::stable_partition(spare, [&](const FileColumn* column) {
        const auto is_in_name = [&](const std::string& name) {
            return bare(column->name).find(bare(name)) != std::string::npos;
        };
        return is_in_name(wanted.name) || std::ranges::any_of(wanted.usual_names, is_in_name);
    });
    Fixes fixes;
    for (const FileColumn* column : std::span(spare).first(std::min<std::size_t>(spare.size(), 4)))
        fixes.push_back({fmt::format("If it is {} ({})", column->name, some_of(column->levels())),
                         {column_flag(role, column->name)}});
    doubt(fixes, "{0}: found no column for the {1}. Name it with {2}.{3}", source.files[0].name, role,
          fmt::format(fmt::runtime(source.reading->wide.empty() ? "--column {}=NAME" : "--wide {}=FILE"), role),
          names.empty() ? "" : fmt::format(" The columns not recognised are {}.", join(names)));
}

void assign_identity(Source& source) {
    const std::string response = source.response().name;
    assign(source, response);
    assign(source, "trial");
    require_role(source, response);
    const Cells responses = read_labels(*source.of(response), source.reading->missing);
    source.is_trial.resize(source.rows());
    for (std::size_t row = 0; row < source.rows(); ++row) source.is_trial[row] = responses.kind(row) >= 0;

    if (index_of(mentioned_columns(*source.reading), stretch_column) >= 0 && source.find(stretch_column) == nullptr)
        count_stretches(source);
    std::vector<RowList> files(source.files.size());
    for (std::uint32_t row = 0; row < source.rows(); ++row) files[source.lines[row].file].push_back(row);
    assign_filled(source, "participant", files);
}

void assign_other_roles(Source& source) {
    std::vector<RowList> people;
    for (const Role& role : source.roles) {
        if (role.name == "participant") continue;
        if (role.name != "condition" && role.name != "visit" && role.name != "game") {
            assign(source, role.name);
        } else if (!columns_for(source, role.name).empty()) {
            if (people.empty()) people = rows_by_level(*source.of("participant"));
            assign_filled(source, role.name, people);
        }
    }
}

std::vector<RowList> rows_by_level(const Column& column) {
    std::vector<RowList> rows(column.levels().size());
    for (std::uint32_t row = 0; row < column.size(); ++row) {
        if (!column.empty(row)) rows[column.level(row)].push_back(row);
    }
    return rows;
}

}  // namespace stakes
