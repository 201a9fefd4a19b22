#include "engine/table/csv_reader.hpp"

#include <csv.h>

#include <algorithm>

#include "engine/core/error.hpp"

namespace stakes {
namespace {

constexpr int most_title_lines = 100;
constexpr std::size_t most_columns = 10'000;

// libcsv, fed a line at a time so that rows know their line and no exception crosses its C frames.
class Parser {
public:
    explicit Parser(char separator) {
        csv_init(&parser_, 0);
        csv_set_delim(&parser_, separator);
    }
    Parser(const Parser&) = delete;
    Parser& operator=(const Parser&) = delete;
    ~Parser() { csv_free(&parser_); }

    // Returns whether the line ended a row; it does not inside a quoted cell.
    bool feed(std::string_view line) {
        if (ended_) {
            letters_.clear();
            ends_.clear();
        }
        ended_ = false;
        csv_parse(&parser_, line.data(), line.size(), on_cell, on_row, this);
        csv_parse(&parser_, "\n", 1, on_cell, on_row, this);
        return ended_;
    }

    std::vector<std::string_view>& cells() {
        cells_.clear();
        std::size_t from = 0;
        for (const std::size_t end : ends_) {
            cells_.push_back(trim(std::string_view(letters_).substr(from, end - from)));
            from = end;
        }
        return cells_;
    }

private:
    static void on_cell(void* data, std::size_t size, void* self) {
        auto& parser = *static_cast<Parser*>(self);
        if (size > 0) parser.letters_.append(static_cast<const char*>(data), size);
        parser.ends_.push_back(parser.letters_.size());
    }
    static void on_row(int, void* self) { static_cast<Parser*>(self)->ended_ = true; }

    csv_parser parser_{};
    std::string letters_;
    std::vector<std::size_t> ends_;
    std::vector<std::string_view> cells_;
    bool ended_ = false;
};

std::string_view take_line(std::string_view& text) {
    const std::size_t end =
        std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; }) - text.begin();
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    return line;
}

}  // namespace

CsvHeader find_header(std::string_view text, const std::function<bool(std::string_view)>& known) {
    CsvHeader best;
    std::pair<std::ptrdiff_t, std::size_t> best_score{-1, 0};
    for (int number = 1; number <= most_title_lines && !text.empty(); ++number) {
        const std::string_view line = take_line(text);
        for (const char separator : {',', ';', '\t', '|', ' '}) {
            // Any sentence splits at spaces, so a title could pass for a header.
            const bool spaces = separator == ' ';
            if (spaces && line.find_first_of(",;\t|") != std::string_view::npos) continue;
            Parser parser(separator);
            if (!parser.feed(line)) continue;
            const auto& cells = parser.cells();
            if (cells.size() > most_columns) refuse("line {} has more than {} columns", number, most_columns);
            const auto hits = std::ranges::count_if(cells, known);
            const std::pair score{2 * hits - (spaces ? 1 : 0), hits == 0 ? cells.size() : 0};
            if (score > best_score) {
                best = {separator, number, Names(cells.begin(), cells.end())};
                best_score = score;
            }
        }
        if (best_score.first >= 6 && number > best.line) break;
    }
    return best;
}

void read_rows(std::string_view text, const CsvHeader& header, std::string_view file,
               const std::function<void(std::span<const std::string_view> cells, int line)>& row) {
    for (int line = 0; line < header.line; ++line) take_line(text);
    Parser parser(header.separator);
    const std::size_t width = header.names.size();
    const auto blank = [](std::string_view cell) { return cell.empty(); };
    int open_since = 0;
    bool first = true;
    bool row_names = false;
    for (int line = header.line + 1; !text.empty(); ++line) {
        const std::string_view letters = take_line(text);
        if (open_since == 0 && trim(letters).empty()) continue;
        if (open_since == 0) open_since = line;
        if (!parser.feed(letters)) continue;
        const int began = std::exchange(open_since, 0);
        auto& cells = parser.cells();
        if (std::ranges::all_of(cells, blank) || std::ranges::equal(cells, header.names)) continue;
        // R's write.table starts each row with its quoted name, for which the header has no cell.
        if (std::exchange(first, false))
            row_names = cells.size() == width + 1 && letters.starts_with('"') && to_number(cells[0]);
        if (row_names) cells.erase(cells.begin());
        if (cells.size() > width &&
            !std::all_of(cells.begin() + static_cast<std::ptrdiff_t>(width), cells.end(), blank)) {
            refuse(
                "{}:{}: this row has {} cells, but the header on line {} has {}. Put quotes around any cell that holds "
                "'{}'.",
                file, began, cells.size(), header.line, width, header.separator);
        }
        cells.resize(width);
        row(cells, began);
    }
    if (open_since != 0) refuse("{}:{}: a quote opens here and never closes", file, open_since);
}

}  // namespace stakes
