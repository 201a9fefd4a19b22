#include <fmt/core.h>

#include "app/report/report.hpp"
#include "engine/table/writing.hpp"

namespace stakes {

std::string to_text(const Findings& findings) {
    constexpr std::size_t width = 110;
    std::string text;
    for (const Section& section : findings.sections) {
        std::string body;
        for (const std::string& paragraph : section.paragraphs) body += wrapped(paragraph, width, "  ");
        for (const Exhibit& exhibit : section.tables) {
            if (!exhibit.bulky)
                body += fmt::format("\n{}{}", wrapped(exhibit.caption, width, "  "), to_aligned(exhibit.table, "  "));
        }
        if (!body.empty()) text += fmt::format("\n{}\n{}", section.title, body);
    }
    if (!findings.headlines.empty()) text += "\nFindings\n";
    for (const std::string& headline : findings.headlines) text += wrapped(headline, width, "    ").replace(2, 1, "-");
    return text;
}

}  // namespace stakes
