#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "app/lab/housekeeping.hpp"

namespace stakes {
namespace {

struct Merge : Command {
    std::string folder;
    Names others;
    bool unrelated = false;

    Options options(const Lab& /*lab*/) override {
        return {study_option(folder),
                {"others", "Other copies of the study, or their data files", &others, true},
                {"--unrelated", "Merge even a study that shares no title and no task with this one", &unrelated}};
    }

    int run(const Lab& lab, const Work& /*work*/) override {
        bool clean = true;
        for (const std::string& other : others) {
            const Merged merged = merge_study(lab, folder, other, unrelated);
            print(fmt::format("{}: {}\n", other, merge_summary(merged)));
            for (const std::string& conflict : merged.conflicts) tell("Conflict: " + conflict);
            clean = clean && merged.conflicts.empty();
        }
        return clean ? 0 : 2;
    }
};

}  // namespace

std::unique_ptr<Command> command::merge() { return std::make_unique<Merge>(); }

}  // namespace stakes
