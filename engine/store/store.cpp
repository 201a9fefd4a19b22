#include "engine/store/store.hpp"

#include <glib.h>

#include "engine/core/error.hpp"
#include "engine/core/hash.hpp"
#include "engine/store/migration.hpp"

namespace stakes {

Path data_file(const Path& study_folder) { return study_folder / "data.sqlite"; }

bool has_data(const Path& file) {
    if (!std::filesystem::exists(file)) return false;
    return Database(file, false).first("PRAGMA page_count").whole() > 0;
}

Store::Store(const Path& file, Schema schema, Access access)
    : file_(file, access == Access::write), schema_(std::move(schema)) {
    const bool fresh = file_.first("PRAGMA page_count").whole() == 0;
    if (!fresh || access != Access::write) check_format(access);
    outdated_ = !is_up_to_date(file_, schema_);
    if (fresh) write([] {});
}

Database& Store::database() {
    if (!outdated_) return file_;
    if (!copy_) {
        Database copy = file_.temporary_copy();
        copy.transaction([&] { migrate(copy, schema_); });
        copy.script("PRAGMA query_only = ON");  // a write to it would be lost
        copy_ = std::move(copy);
    }
    return *copy_;
}

void Store::check_format(Access access) {
    const auto version = file_.first("PRAGMA user_version").whole();
    if (file_.first("PRAGMA application_id").whole() != application_id || version < 1)
        refuse("{} is not a Stakes database. It was left untouched.", name());
    if (version > format_version) {
        refuse(
            "{} has format version {}, and this program reads up to version {}. It was left untouched; install a newer "
            "Stakes.",
            name(), version, format_version);
    }
    if (access == Access::glance) return;
    if (const std::string fault = file_.first("PRAGMA quick_check(1)").text(); fault != "ok") {
        refuse("{} is damaged, and was left untouched. Restore it from a copy. SQLite says: {}", name(), fault);
    }
}

void Store::write(const std::function<void()>& body) {
    const bool migrating = std::exchange(outdated_, false);
    try {
        file_.transaction([&] {
            if (migrating) {
                // Another release may have written to the file since it was opened.
                if (file_.first("PRAGMA user_version").whole() > format_version) check_format(Access::glance);
                migrate(file_, schema_);
            }
            body();
        });
    } catch (...) {
        outdated_ = migrating;
        throw;
    }
    copy_.reset();
}

void Store::require_writable() {
    file_.trial_transaction([&] { file_.script(fmt::format("PRAGMA user_version = {}", format_version)); });
}

void Store::write_beside(Store& other, const std::function<void()>& body) {
    file_.with_other(other.database(), [&] { write(body); });
}

void Store::reading(const std::function<void()>& body) {
    const bool live = !database().first("SELECT 1 FROM sessions WHERE status = ? LIMIT 1", {status::running}).empty();
    live ? body() : database().reading(body);
}

std::vector<Session> Store::sessions_where(std::string_view condition, const Row& parameters) {
    const std::string sql = fmt::format("SELECT {} FROM sessions WHERE {} ORDER BY id",
                                        sql_names(names_of(columns_of<Session>())), condition);
    // The console lists them after each commit of a running session, which copying a large old file would hold up.
    const bool as_they_are = !outdated_ || without(columns_of<Session>(), file_.column_names("sessions")).empty();
    std::vector<Session> found;
    (as_they_are ? file_ : database()).each_row(sql, parameters, [&](std::span<const Value> row) {
        found.push_back(from_cells<Session>(row));
    });
    return found;
}

std::vector<Session> Store::sessions() { return sessions_where("TRUE", {}); }

Session Store::session(std::int64_t id) {
    const std::vector<Session> found = sessions_where("id = ?", {id});
    if (found.empty()) refuse("there is no session {}. `stakes sessions` lists them.", id);
    return found[0];
}

std::string Store::design(const std::string& id) {
    return database().first("SELECT toml FROM designs WHERE id = ?", {id}).text();
}

std::string Store::now() { return database().first("SELECT strftime('%Y-%m-%dT%H:%M:%fZ')").text(); }

std::string Store::add_design(const std::string& toml) {
    std::string id = fingerprint(toml);
    database().execute("INSERT OR IGNORE INTO designs (id, toml) VALUES (?, ?)", {id, toml});
    return id;
}

void Store::add_session(Session& session) {
    if (session.uuid.empty()) {
        session.uuid = std::unique_ptr<char, decltype(&g_free)>(g_uuid_string_random(), g_free).get();
        session.started_at = session.saved_at = now();
    }
    static const std::string sql = "INSERT INTO " + insertion("sessions", columns_of<Session>()) + " RETURNING id";
    static const int id_column = index_of(names_of(columns_of<Session>()), "id");
    Row row;
    append_cells(row, session);
    row.at(id_column) = {};  // for SQLite to choose
    session.id = database().first(sql, row).whole();
}

void Store::set_status(std::int64_t session, std::string_view status) {
    database().execute("UPDATE sessions SET status = ? WHERE id = ?", {status, session});
}

void Store::amend(const Session& session) {
    database().execute("UPDATE sessions SET participant = ?, excluded = ?, notes = ? WHERE id = ?",
                       {session.participant, session.excluded, session.notes, session.id});
}

}  // namespace stakes
