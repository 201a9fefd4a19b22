#include "app/report/report.hpp"
#include "app/cli/sources.hpp"
#include "app/lab/housekeeping.hpp"
#include "app/lab/tables.hpp"

namespace stakes {
namespace {

struct WriteReport : Command {
    Sources sources;
    ReportOptions reporting;
    std::string out;
    std::string exhibits;

    Options options(const Lab& lab) override {
        return sources.options(lab) +
               Options{
                   {"--out", "The HTML file; the default is report.html, in the study's folder or this one", &out},
                   {"--exhibits", "A folder for every table as CSV, and every figure as SVG and PDF", &exhibits},
                   {"--model",
                    "A model to fit: a name, a .toml file or all; the default is every general one and the study's own",
                    &reporting.models},
                   {"--participant", "Someone to give a section to; the default is the first 100",
                    &reporting.participants}};
    }

    int run(const Lab& lab, const Work& work) override {
        Material material = sources.read(lab, reporting.models);
        Report report = compile_report(lab, material, reporting, work);
        if (material.study.empty()) report.title = title_of_files(sources.files(), sources.reading);
        const Path file = out.empty()                          ? report_file(material.study)
                          : std::filesystem::is_directory(out) ? report_file(out)
                                                               : Path(out);
        const auto recipe = [&](Product product, const Path& place) {
            return Recipe{product, place, sources.selecting, reporting.models, reporting.participants};
        };
        std::vector<Output> outputs{{recipe(Product::report, file)}};
        outputs[0].files.push_back(page_file(report, work));
        if (!exhibits.empty()) outputs.push_back({recipe(Product::exhibits, exhibits), exhibit_files(report, work)});
        add_missing(report.remarks, deliver(material, std::move(outputs), work));
        tell(report.remarks);
        print(file.string() + '\n');
        return 0;
    }
};

}  // namespace

std::unique_ptr<Command> command::report() { return std::make_unique<WriteReport>(); }

}  // namespace stakes
