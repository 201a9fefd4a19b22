#include <algorithm>

#include "app/cli/sources.hpp"
#include "app/lab/housekeeping.hpp"
#include "app/report/report.hpp"
#include "engine/core/error.hpp"

namespace stakes {
namespace {

struct WriteReport : Command {
    Sources sources;
    ReportOptions reporting;
    std::string out;
    std::string exhibits;

    Options options(const Lab& lab) override {
        return sources.options(lab) +
               Options{{"--out", "The HTML file; the default is report.html, in the study's folder or this one", &out},
                       {"--exhibits", "A folder for every table as CSV, and every figure as SVG and PDF", &exhibits},
                       {"--model", "A model to fit; the default is all", &reporting.models},
                       {"--participant", "Someone to give a section to; the default is the first 100",
                        &reporting.participants}};
    }

    int run(const Lab& lab, const Work& work) override {
        const Path first = sources.paths[0];
        Report report;
        if (sources.is_study()) {
            report = compile_study_report(lab, first, sources.selecting, reporting, work);
        } else {
            Selection selection = sources.read_files(lab);
            const Path named =
                sources.paths.size() == 1
                    ? first.stem()
                    : std::filesystem::weakly_canonical(std::filesystem::absolute(first)).parent_path().filename();
            report = compile_report(selection, nullptr, named.string(), {}, reporting, work);
        }
        std::ranges::for_each(report.notes, tell);
        const Path file = out.empty()                          ? report_file(sources.is_study() ? first : "")
                          : std::filesystem::is_directory(out) ? report_file(out)
                                                               : Path(out);
        const std::string ending = fold(file.extension().string());
        if (std::filesystem::is_regular_file(file) && ending != ".html" && ending != ".htm" && !ending.empty())
            refuse("{} exists and is no HTML file, so it was not replaced", file.string());
        write_file(file, to_html(report, work));
        if (!exhibits.empty()) write_exhibits(report, exhibits, work);
        print(file.string() + '\n');
        return 0;
    }
};

}  // namespace

std::unique_ptr<Command> command::report() { return std::make_unique<WriteReport>(); }

}  // namespace stakes
