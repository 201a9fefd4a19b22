#include "engine/store/session.hpp"

#include <fmt/core.h>

namespace stakes {

void Session::describe(RecordVisitor& visitor) {
    visitor.column({"id", "Its number in this copy of the study"}, id);
    visitor.column({"uuid", "Its identity in every copy"}, uuid);
    visitor.column({"participant", "The ID as typed"}, participant);
    visitor.column({"visit", "1 for a first session"}, visit);
    visitor.column({"condition", "The condition, with the levels of factors that hold for the whole session"},
                   condition);
    visitor.column({"kind", "real, pilot or simulated"}, kind);
    visitor.column({"status", "running, complete, stopped or declined"}, status);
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
    visitor.column({"deal", "Sessions with the same number share their schedules"}, deal);
    visitor.column({"bids_label", "The person's, once a BIDS export has given them one"}, bids_label);
    visitor.column({"group", "The group that the experimenter recorded, if the study has groups"}, group);
    visitor.column({"planned_visits", "As many as its design had; any later visit is a repeat"}, planned_visits);
}

std::vector<Session> load_sessions(Database& database, std::string_view condition, const Row& parameters) {
    const Names present = database.column_names("sessions");
    Names selected;
    for (const ColumnSpec& column : columns_of<Session>())
        selected.push_back(index_of(present, column.name) >= 0 ? sql_name(column.name) : "NULL");
    std::vector<Session> found;
    database.each_row(fmt::format("SELECT {} FROM sessions WHERE {} ORDER BY id", join(selected), condition),
                      parameters, [&](std::span<const Value> row) { found.push_back(from_cells<Session>(row)); });
    return found;
}

}  // namespace stakes
