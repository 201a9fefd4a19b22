
#include "app/cli/command.hpp"
#include "app/lab/amending.hpp"
#include "app/lab/housekeeping.hpp"
#include "app/report/upkeep.hpp"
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
    Names rename;
    Names bids_label;
    Names group;
    bool history = false;

    Options options(const Lab& /*lab*/) override {
        return {study_option(folder),
                {"--format", "Of the list", &format, false, {"table", "csv", "json"}},
                bounded("--session", "The one to change", &number, 1, 2e9),
                {"--exclude", "Leave it out of analyses, for this reason", &exclude},
                {"--include", "Undo its exclusion", &include},
                {"--note", "Replace its note", &note},
                {"--rename", "Give it this participant ID; a first visit takes the later ones along", &rename},
                {"--bids-label", "Give its participant this label in BIDS exports", &bids_label},
                {"--group", "Put its participant in this group, on every visit", &group},
                {"--history", "List every ID, exclusion and note that sessions have had", &history}};
    }

    int run(const Lab& lab, const Work& work) override {
        if (const Details details = given_details(); !details.empty()) {
            tell(amend_session(lab, folder, number, details));
            if (shows_in_outputs(details)) tell(follow_changes(lab, folder, false, work));
        }
        if (history) return print(history_table(lab, folder, number), format), 0;
        if (!has_data(data_file(folder))) lab.load(folder);
        Table table({"session", "participant", "visit", "condition", "kind", "status", "booth", "started_at", "trials",
                     "pay", "excluded", "notes", "bids_label", "group"});
        for (const Session& each : list_sessions(lab, folder)) {
            if (number != 0 && each.id != number) continue;
            table.add({each.id, each.participant, each.visit, each.condition, each.kind, each.status, each.booth,
                       each.started_at, each.trials, each.pay, each.excluded, each.notes, each.bids_label, each.group});
        }
        if (table.rows() == 0) tell("There are no such sessions yet.");
        print(table, format);
        return 0;
    }

    Details given_details() const {
        if (!exclude.empty() && (include || trim(exclude.back()).empty()))
            refuse("--exclude needs a reason, and cannot go with --include");
        Details details;
        if (include || !exclude.empty()) details[Detail::excluded] = include ? "" : exclude.back();
        if (!note.empty()) details[Detail::notes] = note.back();
        if (!rename.empty()) details[Detail::participant] = rename.back();
        if (!bids_label.empty()) details[Detail::bids_label] = bids_label.back();
        if (!group.empty()) details[Detail::group] = group.back();
        if (!details.empty() && number == 0) refuse("say which session to change, with --session N");
        return details;
    }
};

}  // namespace

std::unique_ptr<Command> command::sessions() { return std::make_unique<Sessions>(); }

}  // namespace stakes
