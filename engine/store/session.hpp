#pragma once

#include "engine/core/hash.hpp"
#include "engine/core/record.hpp"
#include "engine/session/recorder.hpp"
#include "engine/store/database.hpp"
#include "engine/study/assignment.hpp"

namespace stakes {

namespace kind {
constexpr std::string_view real = "real";
constexpr std::string_view pilot = "pilot";
constexpr std::string_view simulated = "simulated";
}  // namespace kind

namespace status {
constexpr std::string_view running = "running";
constexpr std::string_view complete = "complete";
constexpr std::string_view stopped = "stopped";
constexpr std::string_view declined = "declined";
}  // namespace status

inline std::string_view status_after(const Progress& progress, std::string_view if_unfinished = status::stopped) {
    return progress.complete ? status::complete : progress.declined ? status::declined : if_unfinished;
}

struct Session {
    std::int64_t id = 0;
    std::string uuid;
    std::string participant;
    int visit = 1;
    std::string condition;
    std::string kind;
    std::string status;
    std::string booth;
    std::string design;
    std::uint64_t seed = 0;
    int place = 0;
    std::string started_at;
    std::string saved_at;
    int trials = 0;
    double pay = 0;
    std::string excluded;  // the reason; empty if included
    std::string notes;
    int deal = 1;
    std::string bids_label;
    std::string group;
    int planned_visits = 1;

    // Whether analyses use it unless told otherwise.
    bool counts() const { return status == status::complete && excluded.empty() && visit <= planned_visits; }
    std::string label() const { return participant_label(participant, visit); }
    Assignment assignment() const { return {condition, place, deal, visit}; }
    // Stands for it where nothing may lead back to its participant.
    std::string digest() const { return fingerprint(uuid); }
    // Equal for the visits of one person.
    std::pair<std::string, std::string> person() const { return {kind, fold(participant)}; }
    void describe(RecordVisitor& visitor);
    bool operator==(const Session&) const = default;
};

// In order of id. A column that the file lacks leaves its member at the default.
std::vector<Session> load_sessions(Database& database, std::string_view condition = "TRUE", const Row& parameters = {});

}  // namespace stakes
