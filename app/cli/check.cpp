#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "app/lab/checking.hpp"
#include "app/lab/planning.hpp"
#include "app/report/report.hpp"
#include "engine/display/pictures.hpp"

namespace stakes {
namespace {

struct Check : Command {
    std::string folder;

    Options options(const Lab& /*lab*/) override { return {study_option(folder)}; }

    int run(const Lab& lab, const Work& work) override {
        const Study study = lab.load_whole(folder);
        decode_pictures(study.files);
        check_glyphs(study);
        check_scanner_key(study);
        if (const Names problems = mistakes_in_models(lab, study, folder, work); !problems.empty())
            refuse("{}", join(problems, "\n"));
        Findings findings = review(lab, study, work);
        const Names warnings = std::exchange(findings.headlines, {});
        print(fmt::format("{}\n{}\n{}\n{}", study.title, plan_text(study), overview_text(study), to_text(findings)));
        for (const std::string& warning : warnings) tell("\nWarning: " + warning);
        return 0;
    }
};

}  // namespace

std::unique_ptr<Command> command::check() { return std::make_unique<Check>(); }

}  // namespace stakes
