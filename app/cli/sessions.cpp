
#include "app/cli/command.hpp"
#include "app/lab/housekeeping.hpp"
#include "engine/core/error.hpp"

namespace stakes {
namespace {

struct Sessions : Command {
    std::string folder;
    std::string format = "table";
    int number = 0;
    Names exclude;
    bool include = false;
    Names note;
    std::string rename;

    Options options(const Lab& /*lab*/) override {
        return {study_option(folder),
                {"--format", "Of the list", &format, false, {"table", "csv", "json"}},
                bounded("--session", "The one to change", &number, 1, 2e9),
                {"--exclude", "Leave it out of analyses, for this reason", &exclude},
                {"--include", "Undo its exclusion", &include},
                {"--note", "Replace its note", &note},
                {"--rename", "Give it this participant ID; a first visit takes the later ones along", &rename}};
    }

    int run(const Lab& lab, const Work& /*work*/) override {
        if (!exclude.empty() || include || !note.empty() || !rename.empty()) amend(lab);
        if (!has_data(data_file(folder))) lab.load(folder);
        Table table({"session", "participant", "visit", "condition", "kind", "status", "booth", "started_at", "trials",
                     "pay", "excluded", "notes"});
        for (const Session& each : list_sessions(lab, folder)) {
            if (number != 0 && each.id != number) continue;
            table.add({each.id, each.participant, each.visit, each.condition, each.kind, each.status, each.booth,
                       each.started_at, each.trials, each.pay, each.excluded, each.notes});
        }
        if (table.rows() == 0) tell("There are no such sessions yet.");
        print(table, format);
        return 0;
    }

    void amend(const Lab& lab) const {
        if (number == 0) refuse("say which session to change, with --session N");
        if (!exclude.empty() && (include || trim(exclude.back()).empty()))
            refuse("--exclude needs a reason, and cannot go with --include");
        Session session = lab.open(folder, Store::Access::glance).session(number);
        if (include || !exclude.empty()) session.excluded = include ? "" : exclude.back();
        if (!note.empty()) session.notes = note.back();
        if (!rename.empty()) session.participant = rename;
        amend_session(lab, folder, session);
    }
};

}  // namespace

std::unique_ptr<Command> command::sessions() { return std::make_unique<Sessions>(); }

}  // namespace stakes
