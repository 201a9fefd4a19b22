#include "engine/store/store.hpp"

#include "engine/core/error.hpp"
#include "engine/core/hash.hpp"
#include "engine/store/migration.hpp"
#include "engine/study/writing.hpp"

namespace stakes {

Path data_file(const Path& study_folder) { return study_folder / "data.sqlite"; }

bool has_data(const Path& file) {
    if (!std::filesystem::exists(file)) return false;
    return Database(file, false).first("PRAGMA page_count").whole() > 0;
}

Store::Store(const Path& file, Schema schema, Access access)
    : access_(access),
      absent_(access == Access::write && !has_data(file) ? file : ""),
      file_(absent_.empty() ? Database(file, false) : Database::temporary(file.string())),
      schema_(std::move(schema)) {
    if (absent_.empty()) check_format(access);
    outdated_ = !is_up_to_date(file_, schema_);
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

void Store::with_file(const std::function<void()>& body) {
    if (absent_.empty()) return body();
    file_ = Database(absent_, true);
    const Path made = std::exchange(absent_, {});
    try {
        body();
    } catch (...) {
        file_ = Database::temporary(made.string());
        absent_ = made;
        if (std::error_code kept; std::filesystem::is_empty(made, kept)) std::filesystem::remove(made, kept);
        throw;
    }
}

void Store::write(const std::function<void()>& body) {
    if (!absent_.empty()) return with_file([&] { write(body); });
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
    with_file([&] { file_.with_other(other.database(), [&] { write(body); }); });
}

void Store::reading(const std::function<void()>& body) {
    const bool live = !database().first("SELECT 1 FROM sessions WHERE status = ? LIMIT 1", {status::running}).empty();
    live ? body() : database().reading(body);
}

// The console lists them after each commit of a running session, which copying a large old file would hold up.
Database& Store::list_of_sessions() {
    const bool watching = outdated_ && access_ == Access::glance &&
                          !file_.first("SELECT 1 FROM sessions WHERE status = ? LIMIT 1", {status::running}).empty();
    return watching ? file_ : database();
}

std::vector<Session> Store::sessions() { return load_sessions(list_of_sessions()); }

Session Store::session(std::int64_t id) {
    const std::vector<Session> found = load_sessions(list_of_sessions(), "id = ?", {id});
    if (found.empty()) refuse("there is no session {}. `stakes sessions` lists them.", id);
    return found[0];
}

std::string Store::design(const std::string& id) {
    return database().first("SELECT toml FROM designs WHERE id = ?", {id}).text();
}

std::string Store::now() { return database().first("SELECT strftime('%Y-%m-%dT%H:%M:%fZ')").text(); }

void Store::read_files(Study& study) {
    for (StudyFile& file : study.files) {
        file.bytes = std::make_shared<std::string>(
            database().first("SELECT bytes FROM design_files WHERE digest = ?", {file.digest}).text());
        if (fingerprint(*file.bytes) != file.digest)
            fail("the stored copy of {} is missing, or has been altered", file.name);
    }
}

std::string Store::add_design(const Study& study) {
    for (const StudyFile& file : study.files)
        database().execute("INSERT OR IGNORE INTO design_files (digest, bytes) VALUES (?, CAST(? AS BLOB))",
                           {file.digest, *file.bytes});
    const std::string toml = to_toml(study, Comments::without);
    std::string id = fingerprint(toml);
    database().execute("INSERT OR IGNORE INTO designs (id, toml) VALUES (?, ?)", {id, toml});
    return id;
}

void Store::add_session(Session& session) {
    if (session.uuid.empty()) {
        session.uuid = random_uuid();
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

}  // namespace stakes
