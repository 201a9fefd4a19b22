#include "app/report/report.hpp"
#include "engine/figure/drawing.hpp"
#include "engine/table/writing.hpp"

namespace stakes {
namespace {

std::string file_name(const Chapter& chapter, const std::string& name) {
    return chapter.prefix.empty() ? name : chapter.prefix + '_' + name;
}

}  // namespace

OutputFiles exhibit_files(const Report& report, const Work& work) {
    std::vector<std::pair<std::string, std::function<std::string()>>> files;
    for (const Chapter& chapter : report.chapters) {
        for (const Section& section : chapter.findings.sections) {
            for (const Exhibit& exhibit : section.tables) {
                if (!exhibit.name.empty())
                    files.emplace_back(file_name(chapter, exhibit.name) + ".csv",
                                       [&] { return to_csv(exhibit.table); });
            }
            for (const Figure& figure : section.figures) {
                files.emplace_back(file_name(chapter, figure.name) + ".svg", [&] { return to_svg(figure); });
                files.emplace_back(file_name(chapter, figure.name) + ".pdf", [&] { return to_pdf(figure); });
            }
        }
    }
    OutputFiles made(files.size());
    parallel_for(work, "Drawing tables and figures", files.size(), [&](std::size_t at) {
        made[at] = {files[at].first, files[at].second()};
    });
    return made;
}

OutputFile page_file(const Report& report, const Work& work, Path name) {
    return {.name = std::move(name), .content = to_html(report, work), .is_own = is_own_page};
}

Table stacked_tables(const Report& report) {
    Table stacked({"table"});
    for (const Chapter& chapter : report.chapters) {
        for (const Section& section : chapter.findings.sections) {
            for (const Exhibit& exhibit : section.tables) {
                const std::size_t before = stacked.rows();
                for (const Column& column : exhibit.table.columns) {
                    if (stacked.find(column.name) != nullptr) continue;
                    Column& added = stacked.columns.emplace_back(column.name);
                    while (added.size() < before) added.add({});
                }
                for (Column& column : stacked.columns) {
                    const Column* source = exhibit.table.find(column.name);
                    const Value otherwise =
                        &column == stacked.columns.data() ? Value(file_name(chapter, exhibit.name)) : Value();
                    for (std::size_t row = 0; row < exhibit.table.rows(); ++row)
                        column.add(source != nullptr ? source->value(row) : otherwise);
                }
            }
        }
    }
    return stacked;
}

}  // namespace stakes
