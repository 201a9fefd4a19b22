#include "engine/analysis/importer.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "engine/analysis/cells.hpp"
#include "engine/analysis/overrides.hpp"
#include "engine/analysis/trial_files.hpp"
#include "engine/core/error.hpp"

namespace stakes {
namespace {

constexpr std::size_t most_conditions = 200;

using Rows = std::vector<std::uint32_t>;

// A role's cells, before the rows are put in order.
struct Cells {
    const Column* column = nullptr;
    Row by_level;

    const Value& operator[](std::size_t row) const {
        static const Value none;
        return column == nullptr || row >= column->size() || column->empty(row) ? none : by_level[column->level(row)];
    }
};

// The code for a missed answer is an ordinary number in another column if it is small, as -1 is, or has neighbours, as
// trial 99 does.
bool is_ordinary_in(const Column& column, const std::string& code) {
    constexpr double least_odd_code = 99;
    constexpr double neighbourhood = 5;  // neighbours lie within a fifth of it
    const double number = to_number(code).value_or(missing);
    return std::abs(number) < least_odd_code || std::ranges::any_of(column.levels(), [&](const std::string& cell) {
               const double gap = std::abs(to_number(cell).value_or(missing) - number);
               return gap > 0 && gap < std::abs(number) / neighbourhood;
           });
}

// Exports of format 1 had no column for the visit, and wrote a later one's number at the end of the ID.
void read_format_1_visit(Person& person) {
    const std::string& id = person.participant;
    const std::size_t digits = id.find_last_of(' ') + 1;
    const int visit = Value(to_number(id.substr(digits, id.size() - digits - 1)).value_or(0)).integer();
    const std::string ending = participant_label("", visit);
    if (ending.empty() || !id.ends_with(ending)) return;
    person.participant.resize(id.size() - ending.size());
    person.visit = visit;
}

// Roles that say whose trial a row is, and so stay out of the table of trials.
bool describes_person(std::string_view role) {
    return role == "participant" || role == "typed_id" || role == "visit" || role == "condition" || role == "settings";
}

class Importer {
public:
    Importer(const TrialFiles& read, const ImportOptions& options)
        : read_(&read), options_(&options), rows_(read.rows["line"].size()) {
        import_ = {{.experiment = read.experiment, .task = read.experiment->type.name, .imported = true},
                   &options,
                   read.files};
        if (rows_ == 0)
            refuse("{}: {}", read.files[0],
                   read.filtered > 0 ? "--where leaves no rows" : "there are no rows under the header");
        for (std::size_t at = 0; at < read.roles.size(); ++at) {
            if (read.roles[at].response) response_ = read.roles[at].name;
            if (read.rows.columns[at].size() > 0)
                cells_[read.roles[at].name] = interpret(read.roles[at], read.rows.columns[at]);
        }
    }

    Import run(const Names& overrides) {
        import_.overrides = overrides;
        import_.unused = read_->unused;
        import_.data.all_columns = read_->all_columns;
        describe_columns();
        std::vector<Rows> people = by_participant();
        visits_ = &cells_["visit"];
        drop_trial_wise_condition(people);
        const Cells& conditions = cells_["condition"];
        for (const Rows& rows : people) {
            std::map<std::pair<int, std::string>, Rows> parts;  // by visit and condition
            for (const auto row : rows) parts[{visit_of(row), conditions[row].text()}].push_back(row);
            for (auto& [key, part] : parts) add_person(part, key.first, key.second, overrides);
        }

        if (reordered_ > 0)
            import_.notes.push_back(fmt::format("The rows of {} were out of order, and were sorted by trial.",
                                                counted(reordered_, "participant")));
        fill_table();
        read_->experiment->importing->adopt(import_);
        return std::move(import_);
    }

private:
    std::size_t file_of(std::size_t row) const { return read_->rows["file"].value(row).whole(); }
    int line_of(std::size_t row) const { return read_->rows["line"].value(row).integer(); }
    std::string place(std::size_t row) const { return fmt::format("{}:{}", read_->files[file_of(row)], line_of(row)); }

    int visit_of(std::size_t row) const {
        const Value& visit = (*visits_)[row];
        if (visit.empty()) return 1;
        if (visit.number() != visit.integer() || visit.integer() < 1)
            refuse("{}: the visit is {}, but must be a whole number from 1", place(row), visit.text());
        return visit.integer();
    }

    bool is_trial(std::size_t row) { return !cells_[response_][row].empty(); }

    Cells interpret(const Role& role, const Column& column) const {
        // These are exact: 007 is not 7, and someone's initials may be NA.
        if (describes_person(role.name) && role.holds == Role::Holds::labels) {
            Cells cells{&column, role.name == "condition" ? read_labels(column, {}) : Row(column.levels().size())};
            for (std::size_t level = 0; level < column.levels().size(); ++level) {
                if (cells.by_level[level].empty() && !column.levels()[level].empty())
                    cells.by_level[level] = column.levels()[level];
            }
            return cells;
        }
        ImportOptions options = *options_;
        if (!role.response)
            std::erase_if(options.missing, [&](const std::string& code) { return is_ordinary_in(column, code); });
        if (role.holds == Role::Holds::labels) return {&column, read_labels(column, options)};
        return {&column, read_numbers(column, options, read_->semicolons, [&](int level) {
                    std::size_t row = 0;
                    while (column.level(row) != level) ++row;
                    return place(row);
                })};
    }

    void describe_columns() {
        Names parts;
        for (std::size_t at = 0; at < read_->roles.size(); ++at) {
            const std::string& role = read_->roles[at].name;
            const std::string& header = read_->headers[at];
            if (!header.empty()) parts.push_back(header == role ? role : fmt::format("{} (from {})", role, header));
            if (header.empty() && role == "participant") parts.emplace_back("participant (from the file's name)");
        }
        import_.notes.push_back(fmt::format(
            "Read {} of {} trials from {}{}. Columns: {}.", counted(rows_, "row"), import_.data.task,
            counted(read_->files.size(), "file"),
            read_->filtered > 0 ? fmt::format(", after --where left out {}", read_->filtered) : "", join(parts)));
        if (read_->unused.empty()) return;
        import_.notes.back() += fmt::format(" Not used: {}.", some_of(read_->unused));
        if (read_->files.size() == 1 && read_->header_of("participant").empty() && !is_named(*options_, "participant"))
            import_.notes.emplace_back(
                "All rows are taken as one person's. If a column tells people apart, name it with --column "
                "participant=NAME.");
    }

    std::vector<Rows> by_participant() {
        const Cells& ids = cells_["participant"];
        std::vector<Rows> people(ids.by_level.size());

        for (std::uint32_t row = 0; row < rows_; ++row) {
            if (!ids[row].empty()) {
                people[ids.column->level(row)].push_back(row);
            } else if (is_trial(row)) {
                refuse("{}: this row has a {} but no participant. Fill in the ID, or delete the row if it is no trial.",
                       place(row), response_);
            }
        }
        // A line such as "Total" under the table is nobody.
        const bool from_column = !read_->header_of("participant").empty();
        std::erase_if(people, [&](const Rows& rows) {
            return rows.empty() || (from_column && rows.size() == 1 && !is_trial(rows[0]));
        });
        if (people.size() > 5 && std::ranges::all_of(people, [](const Rows& rows) { return rows.size() == 1; }) &&
            from_column) {
            refuse(
                "{}: column {} differs on every row, so it names no participants. Name the right one with --column "
                "participant=NAME, or none with --column participant=",
                read_->files[0], read_->header_of("participant"));
        }
        std::map<std::string, std::string> spellings;
        for (const Rows& rows : people) {
            const std::string id = ids[rows[0]].text();
            if (const auto [known, added] = spellings.emplace(fold(id), id); !added) {
                refuse(
                    "{}: the IDs \"{}\" and \"{}\" differ only in case or spaces. Spell one person's alike, or give "
                    "two people different ones.",
                    place(rows[0]), known->second, id);
            }
        }
        return people;
    }

    // A column of that name often labels trials. Splitting by it would cut one stream of learning into pieces.
    void drop_trial_wise_condition(const std::vector<Rows>& people) {
        const Cells& condition = cells_["condition"];
        if (condition.column == nullptr || is_named(*options_, "condition")) return;
        for (const Rows& rows : people) {
            Row left_behind;
            for (std::size_t at = 1; at < rows.size(); ++at) {
                const bool new_visit = visit_of(rows[at]) != visit_of(rows[at - 1]);
                if (new_visit) left_behind.clear();
                if (new_visit || condition[rows[at]] == condition[rows[at - 1]]) continue;
                if (!condition[rows[at - 1]].empty()) left_behind.push_back(condition[rows[at - 1]]);
                if (std::ranges::count(left_behind, condition[rows[at]]) == 0 || restarts_within_conditions(rows))
                    continue;
                const std::string& header = read_->header_of("condition");
                import_.notes.push_back(fmt::format(
                    "Column {0} goes back and forth within a participant ({1}), so it labels trials and was not used. "
                    "If each of its values is a task of its own, add --column condition={0}.",
                    header, place(rows[at])));
                cells_["condition"] = {};
                return;
            }
        }
    }

    // Whether each condition numbers its own trials, as when a sheet of several conditions was sorted by trial.
    bool restarts_within_conditions(const Rows& rows) {
        std::map<std::pair<std::string, double>, Value> seen;
        return std::ranges::any_of(rows, [&](std::uint32_t row) {
            if (cells_["trial"][row].empty()) return false;
            const Value& condition = cells_["condition"][row];
            return seen.emplace(std::pair(cells_["game"][row].text(), cells_["trial"][row].number()), condition)
                       .first->second != condition;
        });
    }

    void put_in_order(Rows& rows) {
        const Cells& game = cells_["game"];
        const Cells& trial = cells_["trial"];
        if (game.column != nullptr) {
            std::map<std::string, std::size_t> rank;
            for (const auto row : rows) rank.emplace(game[row].text(), rank.size());
            std::ranges::stable_sort(rows, {}, [&](std::uint32_t row) { return rank[game[row].text()]; });
        }
        bool sorted = false;
        for (auto from = rows.begin(); from != rows.end();) {
            const auto to = std::find_if(from, rows.end(), [&](std::uint32_t row) { return game[row] != game[*from]; });
            Rows numbered;
            std::copy_if(from, to, std::back_inserter(numbered),
                         [&](std::uint32_t row) { return !trial[row].empty(); });
            const auto stray =
                std::find_if(from, to, [&](std::uint32_t row) { return trial[row].empty() && is_trial(row); });
            if (!numbered.empty() && stray != to) {
                refuse(
                    "{}: this row has a {} but no trial number. If such rows are practice, leave them out with --where "
                    "'{}!='",
                    place(*stray), response_, read_->header_of("trial"));
            }
            const auto number = [&](std::uint32_t row) { return trial[row].number(); };
            const auto restart = std::ranges::adjacent_find(numbered, std::greater_equal(), number);
            if (restart != numbered.end()) {
                const std::uint32_t at = *(restart + 1);
                const std::uint32_t before = *restart;
                std::ranges::sort(numbered, {}, number);
                if (std::ssize(numbered) < to - from ||
                    std::ranges::adjacent_find(numbered, {}, number) != numbered.end()) {
                    refuse("{}: the trials of {} go from {} to {}. {}", place(at), cells_["participant"][at].text(),
                           number(before), number(at),
                           restart_advice(read_->files[file_of(at)],
                                          file_of(*from) == file_of(at) ? line_of(*from) : line_of(at), line_of(at),
                                          *read_, *options_));
                }
                std::ranges::copy(numbered, from);
                sorted = true;
            }
            from = to;
        }
        reordered_ += sorted ? 1 : 0;
    }

    void add_person(Rows& rows, int visit, const std::string& condition, const Names& overrides) {
        put_in_order(rows);
        const std::string settings = cells_["settings"][rows[0]].text();
        std::shared_ptr<const Task>& design = designs_[settings];
        if (!design) {
            design =
                with_overrides(*read_->experiment->type.make(), split(settings, ';'), place(rows[0]) + ": settings");
            design = with_overrides(*design, overrides, "--set");
        }
        Person person{.participant = cells_["participant"][rows[0]].text(),
                      .visit = visit,
                      .condition = import_.data.condition_named(condition),
                      .first = order_.size(),
                      .count = rows.size(),
                      .design = design};
        if (!cells_["session_kind"][rows[0]].empty() && !is_named(*options_, "participant")) {
            const Value& typed_id = cells_["typed_id"][rows[0]];
            if (typed_id.empty()) read_format_1_visit(person);
            if (!typed_id.empty()) person.participant = typed_id.text();
        }
        import_.data.people.push_back(std::move(person));
        if (import_.data.conditions.size() > most_conditions)
            refuse("{}: there are more than {} conditions. Ignore that column with --column condition=", place(rows[0]),
                   most_conditions);
        order_.insert(order_.end(), rows.begin(), rows.end());
    }

    void fill_table() {
        for (const Role& role : read_->roles) {
            const Cells& cells = cells_[role.name];
            if (cells.column == nullptr || describes_person(role.name)) continue;
            Column& column = import_.data.trials.columns.emplace_back(role.name);
            column.reserve(order_.size());
            for (const auto row : order_) column.add(cells[row]);
        }
        for (const char* name : {"file", "line"}) {
            const Column& source = read_->rows[name];
            Column& column = import_.data.trials.columns.emplace_back(name);
            column.reserve(order_.size());
            for (const auto row : order_) column.add(source.value(row));
        }
    }

    const TrialFiles* read_;
    const ImportOptions* options_;
    std::size_t rows_;
    std::string response_;  // the role without which a row is no trial
    std::map<std::string, Cells, std::less<>> cells_;
    std::map<std::string, std::shared_ptr<const Task>> designs_;
    const Cells* visits_ = nullptr;
    Rows order_;
    std::size_t reordered_ = 0;
    Import import_;
};

}  // namespace

std::vector<Import> import_trials(std::span<const Path> files, std::span<const Experiment* const> experiments,
                                  const ImportOptions& options, const Names& overrides) {
    std::vector<Import> imports;
    const std::vector<TrialFiles> sorted = read_trial_files(files, experiments, options);
    for (const TrialFiles& read : sorted) {
        Names own = overrides;
        std::erase_if(own, [&](const std::string& override) {
            return sorted.size() > 1 && !has_setting(*read.experiment->type.make(), override);
        });
        const Names settable = read.experiment->importing->refit_settings();
        for (const std::string& override : own) {
            const std::string name(trim(override.substr(0, override.find_first_of(".="))));
            if (has_setting(*read.experiment->type.make(), override) && index_of(settable, name) < 0)
                refuse("--set {}: no fit of a file depends on that. These do: {}.", override, join(settable));
        }
        imports.push_back(Importer(read, options).run(own));
    }
    return imports;
}

}  // namespace stakes
