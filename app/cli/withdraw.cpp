
#include "app/cli/command.hpp"
#include "app/lab/housekeeping.hpp"
#include "engine/core/error.hpp"

namespace stakes {
namespace {

struct Withdraw : Command {
    std::string folder;
    std::string participant;
    std::string kind;
    bool confirmed = false;

    Options options(const Lab& /*lab*/) override {
        return {
            study_option(folder),
            {"--participant", "Whose sessions to erase", &participant, true},
            {"--kind", "Which kind of session, if several have this ID", &kind, false, {"real", "pilot", "simulated"}},
            {"--yes", "Do not ask for confirmation", &confirmed}};
    }

    int run(const Lab& lab, const Work& /*work*/) override {
        const std::vector<Session> sessions = sessions_of(lab, folder, participant, kind);
        for (const Session& each : sessions)
            tell(fmt::format("Session {}: {}, {}, {}, {}", each.id, each.participant, each.kind, each.started_at,
                             counted(each.trials, "trial")));
        if (!confirmed && ask("This cannot be undone. Type the ID to erase them:") != sessions[0].participant) {
            refuse("nothing was erased. Type the ID to confirm, or add --yes.");
        }
        print(withdraw_participant(lab, folder, sessions) + '\n');
        return 0;
    }
};

}  // namespace

std::unique_ptr<Command> command::withdraw() { return std::make_unique<Withdraw>(); }

}  // namespace stakes
