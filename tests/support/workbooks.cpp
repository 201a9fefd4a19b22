#include "tests/support/workbooks.hpp"

#include <fmt/core.h>
#include <zip.h>

#include "tests/support/sandbox.hpp"

namespace stakes {

std::string zip_of(const NamedTexts& parts) {
    const Scratch scratch;
    zip_t* archive = zip_open((scratch / "a.zip").c_str(), ZIP_CREATE, nullptr);
    for (const auto& [name, text] : parts) {
        const zip_int64_t index =
            zip_file_add(archive, name.c_str(), zip_source_buffer(archive, text.data(), text.size(), 0), 0);
        zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, 1);
    }
    zip_close(archive);
    return contents(scratch / "a.zip");
}

NamedTexts workbook_parts(const NamedTexts& sheets, const std::string& texts) {
    const auto relation = [](const std::string& id, const char* type, const std::string& target) {
        return fmt::format(
            R"(<Relationship Id="{}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{}" Target="{}"/>)",
            id, type, target);
    };
    NamedTexts parts{
        {"_rels/.rels", "<Relationships>" + relation("w", "officeDocument", "xl/workbook.xml") + "</Relationships>"},
        {"xl/sharedStrings.xml", "<sst>" + texts + "</sst>"}};
    std::string listed;
    std::string relations = relation("s", "sharedStrings", "/xl/sharedStrings.xml");
    for (const auto& [title, rows] : sheets) {
        const std::string part = fmt::format("worksheets/sheet{}.xml", parts.size());
        listed += fmt::format(R"(<sheet name="{}" sheetId="{}" r:id="{}"/>)", title, parts.size(), part);
        relations += relation(part, "worksheet", part);
        parts.emplace_back("xl/" + part, "<worksheet><sheetData>" + rows + "</sheetData></worksheet>");
    }
    parts.emplace_back("xl/workbook.xml", R"(<workbook xmlns:r="r"><sheets>)" + listed + "</sheets></workbook>");
    parts.emplace_back("xl/_rels/workbook.xml.rels", "<Relationships>" + relations + "</Relationships>");
    return parts;
}

std::string workbook_of(const NamedTexts& sheets) {
    NamedTexts written;
    std::string texts;
    int count = 0;
    for (const auto& [title, lines] : sheets) {
        std::string& rows = written.emplace_back(title, "").second;
        for (int row = 0; const std::string& line : split(lines, '\n')) {
            rows += fmt::format(R"(<row r="{}">)", ++row);
            for (char column = 'A'; const std::string& cell : split(line, ',')) {
                if (to_number(cell)) {
                    rows += fmt::format(R"(<c r="{}{}"><v>{}</v></c>)", column, row, cell);
                } else if (!cell.empty()) {
                    rows += fmt::format(R"(<c r="{}{}" t="s"><v>{}</v></c>)", column, row, count++);
                    texts += "<si><t>" + cell + "</t></si>";
                }
                ++column;
            }
            rows += "</row>";
        }
    }
    return zip_of(workbook_parts(written, texts));
}

}  // namespace stakes
