#include "engine/importing/persons.hpp"

#include <algorithm>
#include <set>

#include "engine/importing/assigning.hpp"
#include "engine/importing/splitting.hpp"
#include "engine/importing/trial_order.hpp"

namespace stakes {
namespace {

int visit_of(const Source& source, const Cells& visits, std::size_t row) {
    const Value& visit = visits[row];
    if (visit.empty()) return 1;
    if (visit.number() != visit.integer() || visit.integer() < 1)
        refuse("{}: the visit is {}, but must be a whole number from 1", source.place(row), visit.text());
    return visit.integer();
}

void doubt_two_spellings(const Source& source, const std::vector<RowList>& people) {
    std::map<std::string, std::string> spellings;
    for (const RowList& rows : people) {
        const std::string id = source.of("participant")->text(rows[0]);
        if (const auto [known, added] = spellings.emplace(fold(id), id); !added) {
            doubt(
                {{"If they are one person",
                  {recode_flag(source.header_of("participant"), {id + '=' + known->second})}}},
                R"({}: the IDs "{}" and "{}" differ only in case or spaces. If they are two people, give them different ones.)",
                source.place(rows[0]), known->second, id);
        }
    }
}

// An ID of one trial that lies within another's trials, or that numbers on with them, is a slip of the keys.
void doubt_stray_ids(const Source& source, const std::vector<RowList>& people) {
    constexpr std::size_t least_trials = 10;
    const Column& ids = *source.of("participant");
    const Cells& trial = source.cells("trial");
    std::vector<std::size_t> sizes(ids.levels().size());
    for (const RowList& rows : people) sizes[ids.level(rows[0])] = rows.size();
    for (const RowList& rows : people) {
        if (rows.size() > 1) continue;
        const std::size_t row = rows[0];
        for (const int step : {-1, 1}) {
            const std::size_t beside = row + step;
            const std::size_t opposite = row - step;
            if (beside >= source.rows() || ids.empty(beside) || sizes[ids.level(beside)] < least_trials) continue;
            const bool is_within = opposite < source.rows() && ids.level(opposite) == ids.level(beside);
            if (!is_within && trial[beside].number() != trial[row].number() + step) continue;
            doubt({{"If it is a slip", {recode_flag(ids.name, {ids.text(row) + '=' + ids.text(beside)})}},
                   {"If it is someone else", {column_flag("participant", ids.name)}}},
                  "{}: the ID {} has one trial, which seems to be one of {}'s.", source.place(row), ids.text(row),
                  ids.text(beside));
        }
    }
}

[[noreturn]] void doubt_ids_of_rows(const Source& source) {
    Fixes fixes{{"If all rows are one person's", {column_flag("participant", "")}}};
    for (const FileColumn* column : source.spare()) {
        const Runs runs(source, *column, first_rows(source.rows()));
        const bool is_named = piece_named(column->name) == Piece::person;
        if (runs.values < 2 || 2 * runs.values > runs.trials || (!is_named && !runs.is_in_blocks())) continue;
        fixes.insert(is_named ? fixes.begin() : fixes.end() - 1,
                     {fmt::format("If each {} is a person", column->name), {column_flag("participant", column->name)}});
    }
    doubt(fixes, "{}: column {} differs on every row, so it names no participants.", source.files[0].name,
          source.header_of("participant"));
}

std::vector<RowList> rows_by_id(const Source& source) {
    const FileColumn& ids = *source.of("participant");
    for (std::size_t row = 0; row < source.rows(); ++row) {
        if (ids.empty(row) && source.is_trial[row])
            doubt({{"If such rows are no trials", {leave_out_flag(ids.name, "")}}},
                  "{}: this row has a {} but no participant.", source.place(row), source.response().name);
    }
    std::vector<RowList> people = rows_by_level(ids);
    const bool from_column = ids.from != FileColumn::From::file_name;
    const Cells& excluded = source.cells("excluded");
    std::erase_if(people, [&](const RowList& rows) {
        const bool is_footer = from_column && rows.size() == 1 && !source.is_trial[rows[0]];  // such as "Total"
        return is_footer || std::ranges::all_of(rows, [&](std::uint32_t row) { return excluded[row].number() == 1; });
    });
    if (people.empty()) refuse("{}: no trial is left to fit", source.files[0].name);
    if (from_column && people.size() > 5 &&
        std::ranges::all_of(people, [](const RowList& rows) { return rows.size() == 1; })) {
        doubt_ids_of_rows(source);
    }
    doubt_two_spellings(source, people);
    if (from_column && !source.reading->names("participant")) doubt_stray_ids(source, people);
    return people;
}

// Whether each condition numbers its own trials, as when a sheet of several conditions was sorted by trial.
bool restarts_within_conditions(const Source& source, const RowList& rows) {
    const Cells& trial = source.cells("trial");
    const Cells& visits = source.cells("visit");
    const Cells& game = source.cells("game");
    const Cells& condition = source.cells("condition");
    std::map<std::tuple<int, int, double>, std::set<int>> conditions;  // by visit, game and trial
    bool restarts = false;
    for (const auto row : rows) {
        if (trial[row].empty() || !source.is_trial[row]) continue;
        std::set<int>& own = conditions[{visit_of(source, visits, row), game.kind(row), trial[row].number()}];
        if (!own.insert(condition.kind(row)).second) return false;
        restarts = restarts || own.size() > 1;
    }
    return restarts;
}

// A column of that name often labels trials. Splitting by it would cut one stream of learning into pieces.
void set_aside_trial_labels(Source& source, const std::vector<RowList>& people) {
    const Cells& condition = source.cells("condition");
    const Cells& visits = source.cells("visit");
    if (!condition || source.reading->names("condition")) return;
    for (const RowList& rows : people) {
        std::map<int, std::vector<int>> met;  // by visit
        const auto back = std::ranges::find_if(rows, [&](std::uint32_t row) {
            if (!source.is_trial[row] || condition.kind(row) < 0) return false;
            std::vector<int>& own = met[visit_of(source, visits, row)];
            if (!own.empty() && own.back() == condition.kind(row)) return false;
            own.push_back(condition.kind(row));
            return own.size() > 1000 || std::ranges::count(own, own.back()) > 1;
        });
        if (back == rows.end() || restarts_within_conditions(source, rows)) continue;
        const bool has_other_role = std::ranges::count(source.by_role, source.of("condition"),
                                                       [](const auto& entry) { return entry.second; }) > 1;
        if (!has_other_role)
            source.notes.push_back(fmt::format(
                "Column {0} goes back and forth within a participant ({1}), so it labels trials and was not used. "
                "If each of its values is a task of its own, add --column condition={0}.",
                source.header_of("condition"), source.place(*back)));
        return source.set_aside("condition");
    }
}

std::vector<PersonRows> visits_and_conditions(const Source& source, RowList rows) {
    const Cells& visits = source.cells("visit");
    const Cells& conditions = source.cells("condition");
    if (!visits && !conditions) return {{std::move(rows)}};
    std::map<std::pair<int, int>, RowList> by_kind;
    for (const auto row : rows) by_kind[{visit_of(source, visits, row), conditions.kind(row)}].push_back(row);
    std::vector<PersonRows> parts;
    for (auto& [key, own] : by_kind) {
        const bool has_trials = std::ranges::any_of(own, [&](std::uint32_t row) { return source.is_trial[row]; });
        const std::string condition = conditions[own[0]].text();
        if (has_trials || by_kind.size() == 1) parts.push_back({std::move(own), key.first, condition});
    }
    std::ranges::sort(parts, {}, [](const PersonRows& part) { return std::tie(part.visit, part.condition); });
    for (std::size_t at = 1; at < parts.size(); ++at) {
        if (!parts[at - 1].condition.empty() || parts[at - 1].visit != parts[at].visit) continue;
        doubt({{"If trials without one are a condition too", {recode_flag(conditions.column->name, {"=other"})}},
               {"If the column names no conditions", {column_flag("condition", "")}}},
              "{}: this row has no condition, and it is unclear which of this participant's it belongs to.",
              source.place(parts[at - 1].rows[0]));
    }
    return parts;
}

}  // namespace

RowsById rows_by_person(Source& source) {
    std::vector<RowList> by_id = rows_by_id(source);
    set_aside_trial_labels(source, by_id);
    RowsById people;
    std::size_t reordered = 0;
    for (RowList& rows : by_id) {
        for (PersonRows& part : people.emplace_back(visits_and_conditions(source, std::move(rows))))
            reordered += put_in_order(source, part.rows) ? 1 : 0;
    }
    doubt_identities(source, people);
    if (reordered > 0)
        source.notes.push_back(fmt::format("The rows of {} were out of order, and were sorted by trial.",
                                           counted(reordered, "participant")));
    return people;
}

}  // namespace stakes
