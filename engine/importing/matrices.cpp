#include "engine/importing/matrices.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "engine/importing/cells.hpp"
#include "engine/importing/opening.hpp"

namespace stakes {
namespace {

// Columns that differ only in a last number, as Trial_1 and Trial_2 do.
struct NumberedColumns {
    std::string stem;
    std::map<double, std::size_t> by_number;
};

std::vector<NumberedColumns> series_in(const Names& header) {
    std::map<std::string, NumberedColumns> by_stem;
    for (std::size_t at = 0; at < header.size(); ++at) {
        const std::size_t digits = header[at].find_last_not_of("0123456789") + 1;
        const std::string stem = bare(header[at].substr(0, digits));
        if (const auto number = to_number(header[at].substr(digits)))
            by_stem.try_emplace(stem, NumberedColumns{stem}).first->second.by_number.emplace(*number, at);
    }
    std::vector<NumberedColumns> found;
    for (auto& [stem, series] : by_stem) found.push_back(std::move(series));
    std::ranges::stable_sort(found, std::greater(), [](const NumberedColumns& each) { return each.by_number.size(); });
    std::erase_if(found, [most = found.empty() ? 0 : found[0].by_number.size()](const NumberedColumns& each) {
        return 2 * each.by_number.size() < most;
    });
    return found;
}

// Whether the first line is someone's trials, as MATLAB and NumPy write a matrix.
bool lacks_header(Names first_line) {
    std::erase(first_line, "");
    const std::set<std::string> different(first_line.begin(), first_line.end());
    Sample numbers;
    for (const std::string& cell : first_line) {
        if (const auto number = to_number(canonical(cell))) numbers.push_back(*number);
    }
    return 4 * different.size() <= 3 * first_line.size() || !std::ranges::is_sorted(numbers);
}

bool is_called(const Role& role, const std::string& word) {
    const auto is_it = [&](const std::string& name) {
        return is_among(word, fmt::format("{0} {0}s {0}es", bare(name)));
    };
    return is_it(role.name) || std::ranges::any_of(role.usual_names, is_it);
}

// As in wi_100.csv and lo_100.csv.
bool is_short_for(const Role& role, const std::string& word) {
    return word.size() == 2 && std::ranges::any_of(role.usual_names, [&](const std::string& name) {
               return !role.decisive && name.starts_with(word);
           });
}

Sheet open_matrix(const Path& file, const Reading& reading) {
    return open_sheet(file, reading, [](std::string_view) { return true; });
}

// One file, as the cells of one role.
struct Matrix {
    std::string name;
    Names header;
    std::vector<Names> rows;
    std::vector<int> lines;
    std::vector<std::size_t> trials;  // the columns, in order
    std::vector<std::size_t> others;
    bool semicolons = false;
    bool has_header = true;
    std::map<std::string, std::size_t> row_of;

    Matrix(const Path& file, const Role& role, std::span<const Role> roles, const Reading& reading) {
        const Sheet sheet = open_matrix(file, reading);
        std::tie(name, header, semicolons) = std::tie(sheet.name, sheet.columns, sheet.semicolons);
        if (lacks_header(header)) invent_header(sheet.header_line);
        sheet.read([&](std::span<const std::string_view> cells, int line) {
            rows.emplace_back(cells.begin(), cells.end());
            lines.push_back(line);
        });
        find_trials(role, roles);
        index_rows();
    }

    void index_rows() {
        row_of.clear();
        for (std::size_t row = 0; row < rows.size(); ++row) {
            if (!row_of.emplace(id(row), row).second) refuse("{}:{}: {} has a row already", name, lines[row], id(row));
        }
    }

    // From the first column that is no trial's, or else the row's number.
    std::string id(std::size_t row) const { return others.empty() ? std::to_string(row + 1) : rows[row][others[0]]; }

private:
    void invent_header(int line) {
        has_header = false;
        rows.push_back(header);
        lines.push_back(line);
        for (std::size_t at = 0; at < header.size(); ++at) header[at] = std::to_string(at + 1);
        if (!to_number(rows[0][0]) && std::ranges::count(rows[0], rows[0][0]) == 1) header[0].clear();
    }

    void find_trials(const Role& role, std::span<const Role> roles) {
        const std::vector<NumberedColumns> series = series_in(header);
        const auto own =
            series.size() == 1
                ? series.begin()
                : std::ranges::find_if(series, [&](const NumberedColumns& each) { return is_called(role, each.stem); });
        if (own == series.end())
            refuse("{0}: found no numbered columns for the {1}. Call them {1}_1, {1}_2 and so on.", name, role.name);
        if (is_called(roles[0], own->stem))
            refuse("{}: each column is a person. --wide needs a row for each person: transpose the table.", name);
        for (const auto& [number, column] : own->by_number) trials.push_back(column);
        std::vector<bool> numbered(header.size());
        for (const NumberedColumns& each : series) {
            for (const auto& [number, column] : each.by_number) numbered[column] = true;
        }
        for (std::size_t column = 0; column < header.size(); ++column) {
            if (!numbered[column] && !rows.empty() && (!header[column].empty() || column == 0))
                others.push_back(column);
        }
        std::ranges::stable_partition(others,
                                      [&](std::size_t column) { return is_called(roles[0], bare(header[column])); });
        if (!others.empty() && !is_called(roles[0], bare(header[others[0]])) && others[0] != 0)
            refuse("{}: found no column of IDs. Put it first, or call it participant.", name);
    }
};

// Without a header, a first column of numbers holds IDs if it is the same in every file and differs on every row.
void find_numbered_ids(std::span<Matrix> matrices) {
    const auto first_cells = [](const Matrix& matrix) {
        Names cells;
        for (const Names& row : matrix.rows) cells.push_back(row[0]);
        return cells;
    };
    const Names ids = first_cells(matrices[0]);
    const auto starts_so = [&](const Matrix& matrix) {
        return !matrix.has_header && matrix.others.empty() && first_cells(matrix) == ids;
    };
    if (matrices.size() < 2 || ids.size() < 2 || std::set(ids.begin(), ids.end()).size() < ids.size() ||
        !std::ranges::all_of(matrices, starts_so))
        return;
    for (Matrix& matrix : matrices) {
        matrix.trials.erase(matrix.trials.begin());
        matrix.others = {0};
        matrix.index_rows();
    }
}

void check_alike(const Matrix& first, const Matrix& other) {
    if (first.trials.size() != other.trials.size())
        refuse("{} has {}, but {} has {}", first.name, counted(first.trials.size(), "trial"), other.name,
               other.trials.size());
    for (const auto& [one, another] : {std::pair{&first, &other}, {&other, &first}}) {
        for (const auto& [id, row] : one->row_of) {
            if (!another->row_of.contains(id))
                refuse("{}:{}: {} has no row in {}", one->name, one->lines[row], id, another->name);
        }
    }
}

void give_trials(std::span<const Matrix> matrices, const TakeRow& take) {
    const Matrix& first = matrices[0];
    std::vector<std::string_view> cells(2 + matrices.size());
    for (std::size_t row = 0; row < first.rows.size(); ++row) {
        const std::string id = first.id(row);
        std::vector<const Names*> own;
        std::size_t played = 0;  // shorter games are filled up with blanks
        for (const Matrix& matrix : matrices) {
            own.push_back(&matrix.rows[matrix.row_of.at(id)]);
            std::size_t last = matrix.trials.size();
            while (last > played && is_blank_code((*own.back())[matrix.trials[last - 1]])) --last;
            played = std::max(played, last);
        }
        cells.resize(2 + matrices.size());
        for (std::size_t at = 1; at < first.others.size(); ++at) cells.emplace_back(first.rows[row][first.others[at]]);
        for (std::size_t trial = 0; trial < played; ++trial) {
            const std::string number = std::to_string(trial + 1);
            std::tie(cells[0], cells[1]) = std::tie(id, number);
            for (std::size_t at = 0; at < own.size(); ++at) cells[2 + at] = (*own[at])[matrices[at].trials[trial]];
            take(cells, first.lines[row]);
        }
    }
}

}  // namespace

Sheet from_matrices(const Reading& reading, std::span<const Role> roles) {
    const auto matrices = std::make_shared<std::vector<Matrix>>();
    Names columns{"participant", "trial"};
    for (const std::string& flag : reading.wide) {
        const auto [name, file] = split_flag(flag, "--wide ROLE=FILE");
        const auto is_it = [&, &wanted = name](const Role& role) {
            return role.numbered ? wanted.starts_with(role.name + '_') : wanted == role.name;
        };
        const auto role = std::ranges::find_if(roles, is_it);
        if (role == roles.end()) refuse("--wide: there is no role {}. {}", name, suggest(name, names_of(roles)));
        if (index_of(columns, name) >= 0) refuse("--wide: the {} is given already", name);
        columns.push_back(name);
        matrices->emplace_back(file, *role, roles, reading);
        check_alike(matrices->front(), matrices->back());
    }
    find_numbered_ids(*matrices);
    const Matrix& first = matrices->front();
    for (std::size_t at = 1; at < first.others.size(); ++at) columns.push_back(first.header[first.others[at]]);
    return {.name = first.name,
            .columns = columns,
            .read = [matrices](const TakeRow& take) { give_trials(*matrices, take); },
            .most_rows = first.rows.size() * first.trials.size(),
            .semicolons = first.semicolons};
}

bool looks_like_matrix(const Names& header) {
    constexpr std::size_t least_trials = 10;
    const std::vector<NumberedColumns> series = series_in(header);
    const auto numbers =
        std::ranges::count_if(header, [](const std::string& cell) { return to_number(cell).has_value(); });
    return (!series.empty() && series[0].by_number.size() >= least_trials) ||
           std::cmp_greater_equal(numbers, least_trials);
}

void doubt_matrices(std::span<const Path> files, const Reading& reading, std::span<const Role> roles) {
    Flags flags;
    Names given;
    const auto add = [&](const std::string& word, const Path& file) {
        const auto role = std::ranges::find_if(roles, [&](const Role& each) {
            return !describes_person(each.name) && each.name != "trial" && !each.numbered &&
                   (is_called(each, word) || is_short_for(each, word));
        });
        if (role == roles.end() || index_of(given, role->name) >= 0) return;
        given.push_back(role->name);
        flags.push_back({"--wide", {role->name + '=' + file.string()}});
    };
    bool all_told = true;
    for (const Path& file : files) {
        const std::size_t before = flags.size();
        for (const NumberedColumns& series : series_in(open_matrix(file, reading).columns)) add(series.stem, file);
        for (const std::string& word : words_of(file.stem().string())) {
            if (flags.size() == before) add(word, file);
        }
        all_told = all_told && flags.size() > before;
    }
    doubt(all_told ? Fixes{{"If so", flags}} : Fixes(),
          "{} looks like a table with a row for each person and a column for each trial. Say what each such file holds "
          "with --wide ROLE=FILE.",
          files[0].string());
}

}  // namespace stakes
