#include "engine/analysis/trial_files.hpp"

#include <glib.h>

#include <algorithm>
#include <map>

#include "engine/core/error.hpp"
#include "engine/table/csv_reader.hpp"
#include "engine/table/writing.hpp"

namespace stakes {
namespace {

constexpr std::uintmax_t most_bytes = 4096 * megabyte;

std::string bare(std::string_view name) {
    std::string folded = fold(name.substr(0, 200));
    std::erase_if(folded, [](char letter) { return letter == '_' || letter == '-' || letter == '.'; });
    return folded;
}

std::pair<std::string, std::string> split_flag(const std::string& text, std::string_view form) {
    const auto equals = text.find('=');
    if (equals == std::string::npos) refuse("write {}, not {}", form, text);
    return {std::string(trim(text.substr(0, equals))), std::string(trim(text.substr(equals + 1)))};
}

struct OpenFile {
    std::string name;
    std::string text;
    CsvHeader header;
    Names bare_names;

    OpenFile(const Path& path, const ImportOptions& options, const std::vector<Role>& roles) : name(path.string()) {
        if (const std::string ending = fold(path.extension().string());
            ending == ".xlsx" || ending == ".xls" || ending == ".ods") {
            refuse("{} is a workbook. Save its sheet as CSV UTF-8.", name);
        }
        text = read_text(
            path, most_bytes,
            "Save it as CSV UTF-8, or name its encoding, such as --encoding WINDOWS-1252 or --encoding UTF-16.",
            options.encoding);
        Names known;
        for (const Role& role : roles) {
            known.push_back(bare(role.name));
            std::ranges::transform(role.usual_names, std::back_inserter(known), bare);
        }
        for (const std::string& column : options.columns)
            known.push_back(bare(split_flag(column, "--column ROLE=NAME").second));
        header =
            find_header(text, [&](std::string_view cell) { return !cell.empty() && index_of(known, bare(cell)) >= 0; });
        if (header.names.empty()) refuse("{} is empty", name);
        std::ranges::transform(header.names, std::back_inserter(bare_names), bare);
    }

    int column_named(const std::string& wanted) const {
        const int exact = index_of(header.names, wanted);
        const int column = exact >= 0 ? exact : index_of(bare_names, bare(wanted));
        if (column < 0)
            refuse("{}:{}: there is no column {}. {}", name, header.line, wanted, suggest(wanted, header.names));
        return column;
    }

    // -1 if there is none.
    int column_for(const Role& role, const ImportOptions& options) const {
        for (const std::string& flag : options.columns) {
            const auto [named_role, column] = split_flag(flag, "--column ROLE=NAME");
            if (named_role == role.name) return column.empty() ? -1 : column_named(column);
        }
        std::vector<int> found;
        const auto gather = [&](const std::string& wanted) {
            const std::string bare_wanted = bare(wanted);
            for (int column = 0; column < std::ssize(bare_names); ++column) {
                if (bare_names[column] == bare_wanted) found.push_back(column);
            }
        };
        gather(role.name);
        if (found.empty()) std::ranges::for_each(role.usual_names, gather);
        if (found.size() > 1 && (role.decisive || bare_names[found[0]] == bare_names[found[1]])) {
            refuse(
                "{}:{}: both column {} ({}) and column {} ({}) could be the {}. Name one with --column {}=NAME, or "
                "rename the other.",
                name, header.line, found[0] + 1, header.names[found[0]], found[1] + 1, header.names[found[1]],
                role.name, role.name);
        }
        return found.empty() ? -1 : found[0];
    }
};

// The flags, with `--column options=a,b` spelt out as option_1=a and option_2=b.
ImportOptions with_lists_spelt_out(ImportOptions options, std::span<const Role> roles) {
    for (const std::string& flag : Names(options.columns)) {
        const auto [name, columns] = split_flag(flag, "--column ROLE=NAME");
        const auto is_named_role = [&, &wanted = name](const Role& role) { return role.flag_name() == wanted; };
        const auto role = std::ranges::find_if(roles, is_named_role);
        if (role == roles.end()) {
            Names known;
            for (const Role& each : roles) add_missing(known, {each.flag_name()});
            refuse("--column: there is no role {}. {}", name, suggest(name, known));
        }
        for (int number = 0; const std::string& column : role->numbered ? split(columns, ',') : Names())
            options.columns.push_back(fmt::format("{}_{}={}", role->name, ++number, column));
    }
    return options;
}

// Each numbered role gets a role of its own for every number that this file or a flag has.
void add_numbered_roles(TrialFiles& read, const OpenFile& file, const ImportOptions& options) {
    for (const Role& role : read.experiment->importing->roles()) {
        if (!role.numbered) continue;
        const bool named = is_named(options, role.flag_name());
        for (std::size_t number = 0; number <= file.bare_names.size(); ++number) {
            const std::string name = fmt::format("{}_{}", role.name, number);
            const bool present =
                named ? is_named(options, name) : index_of(file.bare_names, role.name + std::to_string(number)) >= 0;
            if (!present && number > 0) break;
            if (!present || std::ranges::count(read.roles, name, &Role::name) > 0) continue;
            read.rows.columns.insert(read.rows.columns.begin() + std::ssize(read.roles), Column(name));
            read.roles.push_back({name, {}, role.holds});
            read.headers.emplace_back();
        }
    }
}

class Filter {
public:
    Filter(const OpenFile& file, const Names& flags) {
        for (const std::string& flag : flags) {
            auto [column, value] = split_flag(flag, "--where COLUMN=VALUE");
            const bool negated = column.ends_with('!');
            if (negated) column.pop_back();
            (negated ? rules_[file.column_named(column)].unwanted : rules_[file.column_named(column)].wanted)
                .push_back(canonical(value));
        }
    }

    bool rules_on(int column) const { return rules_.contains(column); }

    bool admits(std::span<const std::string_view> cells) {
        for (auto& [column, rule] : rules_) {
            if (rule.last != cells[column]) {
                rule.last = cells[column];
                const std::string value = canonical(cells[column]);
                rule.admitted =
                    (rule.wanted.empty() || index_of(rule.wanted, value) >= 0) && index_of(rule.unwanted, value) < 0;
            }
            if (!rule.admitted) return false;
        }
        return true;
    }

private:
    struct Rule {
        Names wanted;
        Names unwanted;
        std::optional<std::string> last;
        bool admitted = false;
    };

    // 1.0 is 1, but the ID 007 is not 7.
    static std::string canonical(std::string_view value) {
        const auto number = to_number(replace_all(std::string(value), ",", "."));
        return number && value.find_first_of(".,") != std::string_view::npos ? Value(*number).text() : fold(value);
    }

    std::map<int, Rule> rules_;
};

const Experiment* experiment_of(const OpenFile& file, std::span<const Experiment* const> experiments,
                                const ImportOptions& options) {
    return std::ranges::max(experiments, {}, [&](const Experiment* experiment) {
        return std::ranges::count_if(experiment->importing->roles(), [&](Role role) {
            const bool decisive = std::exchange(role.decisive, false);
            return decisive && file.column_for(role, options) >= 0;
        });
    });
}

// Practice rows that do not restart the numbering would otherwise pass for the real thing.
class PracticeGuard {
public:
    PracticeGuard(const OpenFile& file, const Filter& filter) : file_(&file) {
        for (int column = 0; column < std::ssize(file.bare_names); ++column) {
            const std::string& header = file.bare_names[column];
            if (!filter.rules_on(column)) watched_.emplace_back(column, header == "practice" || header == "ispractice");
        }
    }

    void check(std::span<const std::string_view> cells, int line) const {
        for (const auto& [column, is_flag] : watched_) {
            const std::string_view cell = cells[column];
            const auto is = [&](std::string_view word) {
                return cell.size() == word.size() && g_ascii_strncasecmp(cell.data(), word.data(), word.size()) == 0;
            };
            const bool flagged = is_flag && (is("1") || is("1.0") || is("true") || is("yes"));
            if (!is("practice") && !flagged) continue;
            refuse(
                "{0}:{1}: column {2} marks practice rows. Leave them out with --where '{2}!={3}', or choose the rows "
                "to "
                "fit with --where {2}=VALUE.",
                file_->name, line, file_->header.names[column], cell);
        }
    }

private:
    const OpenFile* file_;
    std::vector<std::pair<int, bool>> watched_;  // a column, and whether it says yes or no to practice
};

void append_rows(TrialFiles& read, const OpenFile& file, const std::string& own_id, const ImportOptions& options) {
    const bool is_export = index_of(file.header.names, "session_kind") >= 0;
    std::vector<int> source;
    for (std::size_t at = 0; at < read.roles.size(); ++at) {
        const Role& role = read.roles[at];
        const bool doubtful = role.exported && !is_export && !is_named(options, role.name);
        source.push_back(doubtful ? -1 : file.column_for(role, options));
        if (source[at] >= 0 && read.headers[at].empty()) read.headers[at] = file.header.names[source[at]];
    }
    for (int column = 0; read.files.empty() && column < std::ssize(file.header.names); ++column) {
        if (std::ranges::count(source, column) == 0 && !file.header.names[column].empty())
            read.unused.push_back(file.header.names[column]);
    }
    read.semicolons = read.semicolons || file.header.separator == ';';
    const auto file_index = std::ssize(read.files);
    read.files.push_back(file.name);
    Filter filter(file, options.where);
    const PracticeGuard practice(file, filter);
    // Roles that this file lacks are filled in afterwards, and only if another file has them.
    const std::size_t before = read.rows["line"].size();
    std::vector<std::pair<Column*, int>> filled;
    for (std::size_t at = 0; at < source.size(); ++at) {
        if (source[at] < 0 && at > 0) continue;
        filled.emplace_back(&read.rows.columns[at], source[at]);
        while (filled.back().first->size() < before) filled.back().first->add({});
    }
    Column& files = read.rows.columns[source.size()];
    Column& lines = read.rows.columns[source.size() + 1];
    if (before == 0) {
        const std::size_t most_rows = std::ranges::count(file.text, '\n');
        for (const auto& [column, from] : filled) column->reserve(most_rows);
        files.reserve(most_rows);
        lines.reserve(most_rows);
    }
    read_rows(file.text, file.header, file.name, [&](std::span<const std::string_view> cells, int line) {
        if (!filter.admits(cells)) return void(++read.filtered);
        practice.check(cells, line);
        for (const auto& [column, from] : filled) column->add_text(from < 0 ? own_id : unguard(cells[from]));
        files.add(file_index);
        lines.add(line);
    });
}

}  // namespace

std::vector<Role> all_roles(const Experiment& experiment) {
    std::vector<Role> roles{
        {"participant",
         {"participant_id", "subject", "subject_id", "subjID", "subj", "sub", "subj_idx", "subject_nr", "pid",
          "prolific_pid", "worker_id", "id"},
         Role::Holds::labels},
        {"condition", {"cond", "group"}, Role::Holds::labels},
        {"game", {}, Role::Holds::labels},
        {"trial", {"trial_number", "trial_num", "trial_no", "trial_nr", "trials.thisN", "trial_index"}},
        {"settings", {}, Role::Holds::labels},
        {"session_kind", {}, Role::Holds::labels},
        {.name = "visit", .exported = true},
        {.name = "typed_id", .holds = Role::Holds::labels, .exported = true},
    };
    std::ranges::move(experiment.importing->roles(), std::back_inserter(roles));
    return roles;
}

bool is_named(const ImportOptions& options, std::string_view role) {
    return std::ranges::any_of(
        options.columns, [&](const std::string& flag) { return split_flag(flag, "--column ROLE=NAME").first == role; });
}

std::vector<TrialFiles> read_trial_files(std::span<const Path> files, std::span<const Experiment* const> experiments,
                                         const ImportOptions& given) {
    std::vector<Role> every_role;
    for (const Experiment* experiment : experiments)
        std::ranges::move(all_roles(*experiment), std::back_inserter(every_role));
    const ImportOptions options = with_lists_spelt_out(given, every_role);
    std::map<std::string, int> stems;
    for (const Path& path : files) ++stems[path.stem().string()];

    std::vector<TrialFiles> sorted;
    for (const Path& path : files) {
        const OpenFile file(path, options, every_role);
        const Experiment* experiment = experiment_of(file, experiments, options);
        auto read = std::ranges::find(sorted, experiment, &TrialFiles::experiment);
        if (read == sorted.end()) {
            std::vector<Role> roles = all_roles(*experiment);
            std::erase_if(roles, [](const Role& role) { return role.numbered; });
            for (const std::string& column : options.data_columns) roles.push_back({data_column(column), {column}});
            Names columns = names_of(roles);
            columns.insert(columns.end(), {"file", "line"});
            read = sorted.insert(sorted.end(), {experiment, roles, {}, Table(columns), Names(roles.size())});
            read->all_columns = file.header.names;
        }
        add_numbered_roles(*read, file, options);
        const std::string stem = path.stem().string();
        append_rows(*read, file, stems[stem] == 1 ? stem : (path.parent_path() / stem).string(), options);
    }
    return sorted;
}

std::string restart_advice(const Path& path, int first_line, int line, const TrialFiles& read,
                           const ImportOptions& options) {
    const OpenFile file(path, options, read.roles);
    Names before;
    std::vector<bool> steady(file.header.names.size(), true);
    std::string column = "COLUMN";
    std::string value = "VALUE";
    read_rows(file.text, file.header, file.name, [&](std::span<const std::string_view> cells, int at) {
        if (at < first_line || at > line) return;
        if (before.empty()) before.assign(cells.begin(), cells.end());
        for (std::size_t index = cells.size(); index-- > 0;) {
            if (cells[index] == before[index]) continue;
            if (at == line && steady[index])
                std::tie(column, value) = std::pair(file.header.names[index], cells[index]);
            steady[index] = false;
        }
    });
    return fmt::format(
        "If the earlier rows are practice, keep the rest with --where {0}={1}. If a new game starts here, use --column "
        "game={0}. "
        "If two people share this ID, give them one each, or name a column that tells them apart with --column "
        "participant=NAME.",
        column, value);
}

}  // namespace stakes
