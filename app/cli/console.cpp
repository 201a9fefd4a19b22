#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "app/console/console.hpp"
#include "app/lab/housekeeping.hpp"
#include "app/lab/presets.hpp"
#include "app/report/producing.hpp"
#include "app/report/report.hpp"
#include "engine/core/error.hpp"
#include "engine/display/window.hpp"
#include "engine/study/reading.hpp"

namespace stakes {
namespace {

struct OpenConsole : Command {
    std::string folder;

    Options options(const Lab& /*lab*/) override { return {{"study", "The study to open", &folder}}; }

    int run(const Lab& lab, const Work& work) override {
        if (!folder.empty() && !std::filesystem::exists(study_file(folder))) lab.load(folder);
        if (has_display()) {
            run_console(lab, folder);
            return 0;
        }
        if (!folder.empty())
            fail("there is no display to open the console on. `stakes --help` lists what works without one.");
        tell("There is no display, so simulated participants play the demo.");
        const Path demo = demo_study(lab, work);
        const Recipe recipe = usual_report(demo, {.kind = std::string(kind::simulated)});
        Material material = study_material(lab, demo, recipe.selecting);
        const Report report = compile_report(lab, material, {}, work);
        deliver(material, Output{recipe, {page_file(report, work)}}, work);
        for (const Chapter& chapter : report.chapters) {
            if (!chapter.findings.headlines.empty())
                print(fmt::format("== {} (simulated data) ==\n{}\n", chapter.heading(), to_text(chapter.findings)));
        }
        print(fmt::format("The report is at {}\n", report_file(demo).string()));
        return 0;
    }
};

}  // namespace

std::unique_ptr<Command> command::console() { return std::make_unique<OpenConsole>(); }

}  // namespace stakes
