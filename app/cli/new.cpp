#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "app/lab/presets.hpp"
#include "engine/study/reading.hpp"

namespace stakes {
namespace {

struct New : Command {
    std::string study;
    std::string preset = "demo";

    Options options(const Lab& /*lab*/) override {
        return {study_option(study), {"--preset", "The design to start from", &preset, false, names_of(presets())}};
    }

    int run(const Lab& lab, const Work& /*work*/) override {
        make_study(lab, study, preset);
        tell(fmt::format("Made {}. Edit it, or try it with: stakes run {} --participant p01 --pilot",
                         study_file(study).string(), study));
        return 0;
    }
};

}  // namespace

std::unique_ptr<Command> command::make() { return std::make_unique<New>(); }

}  // namespace stakes
