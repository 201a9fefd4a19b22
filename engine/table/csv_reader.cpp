#include "engine/table/csv_reader.hpp"

#include <csv.h>

#include <algorithm>
#include <memory>

#include "engine/core/error.hpp"

namespace stakes {
namespace {

// libcsv, fed a line at a time so that rows know their line and no exception crosses its C frames.
class Parser {
public:
    explicit Parser(char separator) : separator_(separator) {
        csv_init(&parser_, 0);
        csv_set_delim(&parser_, separator);
    }
    Parser(const Parser&) = delete;
    Parser& operator=(const Parser&) = delete;
    ~Parser() { csv_free(&parser_); }

    // Returns whether the line ended a row; it does not inside a quoted cell.
    bool feed(std::string_view line) {
        cells_.clear();
        if (ended_ && !line.empty() && line.find('"') == std::string_view::npos) return split_plainly(line), true;
        if (std::exchange(ended_, false)) {
            letters_.clear();
            ends_.clear();
        }
        csv_parse(&parser_, line.data(), line.size(), on_cell, on_row, this);
        csv_parse(&parser_, "\n", 1, on_cell, on_row, this);
        for (std::size_t at = 0, from = 0; ended_ && at < ends_.size(); from = ends_[at++])
            cells_.push_back(trim(std::string_view(letters_).substr(from, ends_[at] - from)));
        return ended_;
    }

    std::vector<std::string_view>& cells() { return cells_; }

private:
    // Without quotes there is nothing to parse, and the cells need no copy.
    void split_plainly(std::string_view line) {
        const char* from = line.data();
        const auto add = [&](const char* to) {
            const std::string_view cell(from, to);
            cells_.push_back(cell.empty() || (cell.front() > ' ' && cell.back() > ' ') ? cell : trim(cell));
            from = to + 1;
        };
        for (const char& letter : line) {
            if (letter == separator_) add(&letter);
        }
        add(line.data() + line.size());
    }

    static void on_cell(void* data, std::size_t size, void* self) {
        auto& parser = *static_cast<Parser*>(self);
        if (size > 0) parser.letters_.append(static_cast<const char*>(data), size);
        parser.ends_.push_back(parser.letters_.size());
    }
    static void on_row(int, void* self) { static_cast<Parser*>(self)->ended_ = true; }

    char separator_;
    csv_parser parser_{};
    std::string letters_;
    std::vector<std::size_t> ends_;
    std::vector<std::string_view> cells_;
    bool ended_ = true;
};

std::string_view take_line(std::string_view& text) {
    constexpr std::size_t stride = 1024;  // so that a file without line feeds is not searched to its end for each line
    std::size_t end = 0;
    for (std::size_t step = stride; step == stride; end += step) {
        std::string_view piece = text.substr(end, stride);
        piece = piece.substr(0, piece.find('\n'));
        step = piece.substr(0, piece.find('\r')).size();
    }
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    return line;
}

struct CsvHeader {
    char separator = ',';
    int line = 1;
    Names names;
};

// R's write.table starts each row with its quoted name, for which the header has no cell.
bool starts_with_row_name(std::string_view line, const CsvHeader& header) {
    Parser parser(header.separator);
    return line.starts_with('"') && parser.feed(line) && parser.cells().size() == header.names.size() + 1 &&
           !parser.cells().back().empty();
}

CsvHeader find_header(std::string_view file, std::string_view text, const KnownName& known) {
    CsvHeader best;
    HeaderScore best_score{-1, 0};
    std::string_view under_best;
    for (int number = 1; number <= most_title_lines && !text.empty(); ++number) {
        const std::string_view line = take_line(text);
        for (const char separator : {',', ';', '\t', '|', ' '}) {
            // Any sentence splits at spaces, so a title could pass for a header.
            const bool spaces = separator == ' ';
            if (spaces && line.find_first_of(",;\t|") != std::string_view::npos) continue;
            Parser parser(separator);
            if (!parser.feed(line)) continue;
            const auto& cells = parser.cells();
            if (cells.size() > most_columns)
                refuse("{}:{}: there are more than {} columns", file, number, most_columns);
            HeaderScore score = header_score(cells, known);
            score.first = 2 * score.first - (spaces && !line.starts_with('"') ? 1 : 0);
            if (score > best_score) {
                best = {separator, number, Names(cells.begin(), cells.end())};
                best_score = score;
                under_best = text;
            }
        }
        if (best_score.first >= 6 && number > best.line) break;
    }
    if (starts_with_row_name(take_line(under_best), best)) best.names.emplace(best.names.begin());
    return best;
}

void read_rows(std::string_view text, const CsvHeader& header, std::string_view file, const TakeRow& take) {
    for (int line = 0; line < header.line; ++line) take_line(text);
    Parser parser(header.separator);
    const std::size_t width = header.names.size();
    int open_since = 0;
    for (int line = header.line + 1; !text.empty(); ++line) {
        const std::string_view letters = take_line(text);
        if (open_since == 0 && (letters.empty() || (letters[0] <= ' ' && trim(letters).empty()))) continue;
        if (open_since == 0) open_since = line;
        if (!parser.feed(letters)) continue;
        const int began = std::exchange(open_since, 0);
        auto& cells = parser.cells();
        if (!holds_data(cells, header.names)) continue;
        if (cells.size() > width && holds_data(std::span(cells).subspan(width), {})) {
            refuse(
                "{}:{}: this row has {} cells, but the header on line {} has {}. Put quotes around any cell that holds "
                "'{}'.",
                file, began, cells.size(), header.line, width, header.separator);
        }
        cells.resize(width);
        take(cells, began);
    }
    if (open_since != 0) refuse("{}:{}: a quote opens here and never closes", file, open_since);
}

}  // namespace

Sheet csv_sheet(std::string name, std::string text, const KnownName& known) {
    const CsvHeader header = find_header(name, text, known);
    std::size_t lines = 0;
    for (std::string_view rest = text; !rest.empty(); ++lines) take_line(rest);
    const auto kept = std::make_shared<const std::string>(std::move(text));
    const auto read = [kept, header, name](const TakeRow& take) { read_rows(*kept, header, name, take); };
    return {.name = std::move(name),
            .columns = header.names,
            .read = read,
            .header_line = header.line,
            .most_rows = lines,
            .semicolons = header.separator == ';'};
}

}  // namespace stakes
