#include "engine/importing/people_table.hpp"

#include <algorithm>
#include <set>

#include "engine/importing/editing.hpp"
#include "engine/importing/opening.hpp"

namespace stakes {
namespace {

// BIDS writes sub-01 for 01, and a spreadsheet 1.
std::string loose_id(const std::string& id) {
    const std::string folded = fold(id);
    return canonical(folded.starts_with("sub-") ? folded.substr(4) : folded);
}

bool stay_distinct(const Names& ids) {
    std::set<std::string> exact;
    std::set<std::string> loose;
    for (const std::string& id : ids) {
        exact.insert(fold(id));
        loose.insert(loose_id(id));
    }
    return exact.size() == loose.size();
}

}  // namespace

PeopleTable::PeopleTable(Source& source) : decimal_(source.reading->decimal) {
    read(source);
    find_ids(source);
    match(source);
    lend_columns(source);
}

void PeopleTable::read(const Source& source) {
    const Reading& reading = *source.reading;
    const Sheet sheet = open_sheet(reading.people, reading, known_names(source.roles, reading));
    std::tie(name_, semicolons_) = std::tie(sheet.name, sheet.semicolons);
    for (const std::string& column : distinct_names(sheet.columns))
        columns_.emplace_back(column, FileColumn::From::people);
    sheet.read([&](std::span<const std::string_view> cells, int line) {
        if (columns_.size() * lines_.size() > most_cells) refuse("{} has more than {} cells", name_, most_cells);
        for (std::size_t at = 0; at < cells.size(); ++at) columns_[at].add_cell(cells[at]);
        lines_.push_back(line);
    });
    for (FileColumn& column : columns_) recode(column, reading);
}

// Under the names that they have among the trials, or a usual name, or else in the first column.
void PeopleTable::find_ids(const Source& source) {
    const Header header(name_, names_of(columns_));
    std::vector<int> parts;
    for (const std::string& name : split(source.header_of("participant"), ',')) parts.push_back(header.find(name));
    if (std::ranges::count(parts, -1) > 0) parts = {std::max(0, header.column_for(source.roles[0], {}))};
    for (std::size_t row = 0; row < lines_.size(); ++row) {
        Names texts;
        for (const int part : parts) texts.push_back(columns_[part].text(row));
        ids_.push_back(join(texts, "/"));
    }
    for (const int part : parts) columns_[part].used = true;
    std::erase_if(columns_, [](const FileColumn& column) { return column.used || column.levels().empty(); });
}

void PeopleTable::match(Source& source) {
    const Names& played = source.of("participant")->levels();
    const bool loosely = stay_distinct(played) && stay_distinct(ids_);
    const auto key = [&](const std::string& id) { return loosely ? loose_id(id) : fold(id); };
    std::map<std::string, int> listed;
    for (int row = 0; row < std::ssize(ids_); ++row) {
        if (!ids_[row].empty() && !listed.emplace(key(ids_[row]), row).second)
            refuse("{}:{}: {} has a row already, and --people takes one for each participant", name_, lines_[row],
                   ids_[row]);
    }
    Names unlisted;
    std::set<int> matched;
    for (const std::string& id : played) {
        const auto found = listed.find(key(id));
        if (found == listed.end()) unlisted.push_back(id);
        if (found != listed.end()) matched.insert(rows_[id] = found->second);
    }
    Names absent;
    for (int row = 0; row < std::ssize(ids_); ++row) {
        if (!matched.contains(row) && !ids_[row].empty()) absent.push_back(ids_[row]);
    }
    if (rows_.empty())
        refuse("{} has none of the trials' IDs. It has {}, and they have {}.", name_, some_of(absent),
               some_of(unlisted));
    source.notes.push_back(fmt::format("Joined {} for {} of {}: {}.", Path(name_).filename().string(), rows_.size(),
                                       counted(played.size(), "participant"), join(names_of(columns_))));
    if (!unlisted.empty())
        source.remarks.push_back(fmt::format("With trials but no row in {}: {}.", name_, join(unlisted)));
    if (!absent.empty())
        source.remarks.push_back(fmt::format("With a row in {} but no trials: {}.", name_, join(absent)));
}

void PeopleTable::lend_columns(Source& source) const {
    const Reading& reading = *source.reading;
    const Header header(name_, names_of(columns_));
    const Column& ids = *source.of("participant");
    std::map<int, FileColumn*> lent;
    const auto lend = [&](int at) {
        if (lent.contains(at)) return lent[at];
        Row by_id;
        for (const std::string& id : ids.levels())
            by_id.push_back(row_of(id) < 0 ? Value() : columns_[at].value(row_of(id)));
        Column cells = ids.translated(by_id, first_rows(source.rows()));
        cells.name = columns_[at].name;
        lent[at] = &source.columns.emplace_back(cells.name, FileColumn::From::people);
        lent[at]->replace_cells(std::move(cells));
        return lent[at];
    };
    Names mentioned = mentioned_columns(reading);
    add_missing(mentioned, reading.ignore);
    for (const std::string& name : mentioned) {
        if (header.find(name) >= 0 && source.find(name) == nullptr) lend(header.find(name));
    }
    for (const Role& role : source.roles) {
        const bool of_people =
            role.name == "condition" || role.name == "excluded" || role.name.starts_with(data_column(""));
        if (!of_people || reading.names(role.name) || source.of(role.name) != nullptr) continue;
        if (const int at = header.column_for(role, reading); at >= 0) source.by_role[role.name] = lend(at);
    }
}

int PeopleTable::row_of(const std::string& id) const { return rows_.contains(id) ? rows_.at(id) : -1; }

Table PeopleTable::covariates() const {
    Table table;
    for (const FileColumn& column : columns_) {
        Cells cells = read_if_numbers(column, decimal_, semicolons_);
        if (!cells) cells = read_exactly(column);
        table.columns.push_back(column.translated(cells.by_level, first_rows(lines_.size())));
    }
    return table;
}

}  // namespace stakes
