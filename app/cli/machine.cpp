
#include "app/cli/machine_options.hpp"
#include "engine/study/writing.hpp"

namespace stakes {
namespace {

struct MachineCommand : Command {
    MachineOptions given;

    Options options(const Lab& /*lab*/) override { return given.options(); }

    int run(const Lab& /*lab*/, const Work& /*work*/) override {
        given.apply();
        if (given.machine != load_machine()) save_machine(given.machine);
        tell(machine_file().string());
        print(to_toml(setting_tree([&](SettingVisitor& visitor) { given.machine.describe(visitor); }), "",
                      Comments::without));
        return 0;
    }
};

}  // namespace

std::unique_ptr<Command> command::machine() { return std::make_unique<MachineCommand>(); }

}  // namespace stakes
