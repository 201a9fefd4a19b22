#include "engine/importing/editing.hpp"

#include <algorithm>

#include "engine/table/writing.hpp"

namespace stakes {
namespace {

// 1.0 is 1, but the ID 007 is not 7.
std::string as_compared(const std::string& value) {
    return value.find_first_of(".,") == std::string::npos ? fold(value) : canonical(value);
}

using Changes = std::map<std::string, std::string>;

// Empty if the flag is for another column. A name and a value may both hold colons.
Changes changes_to(const std::string& column, const std::string& flag) {
    auto colon = flag.find(':');
    while (colon != std::string::npos && bare(flag.substr(0, colon)) != bare(column)) colon = flag.find(':', colon + 1);
    if (colon == std::string::npos) return {};
    Changes changes;
    std::string change;  // an old value may hold commas
    for (const std::string& piece : split(flag.substr(colon + 1), ',')) {
        change += change.empty() ? piece : ',' + piece;
        const auto equals = change.rfind('=');
        if (equals == std::string::npos) continue;
        changes[as_compared(change.substr(0, equals))] = trim(change.substr(equals + 1));
        change.clear();
    }
    if (changes.empty() || !change.empty()) refuse("write --recode COLUMN:OLD=NEW,OLD=NEW, not {}", flag);
    return changes;
}

struct RowRule {
    Names wanted;
    Names unwanted;

    bool admits(const std::string& text, const Names& codes) const {
        const bool is_blank = is_blank_code(text) || (!to_number(text) && index_of(codes, text) >= 0);
        const std::string value = is_blank && index_of(unwanted, "") >= 0 ? "" : as_compared(text);
        return (wanted.empty() || index_of(wanted, value) >= 0) && index_of(unwanted, value) < 0;
    }
};

std::map<FileColumn*, RowRule> row_rules(Source& source) {
    std::map<FileColumn*, RowRule> rules;
    for (const std::string& flag : source.reading->where) {
        auto [column, value] = split_flag(flag, "--where COLUMN=VALUE");
        const bool negated = column.ends_with('!');
        if (negated) column.pop_back();
        RowRule& rule = rules[&source.named(column, "--where")];
        (negated ? rule.unwanted : rule.wanted).push_back(as_compared(value));
    }
    return rules;
}

template <class Item>
std::vector<Item> items_at(const std::vector<Item>& items, const RowList& rows) {
    std::vector<Item> kept;
    kept.reserve(rows.size());
    for (const auto row : rows) kept.push_back(items[row]);
    return kept;
}

// What the rows with this cell are, if they are no ordinary trials.
std::string_view marked_as(const std::string& bare_header, const std::string& cell) {
    if (is_practice(cell)) return "practice";
    if (is_among(bare_header, "practice ispractice practise practicetrial") && yes_or_no(cell) == 1) return "practice";
    const bool says_missed =
        is_among(bare_header, "miss missed ismiss ismissed missedtrial timeout timedout tooslow noresponse");
    return says_missed && yes_or_no(cell) == 1 ? "missed" : "";
}

}  // namespace

void recode(FileColumn& column, const Reading& reading) {
    Changes changes;
    for (const std::string& flag : reading.recode) {
        for (const auto& [from, to] : changes_to(column.name, flag)) changes[from] = to;
    }
    const auto is_guarded = [](const std::string& text) { return unguard(text).size() < text.size(); };
    if (column.dropped || (changes.empty() && std::ranges::none_of(column.levels(), is_guarded))) return;
    const auto changed = [&](const std::string& text) {
        const auto found = changes.find(as_compared(text));
        return found == changes.end() ? text : found->second;
    };
    Names texts{changed("")};  // by level, after that of an empty cell
    for (const std::string& text : column.levels()) texts.push_back(changed(std::string(unguard(text))));
    Column made(column.name);
    made.reserve(column.size());
    for (std::size_t row = 0; row < column.size(); ++row) {
        const std::string& text = texts[column.level(row) + 1];
        text.empty() ? made.add({}) : made.add_text(text);
    }
    column.replace_cells(std::move(made));
}

void check_flagged_columns(std::deque<Source>& sources, const Reading& reading) {
    const auto check = [&](const std::string& name, std::string_view flag) {
        if (std::ranges::none_of(sources, [&](Source& source) { return source.find(name) != nullptr; }))
            sources[0].named(name, flag);
    };
    for (const std::string& flag : reading.recode) {
        if (flag.find(':') == std::string::npos) refuse("write --recode COLUMN:OLD=NEW,OLD=NEW, not {}", flag);
        const auto is_changed = [&](const Column& column) { return !changes_to(column.name, flag).empty(); };
        if (std::ranges::none_of(sources,
                                 [&](const Source& source) { return std::ranges::any_of(source.columns, is_changed); }))
            check(flag.substr(0, flag.find(':')), "--recode");
    }
    for (const std::string& name : reading.ignore) {
        if (name != stretch_column && name != "file") check(name, "--ignore");
    }
}

std::size_t keep_wanted_rows(Source& source) {
    const std::map<FileColumn*, RowRule> rules = row_rules(source);
    if (rules.empty()) return 0;
    const std::size_t before = source.rows();
    RowList kept = first_rows(before);
    for (const auto& [column, rule] : rules) {
        std::vector<bool> admitted{rule.admits("", {})};  // by level, after an empty cell
        for (const std::string& text : column->levels()) admitted.push_back(rule.admits(text, source.reading->missing));
        std::erase_if(kept, [&, cells = column](std::uint32_t row) { return !admitted[cells->level(row) + 1]; });
        if (kept.empty())
            refuse("{}: --where leaves no rows. Column {} holds {}.", source.files[0].name, column->name,
                   some_of(column->levels()));
    }
    for (FileColumn& column : source.columns) {
        if (!column.dropped) column.replace_cells(column.picked(kept));
    }
    source.lines = items_at(source.lines, kept);
    source.is_trial = items_at(source.is_trial, kept);
    for (const auto& [column, rule] : rules) column->used = column->used || column->levels().size() <= 1;
    return before - kept.size();
}

void doubt_marked_rows(const Source& source) {
    constexpr std::size_t most_labels = 200;
    for (const FileColumn& column : source.columns) {
        if (column.dropped || column.levels().size() > most_labels || source.ignores(column.name)) continue;
        const std::string header = bare(column.name);
        for (int level = 0; level < std::ssize(column.levels()); ++level) {
            const std::string& cell = column.levels()[level];
            const std::string_view marked = marked_as(header, cell);
            if (marked.empty()) continue;
            const std::size_t row = source.first_row_of(column, level);
            const auto is_asked_for = [&](const std::string& flag) {
                return bare(flag) == bare(column.name + '=' + cell);
            };
            if (!source.is_trial[row] || std::ranges::any_of(source.reading->where, is_asked_for)) continue;
            Fixes fixes{{"To leave them out", {leave_out_flag(column.name, cell)}}};
            if (source.is_unused(column)) fixes.push_back({"To fit them with the rest", {ignore_flag(column.name)}});
            doubt(fixes, "{}: column {} marks {} rows.", source.place(row), column.name, marked);
        }
    }
}

void empty_excluded_rows(Source& source) {
    const FileColumn* column = source.of("excluded");
    if (column == nullptr) return;
    Cells& excluded = source.meanings["excluded"] = {column};
    for (const std::string& text : column->levels()) {
        if (!excluded.by_level.emplace_back(is_blank_code(text) ? 0 : yes_or_no(text)).empty()) continue;
        doubt({{"If that leaves the row out", {recode_flag(column->name, {text + "=1"})}},
               {"If the column means something else", {column_flag("excluded", "")}}},
              "{}: {} is {}, but must be 1 on rows to leave out and 0 on the rest.",
              source.place(source.first_row_of(*column, static_cast<int>(excluded.by_level.size()) - 1)), column->name,
              text);
    }
    std::vector<FileColumn*> emptied;
    const Names own_roles = names_of(source.experiment->importing->roles());
    for (const auto& [role, cells] : source.by_role) {
        if (index_of(own_roles, role) >= 0) emptied.push_back(cells);
    }
    for (std::size_t row = 0; row < source.rows(); ++row) {
        if (excluded[row].number() != 1) continue;
        source.is_trial[row] = false;
        for (FileColumn* cells : emptied) cells->set_level(row, -1);
    }
}

}  // namespace stakes
