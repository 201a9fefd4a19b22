#include <fmt/core.h>

#include "app/cli/simulation_options.hpp"

namespace stakes {
namespace {

struct Simulate : Command {
    std::string folder;
    SimulationOptions simulating;

    Options options(const Lab& /*lab*/) override {
        return Options{study_option(folder)} + simulation_options(simulating, "How many");
    }

    int run(const Lab& lab, const Work& work) override {
        const int sessions = record_simulation(lab, folder, simulating, work);
        tell(fmt::format("Recorded {}. Fit them with: stakes fit {} --kind simulated",
                         counted(sessions, "simulated session"), folder));
        return 0;
    }
};

}  // namespace

std::unique_ptr<Command> command::simulate() { return std::make_unique<Simulate>(); }

}  // namespace stakes
