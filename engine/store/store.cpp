#include "engine/store/store.hpp"

#include <glib.h>

#include <array>

#include "engine/core/error.hpp"
#include "engine/core/hash.hpp"

namespace stakes {
namespace {

constexpr int format_version = 1;
constexpr int application_id = 0x53544B53;  // "STKS"

std::vector<Session> to_sessions(const Table& table) {
    std::vector<Session> sessions;
    for (std::size_t index = 0; index < table.rows(); ++index) {
        const Row row = table.row(index);
        sessions.push_back({row[0].whole(), row[1].text(), row[2].text(), row[3].integer(), row[4].text(),
                            row[5].text(), row[6].text(), row[7].text(), row[8].text(),
                            static_cast<std::uint64_t>(row[9].whole()), row[10].integer(), row[11].text(),
                            row[12].text(), row[13].integer(), row[14].number(), row[15].text(), row[16].text()});
    }
    return sessions;
}

std::string tables_for(const TaskType& type) {
    constexpr std::array sql_types{"INTEGER", "REAL", "TEXT"};
    std::string declared;
    std::string listed;
    for (const ColumnSpec& column : type.columns) {
        declared += fmt::format("\n    \"{}\" {},", column.name, sql_types.at(static_cast<int>(column.type)));
        listed += fmt::format(", a.\"{}\"", column.name);
    }
    std::string sql = fmt::format(
        "CREATE TABLE {0}_attempts (\n    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,\n    step "
        "INTEGER NOT NULL,\n"
        "    task TEXT NOT NULL,\n    phase TEXT NOT NULL,\n    trial INTEGER NOT NULL,\n    outcome TEXT NOT "
        "NULL,{1}\n"
        "    PRIMARY KEY (session, step)\n) WITHOUT ROWID;\n",
        type.name, declared);
    if (type.make == nullptr) return sql;
    return sql + fmt::format(
                     "CREATE VIEW {0}_trials AS\nSELECT a.session, s.participant, s.condition, a.task, a.trial{1}\n"
                     "FROM {0}_attempts a JOIN sessions s ON s.id = a.session\nWHERE a.phase = 'main' AND a.outcome = "
                     "'finished';",
                     type.name, listed);
}

}  // namespace

std::string Session::label() const {
    return visit > 1 ? fmt::format("{} (visit {})", participant, visit) : participant;
}

Path data_file(const Path& study_folder) { return study_folder / "data.sqlite"; }

bool has_data(const Path& file) {
    if (!std::filesystem::exists(file)) return false;
    return Database(file, false).first("PRAGMA page_count").whole() > 0;
}

Store::Store(const Path& file, Schema schema, Access access)
    : database_(file, access == Access::write), schema_(std::move(schema)) {
    const bool fresh = database_.first("PRAGMA page_count").whole() == 0;
    if (!fresh || access != Access::write) check_format(access);
    if (access != Access::write) return;
    database_.transaction([&] {
        if (!has_table("sessions")) {
            database_.script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}", application_id,
                                         format_version, asset("schema.sql")));
        }
        extend_schema();
    });
}

void Store::check_format(Access access) {
    const std::string name = database_.file().string();
    if (database_.first("PRAGMA application_id").whole() != application_id)
        refuse("{} is not a Stakes database. It was left untouched.", name);
    if (const auto version = database_.first("PRAGMA user_version").whole(); version != format_version) {
        refuse(
            "{} has format version {}, and this program reads version {}. It was left untouched; install a newer "
            "Stakes.",
            name, version, format_version);
    }
    if (access == Access::glance) return;
    if (const std::string fault = database_.first("PRAGMA quick_check(1)").text(); fault != "ok") {
        refuse("{} is damaged, and was left untouched. Restore it from a copy. SQLite says: {}", name, fault);
    }
}

bool Store::has_table(const std::string& name) {
    return !database_.first("SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ?", {name}).empty();
}

// A new experiment or model only adds tables and columns, which needs no new format version.
void Store::extend_schema() {
    for (const TaskType& type : schema_.types) {
        if (!has_table(type.name + "_attempts")) database_.script(tables_for(type));
    }
    const Names present = database_.query("SELECT name FROM pragma_table_info('fits')").columns[0].levels();
    for (const std::string& parameter : schema_.parameters) {
        if (index_of(present, parameter) >= 0) continue;
        for (const char* end : {"", "_lower", "_upper"})
            database_.script(fmt::format("ALTER TABLE fits ADD COLUMN \"{}{}\" REAL", parameter, end));
    }
}

void Store::reading(const std::function<void()>& body) {
    const bool live = !database_.first("SELECT 1 FROM sessions WHERE status = ? LIMIT 1", {status::running}).empty();
    live ? body() : database_.reading(body);
}

std::vector<Session> Store::sessions() {
    return to_sessions(database_.query(fmt::format("SELECT id, {} FROM sessions ORDER BY id", session_columns)));
}

Session Store::session(std::int64_t id) {
    const auto found =
        to_sessions(database_.query(fmt::format("SELECT id, {} FROM sessions WHERE id = ?", session_columns), {id}));
    if (found.empty()) refuse("there is no session {}. `stakes sessions` lists them.", id);
    return found[0];
}

std::string Store::design(const std::string& id) {
    return database_.first("SELECT toml FROM designs WHERE id = ?", {id}).text();
}

std::string Store::add_design(const std::string& toml) {
    std::string id = fingerprint(toml);
    database_.execute("INSERT OR IGNORE INTO designs VALUES (?, ?)", {id, toml});
    return id;
}

void Store::add_session(Session& session) {
    session.uuid = std::unique_ptr<char, decltype(&g_free)>(g_uuid_string_random(), g_free).get();
    session.started_at = session.saved_at = database_.first(fmt::format("SELECT {}", sql_now)).text();
    const Row row{session.uuid,   session.participant, session.visit,      session.condition,
                  session.kind,   session.status,      session.booth,      session.design,
                  session.seed,   session.place,       session.started_at, session.saved_at,
                  session.trials, session.pay,         session.excluded,   session.notes};
    session.id = database_
                     .first(fmt::format("INSERT INTO sessions ({}) VALUES ({}) RETURNING id", session_columns,
                                        placeholders(row.size())),
                            row)
                     .whole();
}

void Store::set_status(std::int64_t session, std::string_view status) {
    database_.execute("UPDATE sessions SET status = ? WHERE id = ?", {status, session});
}

void Store::amend(const Session& session) {
    database_.execute("UPDATE sessions SET participant = ?, excluded = ?, notes = ? WHERE id = ?",
                      {session.participant, session.excluded, session.notes, session.id});
    database_.execute("UPDATE fits SET participant = ? WHERE session = ?", {session.participant, session.id});
}

}  // namespace stakes
