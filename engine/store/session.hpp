#pragma once

#include "engine/core/record.hpp"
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
}  // namespace status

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

    // Whether analyses use it unless told otherwise.
    bool counts() const { return status == status::complete && excluded.empty() && visit == 1; }
    std::string label() const { return participant_label(participant, visit); }
    void describe(RecordVisitor& visitor);
    bool operator==(const Session&) const = default;
};

}  // namespace stakes
