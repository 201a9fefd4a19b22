#include "engine/importing/collecting.hpp"

#include <algorithm>
#include <set>

#include "engine/importing/file_names.hpp"
#include "engine/importing/matrices.hpp"
#include "engine/importing/opening.hpp"

namespace stakes {
namespace {

using Constants = std::vector<std::pair<std::string, std::string>>;  // columns that a file's name gives

// Adds sheets to one source. Sheets in a row that have the same header share the work of matching it.
class Collector {
public:
    Collector(Source& source, const Experiment& experiment, const Reading& reading) : source_(&source) {
        source.experiment = &experiment;
        source.reading = &reading;
        source.roles = all_roles(experiment);
        std::erase_if(source.roles, [](const Role& role) { return role.numbered; });
        for (const std::string& column : reading.data_columns) source.roles.push_back({data_column(column), {column}});
        for (const std::string& name : mentioned_columns(reading)) mentioned_.insert(bare(name));
    }

    const Experiment* experiment() const { return source_->experiment; }
    bool has_matched(const Names& names) const { return names == matched_; }

    // `names` has the sheet's columns, then those of its constants, and last the ID that its file's name gives.
    void match(const Sheet& sheet, const Names& names) {
        const Names shown = distinct_names(names);
        Header header(fmt::format("{}:{}", sheet.name, sheet.header_line), Names(shown.begin(), shown.end() - 1));
        for (std::size_t at = 0; at < header.names.size(); ++at) {
            if (!names[at].empty()) header.bare_names[at] = bare(names[at]);
        }
        add_numbered_roles(header);
        targets_.assign(names.size(), nullptr);
        std::map<std::string, int> found = roles_in(header);
        const bool is_named_by_file =
            !found.contains("participant") && source_->reading->column_for("participant").value_or("").empty();
        if (is_named_by_file) found.emplace("participant", header.names.size());
        for (const auto& [role, column] : found) {
            if (const auto known = source_->by_role.find(role); known != source_->by_role.end())
                targets_[column] = known->second;
        }
        for (std::size_t at = 0; at < names.size(); ++at) {
            const bool is_id = at + 1 == names.size();
            const auto from = at < sheet.columns.size() ? FileColumn::From::table : FileColumn::From::file_name;
            if (targets_[at] == nullptr && (!is_id || is_named_by_file))
                targets_[at] = column_called(is_id ? "participant" : shown[at], from);
        }
        for (const auto& [role, column] : found) source_->by_role.emplace(role, targets_[column]);
        if (!sheet.records) note_absent_columns(sheet, header, found);
        matched_ = names;
    }

    void add(const Sheet& sheet, const Names& constants) {
        const std::size_t before = source_->rows();
        refuse_too_many(sheet, before + sheet.most_rows);
        const int file = static_cast<int>(source_->files.size());
        source_->files.push_back({sheet.name, sheet.records});
        source_->semicolons = source_->semicolons || sheet.semicolons;
        if (before == 0) source_->lines.reserve(sheet.most_rows);
        for (FileColumn* column : targets_) {
            if (column == nullptr || column->dropped) continue;
            if (before == 0) column->reserve(sheet.most_rows);
            column->fill_up(before);
        }
        sheet.read([&](std::span<const std::string_view> cells, int line) {
            for (std::size_t at = 0; at < targets_.size(); ++at) {
                FileColumn* column = targets_[at];
                if (column == nullptr || column->dropped) continue;
                const std::string_view text = at < cells.size() ? cells[at] : constants[at - cells.size()];
                column->add_cell(text);
            }
            source_->lines.push_back({file, line});
            if (source_->rows() % 4096 == 0) review(sheet);
        });
    }

    void finish() {
        for (const auto& [role, file] : absences_) {
            if (source_->of(role) != nullptr)
                refuse("{} has no column for the {}, though other files have. Leave it out, or read it on its own.",
                       file, role);
        }
        std::erase_if(source_->by_role, [](const auto& entry) { return entry.second->dropped; });
        for (FileColumn& column : source_->columns) {
            if (!column.dropped) column.fill_up(source_->rows());
        }
    }

private:
    void add_numbered_roles(const Header& header) {
        for (const Role& role : experiment()->importing->roles()) {
            if (!role.numbered) continue;
            for (Role& each : numbered_roles(role, header, *source_->reading)) {
                if (std::ranges::count(source_->roles, each.name, &Role::name) == 0)
                    source_->roles.push_back(std::move(each));
            }
        }
    }

    // Those that no flag names.
    std::map<std::string, int> roles_in(const Header& header) const {
        const Reading& reading = *source_->reading;
        const bool is_export = index_of(header.names, "session_kind") >= 0;
        std::map<std::string, int> found;
        for (const Role& role : source_->roles) {
            const int column =
                reading.names(role.name) || (role.exported && !is_export) ? -1 : header.column_for(role, reading);
            if (column >= 0) found[role.name] = column;
        }

        return found;
    }

    FileColumn* column_called(const std::string& name, FileColumn::From from) {
        std::string key = bare(name);
        while (by_name_.contains(key) && std::ranges::count(targets_, by_name_[key]) > 0) key += '\n';
        FileColumn*& column = by_name_[key];
        if (column == nullptr) column = &source_->columns.emplace_back(name, from);
        return column;
    }

    // What another file has and this one lacks would otherwise be read as blanks.
    void note_absent_columns(const Sheet& sheet, const Header& header, const std::map<std::string, int>& found) {
        const Reading& reading = *source_->reading;
        for (const Role& role : source_->roles) {
            const auto named = reading.column_for(role.name);
            if (!named && role.decisive && !found.contains(role.name)) absences_.emplace(role.name, sheet.name);
            const Names parts = named && header.find(*named) < 0 ? split(*named, ',') : Names();
            for (const std::string& part : reading.people.empty() ? parts : Names()) {
                if (header.find(part) < 0 && part != stretch_column)
                    refuse("{}: there is no column {}. {}", header.place, part, suggest(part, header.names));
            }
        }
    }

    void refuse_too_many(const Sheet& sheet, std::size_t rows) const {
        if (source_->columns.size() > most_columns + 100 || rows * source_->columns.size() > most_cells)
            refuse("{}: the limit for all files together is {} columns and {} million cells. Leave some columns out.",
                   sheet.name, most_columns, most_cells / 1'000'000);
    }

    void review(const Sheet& sheet) {
        refuse_too_many(sheet, source_->rows());
        for (FileColumn* column : targets_) {
            if (column == nullptr || 2 * column->levels().size() <= source_->rows()) continue;
            column->unshared = std::ranges::any_of(source_->roles, [&](const Role& role) {
                const bool has_it =
                    source_->of(role.name) == column || source_->reading->column_for(role.name) == column->name;
                return role.dispensable && has_it;
            });
            if (!source_->is_unused(*column) || mentioned_.contains(bare(column->name)) ||
                fold(column->name).ends_with(".rt"))
                continue;
            column->dropped = true;
            column->replace_cells(Column(column->name));
        }
    }

    Source* source_;
    std::set<std::string> mentioned_;
    std::map<std::string, FileColumn*> by_name_;
    Names matched_;
    std::vector<FileColumn*> targets_;             // by column of `matched_`
    std::map<std::string, std::string> absences_;  // a file that lacks each role
};

class Sorter {
public:
    Sorter(std::span<const Path> files, Experiments experiments, const Reading& reading)
        : files_(files), experiments_(experiments), reading_(&reading) {}

    void add(const Sheet& sheet, const Constants& constants, const std::string& id) {
        Names names = sheet.columns;
        Names values;
        for (const auto& [name, value] : constants) {
            if (std::ranges::count(names, bare(name), bare) > 0) continue;
            names.push_back(name);
            values.push_back(value);
        }
        names.emplace_back();
        values.push_back(id);
        auto collector =
            std::ranges::find_if(collectors_, [&](const Collector& each) { return each.has_matched(names); });
        if (collector == collectors_.end()) {
            const Experiment* experiment = experiment_for(sheet);
            collector = std::ranges::find(collectors_, experiment, &Collector::experiment);
            if (collector == collectors_.end())
                collector = collectors_.emplace(collectors_.end(), sources_.emplace_back(), *experiment, *reading_);
            collector->match(sheet, names);
        }
        collector->add(sheet, values);
    }

    std::deque<Source> finish() {
        for (Collector& collector : collectors_) collector.finish();
        return std::move(sources_);
    }

private:
    const Experiment* experiment_for(const Sheet& sheet) const {
        const Header header(sheet.name, sheet.columns);
        const Experiment* experiment = experiment_of(header, experiments_, *reading_);
        const std::vector<Role> roles = all_roles(*experiment);
        const Role& response = *std::ranges::find(roles, true, &Role::response);
        const bool has_response = reading_->names(response.name) || !header.candidates(response, *reading_).empty();
        if (!has_response && reading_->wide.empty() && !sheet.records && looks_like_matrix(sheet.columns))
            doubt_matrices(files_, *reading_, roles);
        return experiment;
    }

    std::span<const Path> files_;
    Experiments experiments_;
    const Reading* reading_;
    std::deque<Source> sources_;
    std::vector<Collector> collectors_;
};

}  // namespace

std::deque<Source> collect_rows(std::span<const Path> files, Experiments experiments, const Reading& reading) {
    const std::vector<Role> roles = all_roles(experiments);
    Sorter sorter(files, experiments, reading);
    if (!reading.wide.empty()) {
        for (const Path& file : files) {
            const auto holds_it = [&](const std::string& flag) {
                return split_flag(flag, "--wide ROLE=FILE").second == file;
            };
            if (std::ranges::none_of(reading.wide, holds_it))
                refuse("{} needs a role too: --wide ROLE={}", file.string(), file.string());
        }
        sorter.add(from_matrices(reading, roles), {}, "");
        return sorter.finish();
    }
    const KnownName known = known_names(roles, reading);
    const bool file_is_mentioned = index_of(mentioned_columns(reading), "file") >= 0;
    for (const NamedFile& file : name_files(files)) {
        const std::vector<Sheet> sheets = open_sheets(file.path, reading, known);
        for (std::size_t at = 0; at < sheets.size(); ++at) {
            Constants constants = file.entities;
            std::string id = file.person;
            if (sheets.size() > 1) {
                constants.emplace_back("sheet", reading.sheets[at]);
                id = files.size() > 1 ? id : reading.sheets[at];
            }
            if (files.size() > 1 || file_is_mentioned) constants.emplace_back("file", file.label);
            sorter.add(sheets[at], constants, id);
        }
    }
    return sorter.finish();
}

}  // namespace stakes
