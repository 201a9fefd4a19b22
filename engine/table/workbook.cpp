#include "engine/table/workbook.hpp"

#include <algorithm>
#include <map>

#include "engine/core/error.hpp"
#include "engine/table/xml_archive.hpp"

namespace stakes {
namespace {

constexpr std::size_t most_sheets = 2000;

struct Relation {
    std::string type;
    std::string part;
};

// What a part refers to, by ID. The package itself is the part "".
std::map<std::string, Relation> relations_of(const XmlArchive& archive, const Path& part) {
    std::map<std::string, Relation> relations;
    const auto note = [&](const XmlElement& element) {
        const Path target = (part.parent_path() / element["Target"]).relative_path().lexically_normal();
        relations[std::string(element["Id"])] = {Path(element["Type"]).filename().string(), target.generic_string()};
    };
    archive.read((part.parent_path() / "_rels" / part.filename()).generic_string() + ".rels", {note});
    return relations;
}

std::string part_of_type(const std::map<std::string, Relation>& relations, std::string_view type) {
    const auto found = std::ranges::find(relations, type, [](const auto& entry) { return entry.second.type; });
    return found == relations.end() ? "" : found->second.part;
}

// A text comes in runs, beside which Japanese can have its pronunciation.
struct TextRuns {
    std::string text;
    bool phonetic = false;

    void open(std::string_view name) { phonetic = phonetic || name == "rPh"; }
    void close(std::string_view name, std::string_view run) {
        if (name == "t" && !phonetic) text += run;
        if (name == "rPh") phonetic = false;
    }
    std::string take() { return std::string(trim(std::exchange(text, {}))); }
};

Names shared_texts(const XmlArchive& archive, const std::string& part) {
    Names texts;
    TextRuns runs;
    const auto close = [&](std::string_view name, std::string_view run) {
        runs.close(name, run);
        if (name == "si") texts.push_back(runs.take());
    };
    if (!part.empty()) archive.read(part, {[&](const XmlElement& element) { runs.open(element.name); }, close});
    return texts;
}

struct Workbook {
    explicit Workbook(const Path& file) : archive(file, most_unpacked_bytes) {}

    XmlArchive archive;
    Names texts;
};

// Gives each row's cells, up to the last that is filled. Rows and cells may leave their position out.
class RowReader {
public:
    RowReader(const Workbook& book, std::size_t width, TakeRow take)
        : book_(&book), width_(width), take_(std::move(take)) {}

    void read(const std::string& part, std::function<bool()> has_enough = nullptr) {
        book_->archive.read(
            part, {[this](const XmlElement& element) { open(element); },
                   [this](std::string_view name, std::string_view text) { close(name, text); }, std::move(has_enough)});
    }

private:
    void open(const XmlElement& element) {
        runs_.open(element.name);
        if (element.name == "row") {
            line_ = static_cast<int>(std::clamp(to_number(element["r"]).value_or(line_ + 1.0), 0.0, 1e9));
            column_ = 0;
        } else if (element.name == "c") {
            std::size_t stated = 0;  // from 1
            for (const char letter : element["r"].substr(0, 4)) {
                if (letter >= 'A' && letter <= 'Z') stated = 26 * stated + (letter - 'A' + 1);
            }
            column_ = stated > 0 ? stated : column_ + 1;
            type_ = element["t"];
        }
    }

    void close(std::string_view name, std::string_view text) {
        runs_.close(name, text);
        // A program that wrote a formula without its result must not leave what looks like an empty cell.
        if (name == "f") runs_.text = fmt::format("={}", text);
        if (name == "v" && (!text.empty() || type_ == "str")) runs_.text = type_ == "s" ? shared_text(text) : text;
        if (name == "c") keep(runs_.take());
        if (name != "row" || cells_.empty()) return;
        views_.assign(cells_.begin(), cells_.end());
        take_(views_, line_);
        cells_.clear();
    }

    std::string_view shared_text(std::string_view written) const {
        const double index = to_number(written).value_or(-1);
        if (index < 0 || index >= static_cast<double>(book_->texts.size()))
            refuse("{} is damaged: row {} has a text that the file does not hold", book_->archive.name(), line_);
        return book_->texts[static_cast<std::size_t>(index)];
    }

    void keep(std::string text) {
        if (text.empty() || column_ == 0 || column_ > width_) return;
        cells_.resize(std::max(cells_.size(), column_));
        cells_[column_ - 1] = std::move(text);
    }

    const Workbook* book_;
    std::size_t width_;
    TakeRow take_;
    Names cells_;
    std::vector<std::string_view> views_;
    TextRuns runs_;
    std::string type_;
    std::size_t column_ = 0;
    int line_ = 0;
};

Sheet sheet_in(const std::shared_ptr<const Workbook>& book, const std::string& part, const KnownName& known) {
    Sheet sheet;
    HeaderScore best{-1, 0};
    int rows = 0;
    RowReader(*book, most_columns, [&](std::span<const std::string_view> cells, int line) {
        if (++rows > most_title_lines) return;
        const HeaderScore score = header_score(cells, known);
        if (score > best)
            std::tie(best, sheet.header_line, sheet.columns) =
                std::tuple(score, line, Names(cells.begin(), cells.end()));
    }).read(part, [&] { return rows > most_title_lines; });
    sheet.read = [book, part, header = sheet.columns, header_line = sheet.header_line](const TakeRow& take) {
        std::vector<std::string_view> row;
        RowReader(*book, header.size(), [&](std::span<const std::string_view> cells, int line) {
            row.assign(cells.begin(), cells.end());
            row.resize(header.size());
            if (line > header_line && holds_data(row, header)) take(row, line);
        }).read(part);
    };
    return sheet;
}

}  // namespace

std::vector<Worksheet> read_workbook(const Path& file, const KnownName& known) {
    const auto book = std::make_shared<Workbook>(file);
    const std::string contents = part_of_type(relations_of(book->archive, ""), "officeDocument");
    auto relations = relations_of(book->archive, contents);
    book->texts = shared_texts(book->archive, part_of_type(relations, "sharedStrings"));
    std::vector<std::pair<std::string, std::string>> listed;  // titles and parts
    book->archive.read(contents, {[&](const XmlElement& element) {
                           const auto relation = relations.extract(std::string(element["id"]));
                           if (element.name == "sheet" && relation && relation.mapped().type == "worksheet")
                               listed.emplace_back(element["name"], relation.mapped().part);
                       }});
    if (listed.size() > most_sheets) refuse("{} has more than the limit of {} sheets", file.string(), most_sheets);
    std::vector<Worksheet> sheets;
    for (const auto& [title, part] : listed) {
        Sheet sheet = sheet_in(book, part, known);
        sheet.name = listed.size() == 1 ? file.string() : fmt::format("{}[{}]", file.string(), title);
        if (!sheet.columns.empty()) sheets.push_back({title, std::move(sheet)});
    }
    return sheets;
}

}  // namespace stakes
