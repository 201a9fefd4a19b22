#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "app/lab/housekeeping.hpp"
#include "app/report/upkeep.hpp"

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

    int run(const Lab& lab, const Work& work) override {
        const std::vector<Merged> results =
            merge_studies(lab, folder, std::vector<Path>(others.begin(), others.end()), unrelated);
        bool clean = true;
        bool changed = false;
        for (std::size_t at = 0; at < results.size(); ++at) {
            print(fmt::format("{}: {}\n", others[at], merge_summary(results[at])));
            for (const std::string& conflict : results[at].conflicts) tell("Conflict: " + conflict);
            clean = clean && results[at].conflicts.empty();
            changed = changed || results[at].changed_any();
        }
        if (changed) tell(follow_changes(lab, folder, true, work));
        return clean ? 0 : 2;
    }
};

}  // namespace

std::unique_ptr<Command> command::merge() { return std::make_unique<Merge>(); }

}  // namespace stakes
