#pragma once

#include "engine/core/task.hpp"
#include "engine/store/database.hpp"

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
    std::string label() const;  // the ID, and the visit if it is not the first
    bool operator==(const Session&) const = default;
};

// What the program's experiments need of the schema. The store itself names no task.
struct Schema {
    std::vector<TaskType> types;
    Names parameters;
};

// The columns of `sessions` after `id`, in the order of Session's members.
constexpr std::string_view session_columns =
    "uuid, participant, visit, condition, kind, status, booth, design, seed, place, started_at, saved_at, trials, pay, "
    "excluded, notes";

// The time in SQL, as ISO 8601 in UTC.
constexpr std::string_view sql_now = "strftime('%Y-%m-%dT%H:%M:%fZ')";

// A study's data.sqlite.
class Store {
public:
    enum class Access { glance, read, write };

    // Refuses a newer or foreign file untouched, and, except at a glance, checks every page for damage first.
    // `write` creates the file if need be.
    Store(const Path& file, Schema schema, Access access);

    Database& database() { return database_; }
    const Schema& schema() const { return schema_; }
    bool has_table(const std::string& name);

    // Many queries under one lock, which is faster, unless a running session needs to commit between them.
    void reading(const std::function<void()>& body);

    std::vector<Session> sessions();
    Session session(std::int64_t id);
    std::string design(const std::string& id);

    std::string add_design(const std::string& toml);
    // Gives it its id, UUID and times.
    void add_session(Session& session);
    void set_status(std::int64_t session, std::string_view status);
    // Stores the participant, exclusion and notes.
    void amend(const Session& session);

    // Adds what the schema lacks. Call it in a transaction.
    void extend_schema();

private:
    void check_format(Access access);

    Database database_;
    Schema schema_;
};

Path data_file(const Path& study_folder);
// Whether the file holds a database yet: a crash while it was being made leaves it empty.
bool has_data(const Path& file);

}  // namespace stakes
