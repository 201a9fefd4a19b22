#include "engine/table/writing.hpp"

#include <csv.h>
#include <fmt/format.h>
#include <glib.h>

#include <algorithm>

namespace stakes {
namespace {

bool looks_like_formula(std::string_view text) {
    const auto first = text.find_first_not_of("' ");
    return first != std::string_view::npos && std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
}

std::string delimited_text(std::string text, char separator) {
    const bool negative_number = text.starts_with('-') && to_number(text);
    if (looks_like_formula(text) && !negative_number) text.insert(0, "'");
    // A semicolon is quoted too, for spreadsheets that split there.
    if (text.find_first_of({separator, ';', '"', '\n', '\r'}) == std::string::npos) return text;
    std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '\0');
    csv_write(quoted.data(), quoted.size(), text.data(), text.size());
    return quoted;
}

// Appends cells. Each distinct text is escaped once.
class CellWriter {
public:
    template <class Escape>
    CellWriter(const Column& column, std::string_view blank, Escape escape) : column_(&column), blank_(blank) {
        for (const std::string& level : column.levels()) levels_.push_back(escape(level));
    }

    void write(std::size_t row, std::string& out) const {
        if (column_->empty(row) || std::isinf(column_->number(row))) {
            out += blank_;
        } else if (column_->type() == Type::text) {
            out += levels_[column_->level(row)];
        } else {
            out += column_->text(row);
        }
    }

private:
    const Column* column_;
    std::string_view blank_;
    Names levels_;
};

std::string delimited(const Table& table, char separator, std::string_view blank) {
    std::string out;
    std::vector<CellWriter> writers;
    for (const Column& column : table.columns) {
        writers.emplace_back(column, blank, [&](const std::string& text) {
            return text.empty() ? std::string(blank) : delimited_text(text, separator);
        });
        out += delimited_text(column.name, separator) + (&column == &table.columns.back() ? '\n' : separator);
    }
    for (std::size_t row = 0; row < table.rows(); ++row) {
        for (const CellWriter& writer : writers) {
            writer.write(row, out);
            out += separator;
        }
        out.back() = '\n';
    }
    return out;
}

std::size_t letters_in(const std::string& text) { return g_utf8_strlen(text.c_str(), -1); }

}  // namespace

std::string to_csv(const Table& table) { return delimited(table, ',', ""); }
std::string to_tsv(const Table& table) { return delimited(table, '\t', "n/a"); }

std::string_view unguard(std::string_view cell) {
    return cell.starts_with('\'') && looks_like_formula(cell) ? cell.substr(1) : cell;
}

std::string readable(const Column& column, std::size_t row) {
    if (column.empty(row) || column.type() != Type::real) return column.text(row);
    const double number = column.number(row);
    if (column.name == "p" || column.name.starts_with("p_"))
        return number < 0.001 ? "<0.001" : fmt::format("{:.3f}", number);
    const double size = std::abs(number);
    if (size > 0 && size < 0.01) return fmt::format("{:.2g}", number);
    if (number == std::round(number)) return plain(number);
    return fmt::format("{:.{}f}", number, size < 10 ? 3 : size < 1000 ? 2 : 1);
}

std::vector<const Column*> filled_columns(const Table& table) {
    std::vector<const Column*> filled;
    for (const Column& column : table.columns) {
        std::size_t row = 0;
        while (row < column.size() && column.text(row).empty()) ++row;
        if (row < column.size()) filled.push_back(&column);
    }
    return filled;
}

std::string to_aligned(const Table& table, std::string_view indent) {
    Names lines(table.rows() + 1, std::string(indent));
    for (const Column* each : filled_columns(table)) {
        const Column& column = *each;
        Names cells{column.name};
        for (std::size_t row = 0; row < table.rows(); ++row) cells.push_back(readable(column, row));
        std::size_t width = 0;
        for (std::string& cell : cells) {
            // Imported text must not steer the terminal.
            std::ranges::replace_if(
                cell, [](char letter) { return g_ascii_iscntrl(letter); }, ' ');
            width = std::max(width, letters_in(cell));
        }
        for (std::size_t line = 0; line < lines.size(); ++line) {
            const std::string padding(width - letters_in(cells[line]), ' ');
            lines[line] += (column.type() == Type::text ? cells[line] + padding : padding + cells[line]) + "  ";
        }
    }
    std::string out;
    for (const std::string& line : lines) out.append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
    return out;
}

}  // namespace stakes
