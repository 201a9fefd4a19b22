#include "engine/store/session.hpp"

namespace stakes {

void Session::describe(RecordVisitor& visitor) {
    visitor.column({"id", "Its number in this copy of the study"}, id);
    visitor.column({"uuid", "Its identity in every copy"}, uuid);
    visitor.column({"participant", "The ID as typed"}, participant);
    visitor.column({"visit", "1 for a first session"}, visit);
    visitor.column({"condition", "The between-participant condition"}, condition);
    visitor.column({"kind", "real, pilot or simulated"}, kind);
    visitor.column({"status", "running, complete or stopped"}, status);
    visitor.column({"booth", "The machine that the session began on"}, booth);
    visitor.column({"design", "Names its design-*.toml"}, design);
    visitor.column({"seed", "Fixes what is drawn anew for each person"}, seed);
    visitor.column({"place", "Its place in the condition's counterbalancing, from 0"}, place);
    visitor.column({"started_at", "When the session began", "UTC"}, started_at);
    visitor.column({"saved_at", "When it last saved", "UTC"}, saved_at);
    visitor.column({"trials", "Finished main trials, over all tasks"}, trials);
    visitor.column({"pay", "What is owed: base pay and earnings so far, and at least the floor", "money"}, pay);
    visitor.column({"excluded", "The experimenter's reason for excluding it"}, excluded);
    visitor.column({"notes", "The experimenter's notes"}, notes);
}

}  // namespace stakes
