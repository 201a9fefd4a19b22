#include "app/cli/simulation_options.hpp"

#include "app/lab/planning.hpp"
#include "app/report/report.hpp"

namespace stakes {
namespace {

// `predict`, `recover` and `power`.
struct Plan : Command {
    const Planner* planner;
    std::string folder;
    std::string format = "table";
    std::string out;
    PlanOptions planning;

    explicit Plan(std::string_view name) : planner(&planners()[index_of(names_of(planners()), name)]) {
        planning.participants = planner->participants;
    }

    Options options(const Lab& /*lab*/) override {
        Options all = Options{study_option(folder),
                              {"--task", "Only the task of this name", &planning.task},
                              {"--format", "Of the results", &format, false, {"table", "csv", "json"}},
                              {"--out", "A folder for the figures, the tables and a page of them", &out}} +
                      simulation_options(planning, planner->participants_help);
        if (planner->plan != power) return all;
        return all +
               Options{{.name = "--between",
                        .help = "A B: the two conditions to compare; the default is all",
                        .target = &planning.between,
                        .count = 2},
                       {"--versus", "NAME=VALUE or NAME=LOW:HIGH: compare with a second group that has this parameter",
                        &planning.versus},
                       bounded("--sizes", "Participants per group, such as 10,20,40", &planning.sizes, 2, 10'000)};
    }

    int run(const Lab& lab, const Work& work) override {
        const Study study = lab.load(folder);
        planning.folder = folder;
        const Report report{
            study.title, "Simulated data", {}, {{planner->title, "", planner->plan(lab, study, planning, work)}}};
        if (!out.empty()) {
            Output output{{.place = out}, exhibit_files(report, work)};
            output.files.push_back(page_file(report, work, planner->name + ".html"));
            Material nobody;
            deliver(nobody, std::move(output), work);
        }
        format == "table" ? print(to_text(report.chapters[0].findings)) : print(stacked_tables(report), format);
        return 0;
    }
};

}  // namespace

std::unique_ptr<Command> command::predict() { return std::make_unique<Plan>("predict"); }
std::unique_ptr<Command> command::recover() { return std::make_unique<Plan>("recover"); }
std::unique_ptr<Command> command::power() { return std::make_unique<Plan>("power"); }

}  // namespace stakes
