#include <fmt/core.h>

#include "app/cli/sources.hpp"
#include "app/report/fit_report.hpp"

namespace stakes {
namespace {

struct FitModels : Command {
    Sources sources;
    Names models;
    std::string format = "table";
    bool pooled = false;
    int seed = 1;
    std::string out;

    Options options(const Lab& lab) override {
        return sources.options(lab) +
               Options{{"--model",
                        "A model to fit: a name, a .toml file or all; the default is each task's usual ones and the "
                        "study's own",
                        &models},
                       {"--format", "Of the results", &format, false, {"table", "csv", "json"}},
                       {"--pooled", "Give hierarchical estimates and model selection", &pooled},
                       bounded("--seed", "Of the pooled draws", &seed, 0, 2e9),
                       {"--out", "A folder for every table and figure, and the regressors or the pooled draws", &out}};
    }

    int run(const Lab& lab, const Work& work) override {
        using Depth = FitReport::Depth;
        Material material = sources.read(lab, models);
        const Recipe recipe{.product = pooled ? Product::pooled : Product::fits,
                            .place = out,
                            .selecting = sources.selecting,
                            .models = models,
                            .seed = seed};
        const Depth depth = !out.empty() ? Depth::files : format == "table" ? Depth::analysis : Depth::numbers;
        const FitReport fits = compile_fits(lab, material, recipe, depth, work);
        std::vector<Output> outputs;
        if (!out.empty()) outputs.push_back(fits_output(fits, recipe, work));
        const Names remarks = deliver(material, std::move(outputs), work);
        tell(material.selection.notes_and_remarks());
        tell(remarks);
        format == "table" ? print_chapters(fits.report) : print(fits.numbers, format);
        return 0;
    }

    static void print_chapters(const Report& report) {
        const std::string stamp = report.stamp.empty() ? "" : " (" + report.stamp + ")";
        for (const Chapter& chapter : report.chapters)
            print(fmt::format("== {}{} ==\n{}\n", chapter.title, stamp, to_text(chapter.findings)));
    }
};

}  // namespace

std::unique_ptr<Command> command::fit() { return std::make_unique<FitModels>(); }

}  // namespace stakes
