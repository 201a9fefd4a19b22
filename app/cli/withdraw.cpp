
#include "app/cli/command.hpp"
#include "app/lab/housekeeping.hpp"
#include "app/report/upkeep.hpp"
#include "engine/core/error.hpp"

namespace stakes {
namespace {

struct Withdraw : Command {
    std::string folder;
    std::string participant;
    std::string kind;
    std::string files;
    bool confirmed = false;

    Options options(const Lab& /*lab*/) override {
        return {
            study_option(folder),
            {"--participant", "Whose sessions to erase", &participant, true},
            {"--kind", "Which kind of session, if several have this ID", &kind, false, {"real", "pilot", "simulated"}},
            {"--files",
             "What to do with each report and export that holds them",
             &files,
             false,
             {"remake", "remove", "keep"}},
            {"--yes", "Ask nothing; reports and exports are remade, unless --files says otherwise", &confirmed}};
    }

    int run(const Lab& lab, const Work& work) override {
        const std::vector<Session> sessions = sessions_of(lab, folder, participant, kind);
        for (const Session& each : sessions)
            tell(fmt::format("Session {}: {}, {}, {}, {}", each.id, each.participant, each.kind, each.started_at,
                             counted(each.trials, "trial")));
        if (!confirmed && ask("This cannot be undone. Type the ID to erase them:") != sessions[0].participant) {
            refuse("nothing was erased. Type the ID to confirm, or add --yes.");
        }
        const auto choose = [this](const Written& written) { return remedy_for(written); };
        print(join(withdraw_participant(lab, folder, sessions, choose, work), "\n") + '\n');
        return 0;
    }

    Remedy remedy_for(const Written& written) const {
        std::optional<Remedy> remedy = named<Remedy>(files.empty() && confirmed ? "remake" : files);
        while (!remedy) {
            const auto answer =
                ask(fmt::format("They are in {}. Type remake (or just Enter), remove or keep:", describe(written)));
            remedy = !answer ? Remedy::keep : answer->empty() ? Remedy::remake : named<Remedy>(fold(*answer));
        }
        return *remedy;
    }
};

}  // namespace

std::unique_ptr<Command> command::withdraw() { return std::make_unique<Withdraw>(); }

}  // namespace stakes
