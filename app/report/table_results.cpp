#include "app/report/table_results.hpp"

#include <algorithm>

#include "app/lab/housekeeping.hpp"
#include "app/report/fit_report.hpp"

namespace stakes {

Report overview_of_tables(const Lab& lab, Material& material, const Work& work) {
    Report report = compile_report(lab, material, {.most_portraits = 0}, work);
    Chapter listed{"Fits"};
    for (Chapter& chapter :
         compile_fits(lab, material, {Product::fits}, FitReport::Depth::analysis, work).report.chapters) {
        listed.findings.sections.push_back(std::move(chapter.findings.sections[0]));
        listed.findings.sections.back().title = chapter.title;
    }
    const auto others = std::ranges::find(report.chapters, "", &Chapter::task);
    report.chapters.insert(others, std::move(listed));
    return report;
}

Path save_table_results(const Lab& lab, std::span<const Path> files, const Reading& reading, const Path& parent,
                        const Work& work) {
    Material material{select_files(lab, files, reading)};
    const std::string title = title_of_files(files, reading);
    Path folder = unused_path(parent, title + "-results");
    const Recipe fits{Product::fits, folder};
    std::vector<Output> outputs{
        fits_output(compile_fits(lab, material, fits, FitReport::Depth::files, work), fits, work)};
    Report report = compile_report(lab, material, {}, work);
    report.title = title;
    outputs.push_back({{Product::report, report_file(folder)}, {page_file(report, work)}});
    deliver(material, std::move(outputs), work);
    save_reading(folder / "reading.toml", reading);
    return folder;
}

}  // namespace stakes
