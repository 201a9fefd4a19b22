#include "app/cli/command.hpp"
#include "app/lab/housekeeping.hpp"

namespace stakes {
namespace {

struct Upgrade : Command {
    std::string folder;

    Options options(const Lab& /*lab*/) override { return {study_option(folder)}; }

    int run(const Lab& lab, const Work& /*work*/) override {
        tell(upgrade_study(lab, folder) ? "The data were brought up to date." : "The data are up to date already.");
        return 0;
    }
};

}  // namespace

std::unique_ptr<Command> command::upgrade() { return std::make_unique<Upgrade>(); }

}  // namespace stakes
