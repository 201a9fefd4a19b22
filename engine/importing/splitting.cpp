#include "engine/importing/splitting.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>

namespace stakes {
namespace {

bool ids_are_a_file_name(const Source& source) {
    return source.of("participant")->from == FileColumn::From::file_name &&
           source.of("participant")->levels().size() == 1;
}

// For a flag that names them among other columns.
std::string ids_name(const Source& source) {
    const FileColumn& ids = *source.of("participant");
    return ids.from == FileColumn::From::file_name && ids.name == "participant" ? "file" : ids.name;
}

Fix as_person(const Source& source, const std::string& name, bool alone) {
    if (alone) return {fmt::format("If each {} is a person", name), {column_flag("participant", name)}};
    return {fmt::format("If each {} has people of its own, under the same IDs", name),
            {column_flag("participant", name + ',' + ids_name(source))}};
}

Fix as_visit(const Column& column) {
    const auto counts = [](const std::string& text) {
        return to_number(text) >= 1 && text.find_first_not_of("0123456789") == std::string::npos;
    };
    const char* role = std::ranges::all_of(column.levels(), counts) ? "visit" : "condition";
    return {fmt::format("If each {} is a {}, to be fitted on its own", column.name, role),
            {column_flag(role, column.name)}};
}

}  // namespace

Fix game_fix(const Source& source, const std::string& name) {
    const std::string game = source.header_of("game");
    return {"If learning starts again with each " + name,
            {column_flag("game", game.empty() ? name : name + ',' + game)}};
}

Piece piece_named(const std::string& header) {
    constexpr std::string_view fillers = "id num number no nr n code name idx index label unique anon this";
    Names words = words_of(header);
    const bool ends_in_id = words.size() > 1 && words.back() == "id";
    std::erase_if(words, [&](const std::string& word) { return is_among(word, fillers); });
    if (words.empty()) return is_among(bare(header), "id name code") ? Piece::person : Piece::unknown;
    for (const auto& [piece, stems] : std::initializer_list<std::pair<Piece, std::string_view>>{
             {Piece::person,
              "sub subj subject participant person worker user pp ppt pid vp proband respondent player volunteer child "
              "patient animal rat monkey mturk prolific sona"},
             {Piece::sample,
              "study site cohort sample dataset lab batch experiment exp group platform centre center school"},
             {Piece::visit, "session sess ses visit day wave timepoint"},
             {Piece::game, "game block run round episode"},
             {Piece::task, "task phase stage part mode"}}) {
        const auto is_stem = [&, &list = stems](const std::string& word) {
            return std::ranges::any_of(split(list, ' '), [&](const std::string& stem) {
                return word == stem || word == stem + 's' ||
                       (word.starts_with(stem) && is_among(word.substr(stem.size()), fillers));
            });
        };
        if (std::ranges::all_of(words, is_stem) || (ends_in_id && is_stem(words.back()))) return piece;
    }
    return Piece::unknown;
}

Runs::Runs(const Source& source, const Column& column, const RowList& rows) {
    std::unordered_set<int> seen;
    int last = -1;
    for (const auto row : rows) {
        if (!source.is_trial[row] || column.empty(row)) continue;
        ++trials;
        if (std::exchange(last, column.level(row)) == column.level(row)) continue;
        ++runs;
        seen.insert(last);
    }
    values = seen.size();
}

bool has_weak_ids(const Source& source) {
    return !source.reading->names("participant") &&
           (ids_are_a_file_name(source) || bare(source.header_of("participant")) == "id");
}

bool is_nested_in_ids(const Source& source, const Column& column) {
    const Column& ids = *source.of("participant");
    std::vector<int> owners(column.levels().size(), -1);
    for (std::size_t row = 0; row < source.rows(); ++row) {
        if (column.empty(row) || !source.is_trial[row]) continue;
        const int before = std::exchange(owners[column.level(row)], ids.level(row));
        if (before >= 0 && before != ids.level(row)) return false;
    }
    return ids.levels().size() > 1;
}

bool lie_apart(const Source& source, const RowList& rows) {
    constexpr std::size_t least_stretch = 8;
    std::size_t stretches = 1;
    for (std::size_t at = 1; at < rows.size(); ++at)
        stretches +=
            rows[at] != rows[at - 1] + 1 || source.lines[rows[at]].file != source.lines[rows[at - 1]].file ? 1 : 0;
    return stretches > 1 && rows.size() >= least_stretch * stretches;
}

Fixes ways_to_split(const Source& source, const FileColumn& column, const RowList& rows) {
    const Piece named = piece_named(column.name);
    const Runs own(source, column, rows);
    const bool nested = is_nested_in_ids(source, column);
    const bool weak = has_weak_ids(source);
    const RowList all = first_rows(source.rows());
    const Runs ids(source, *source.of("participant"), all);
    const bool instead_of_ids = ids.takes_turns() && !Runs(source, column, all).takes_turns();
    const bool alone = ids_are_a_file_name(source) || instead_of_ids || (nested && column.name != "file") ||
                       (weak && named == Piece::person);
    const bool others_between = ids.runs > ids.values && lie_apart(source, rows);
    const bool is_person = named == Piece::person || named == Piece::sample ||
                           (named == Piece::unknown && ((weak && alone) || others_between));
    const auto turns = std::ranges::find(source.roles, true, &Role::interleaves);
    if (own.takes_turns() && !is_person && turns != source.roles.end())
        return {{fmt::format("If each {} is a {} of its own", column.name, turns->name),
                 {column_flag(turns->name, column.name)}},
                as_person(source, column.name, alone)};

    Fixes fixes{game_fix(source, column.name)};
    const auto offer = [&](Fix fix, bool likeliest) {
        fixes.insert(likeliest ? fixes.begin() : fixes.end(), std::move(fix));
    };
    const auto first_trial = std::ranges::find_if(rows, [&](std::uint32_t row) { return source.is_trial[row]; });
    const std::string first = column.text(*first_trial);
    const auto first_count =
        std::ranges::count(rows, column.level(*first_trial), [&](std::uint32_t row) { return column.level(row); });
    const bool first_is_short = 3 * first_count * static_cast<std::ptrdiff_t>(own.values) <= 2 * std::ssize(rows);
    if (named == Piece::visit)
        offer(as_visit(column), column.from == FileColumn::From::file_name || !bare(column.name).starts_with("ses"));
    if (named == Piece::task && !first_is_short)
        offer({fmt::format("To fit only {} {}", column.name, first), {{"--where", {column.name + '=' + first}}}},
              column.from == FileColumn::From::file_name);
    if (!nested && (first_is_short || (named == Piece::task && column.from == FileColumn::From::table)))
        offer({fmt::format("If {} {} is practice", column.name, first), {leave_out_flag(column.name, first)}},
              first_is_short && named != Piece::visit);
    const bool is_only_id = ids_are_a_file_name(source) && bare(column.name).ends_with("id");
    if ((named != Piece::game && named != Piece::task) || ids_are_a_file_name(source))
        offer(as_person(source, column.name, alone), is_person || is_only_id);
    return fixes;
}

Fixes ways_to_split(const Source& source, std::vector<const FileColumn*> columns, const RowList& rows) {
    if (columns.empty()) {
        const bool several_people =
            ids_are_a_file_name(source) || (source.files.size() == 1 && lie_apart(source, rows));
        Fixes fixes{game_fix(source, stretch_column), as_person(source, stretch_column, ids_are_a_file_name(source))};
        if (several_people) std::swap(fixes[0], fixes[1]);
        return fixes;
    }
    const auto rank = [&](const FileColumn* column) {
        const Piece named = piece_named(column->name);
        const auto spread = has_weak_ids(source) ? -std::ssize(column->levels()) : std::ssize(column->levels());
        return std::tuple(named == Piece::unknown, named, column->name == "file", spread);
    };
    return ways_to_split(source, *std::ranges::min(columns, {}, rank), rows);
}

std::vector<const FileColumn*> columns_that_renumber(const Source& source, const RowList& rows, const Cells& numbers) {
    const Cells& game = source.cells("game");
    std::vector<const FileColumn*> found = source.spare();
    std::map<std::pair<int, double>, std::size_t> repeats;
    std::size_t most_repeats = 0;
    for (const auto row : rows) {
        if (source.is_trial[row] && !numbers[row].empty())
            most_repeats = std::max(most_repeats, ++repeats[{game.kind(row), numbers[row].number()}]);
    }
    std::erase_if(found, [&](const FileColumn* column) {
        const Runs runs(source, *column, rows);
        if (runs.values > 2 * most_repeats && (!runs.is_in_blocks() || 3 * runs.values > runs.trials)) return true;
        std::set<std::tuple<int, int, double>> seen;
        return std::ranges::any_of(rows, [&](std::uint32_t row) {
            return source.is_trial[row] && !numbers[row].empty() &&
                   !seen.emplace(game.kind(row), column->level(row), numbers[row].number()).second;
        });
    });
    return found;
}

}  // namespace stakes
