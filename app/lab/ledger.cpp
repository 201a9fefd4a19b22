#include "app/lab/ledger.hpp"

#include <algorithm>

#include "app/lab/catalogue.hpp"
#include "engine/core/file_system.hpp"
#include "engine/store/schema.hpp"

namespace stakes {
namespace {

// Lists have an item on each line. People stand in it only as digests of their sessions.
struct LedgerRow {
    std::optional<std::int64_t> id;
    std::string study;
    std::string made_at;
    Product product = Product::other;
    std::string place;
    std::string kind;
    std::string include;
    std::string task;
    std::string overrides;
    std::string models;
    std::string portraits;
    bool with_private = false;
    std::string sessions;
    std::string state;
    int seed = 1;

    void describe(RecordVisitor& visitor) {
        visitor.column({"id", "Counts the outputs"}, id);
        visitor.column({"study", "Where its folder was then"}, study);
        visitor.column({"made_at", "When", "UTC"}, made_at);
        visitor.column({"product", "What was written"}, product);
        visitor.column({"place", "--out"}, place);
        visitor.column({"kind", "Of the sessions"}, kind);
        visitor.column({"include", "--include"}, include);
        visitor.column({"task", "--task"}, task);
        visitor.column({"overrides", "--set"}, overrides);
        visitor.column({"models", "--model"}, models);
        visitor.column({"portraits", "The sessions of --participant"}, portraits);
        visitor.column({"with_private", "--private"}, with_private);
        visitor.column({"sessions", "All that there were of the kind"}, sessions);
        visitor.column({"state", "A hash of what it may show of them"}, state);
        visitor.column({"seed", "--seed"}, seed);
    }
};

// A ledger that release 0.4 began has none until its next entry.
bool has_seeds(Database& ledger) { return index_of(ledger.column_names("outputs"), "seed") >= 0; }

std::string state_of(std::span<const Session* const> sessions, bool with_private) {
    std::string shown;
    for (const Session* each : sessions) {
        shown += fmt::format("{}\n{}\n{}\n", each->uuid, each->participant, each->excluded.empty()) + each->group;
        if (with_private) shown += each->excluded + '\n' + each->notes;
    }
    return fingerprint(shown);
}

Written written_of(const LedgerRow& row, const Path& study, const std::map<std::string, const Session*>& by_digest,
                   const std::set<std::string>& withdrawn) {
    const Names digests = split(row.sessions, '\n');
    Written written{row.id.value_or(0),
                    {row.product,
                     row.place == "." ? study : study / row.place,
                     {.kind = row.kind,
                      .include = split(row.include, '\n'),
                      .task = row.task,
                      .overrides = split(row.overrides, '\n'),
                      .among = {digests.begin(), digests.end()}},
                     split(row.models, '\n'),
                     {},
                     row.with_private,
                     row.seed},
                    row.made_at};
    for (std::string& model : written.recipe.models) {
        if (is_model_file(model)) model = (study / model).string();
    }
    for (const std::string& digest : split(row.portraits, '\n')) {
        const auto found = by_digest.find(digest);
        if (found != by_digest.end() && !reason_to_leave_out(*found->second, written.recipe.selecting.include))
            add_missing(written.recipe.participants, {found->second->participant});
    }
    if (!row.portraits.empty() && written.recipe.participants.empty()) written.recipe.product = Product::other;
    std::vector<const Session*> present;
    std::size_t erased = 0;
    for (const std::string& digest : digests) {
        const auto found = by_digest.find(digest);
        if (found != by_digest.end()) present.push_back(found->second);
        if (found == by_digest.end() && withdrawn.contains(digest)) ++erased;
    }
    if (state_of(present, row.with_private) != row.state) written.standing = Written::Standing::amended;
    if (erased > 0) written.standing = Written::Standing::withdrawn;
    std::error_code absent;
    const bool copied = row.study != study.string() && std::filesystem::exists(Ledger::file_in(row.study), absent);
    written.foreign = present.size() + erased < digests.size() || (copied && Path(row.place).is_absolute());
    return written;
}

// Only BIDS has folders within its place, which may otherwise be a whole home folder.
std::set<Path> files_at(const Recipe& recipe) {
    namespace fs = std::filesystem;
    std::error_code away;
    if (fs::is_regular_file(recipe.place, away)) return {recipe.place};
    std::set<Path> found;
    for (fs::recursive_directory_iterator entry(recipe.place, fs::directory_options::skip_permission_denied, away);
         entry != fs::recursive_directory_iterator(); entry.increment(away)) {
        found.insert(entry->path());
        if (recipe.product != Product::bids) entry.disable_recursion_pending();
    }
    return found;
}

}  // namespace

bool is_within(const Path& file, const Path& folder) { return std::ranges::mismatch(folder, file).in1 == folder.end(); }

bool Written::holds_any(std::span<const Session> sessions) const {
    return std::ranges::any_of(sessions,
                               [&](const Session& each) { return recipe.selecting.among.contains(each.digest()); });
}

Ledger::Ledger(const Path& study) : study_(std::filesystem::canonical(study)) {}

Database& Ledger::database() {
    if (database_) return *database_;
    Names columns;
    for (const ColumnSpec& column : columns_of<LedgerRow>()) columns.push_back(column_definition(column));
    Database opened(file_in(study_), true);
    if (opened.column_names("files").empty()) {
        opened.transaction([&] {
            opened.script(
                fmt::format("CREATE TABLE IF NOT EXISTS outputs ({}, PRIMARY KEY (id AUTOINCREMENT)); CREATE TABLE IF "
                            "NOT EXISTS files "
                            "(key TEXT, output INTEGER, digest TEXT, PRIMARY KEY (output, key)) WITHOUT ROWID; CREATE "
                            "INDEX IF NOT EXISTS files_by_key ON files (key)",
                            join(columns)));
        });
    }
    return database_.emplace(std::move(opened));
}

std::string Ledger::stored_name(const Path& file) const {
    return (is_within(file, study_) ? file.lexically_relative(study_) : file).string();
}

std::string Ledger::key_of(const Path& file) const { return fingerprint(stored_name(file)); }

bool Ledger::contains(const FileDigest& found) {
    return std::filesystem::exists(file_in(study_)) &&
           !database()
                .first("SELECT 1 FROM files WHERE key = ? AND digest = ?", {key_of(found.file), found.digest})
                .empty();
}

void Ledger::find_files(Written& written) {
    std::map<std::string, std::string> digests;
    database().each_row("SELECT key, digest FROM files WHERE output = ?", {written.id},
                        [&](std::span<const Value> row) { digests[row[0].text()] = row[1].text(); });
    for (const Path& file : files_at(written.recipe)) {
        if (auto found = digests.extract(key_of(file))) written.files.push_back({file, found.mapped()});
    }
    for (const auto& [key, digest] : digests) written.gone.insert(key);
}

std::vector<Written> Ledger::outputs(std::span<const Session> sessions, const std::set<std::string>& withdrawn,
                                     Names& remarks) {
    if (!std::filesystem::exists(file_in(study_))) return {};
    std::map<std::string, const Session*> by_digest;
    for (const Session& session : sessions) by_digest[session.digest()] = &session;
    std::vector<Written> all;
    try {
        const std::string columns = sql_names(names_of(columns_of<LedgerRow>()));
        database().each_row(fmt::format("SELECT {} FROM outputs{} ORDER BY id", columns,
                                        has_seeds(database()) ? "" : ", (SELECT 1 AS seed)"),
                            {}, [&](std::span<const Value> row) {
                                all.push_back(written_of(from_cells<LedgerRow>(row), study_, by_digest, withdrawn));
                            });
        for (Written& written : all) find_files(written);
    } catch (const std::runtime_error& error) {
        add_missing(
            remarks,
            {fmt::format("The study's list of its reports and exports cannot be read, so see to those yourself: {}",
                         error.what())});
        return {};
    }
    return all;
}

std::int64_t Ledger::add(const Recipe& recipe, const Selection& selection, std::span<const FileDigest> files,
                         Permissions if_new) {
    create_file(file_in(study_), if_new);
    std::vector<const Session*> sessions;
    Names digests;
    Names portraits;
    for (const Session& session : selection.sessions) {
        sessions.push_back(&session);
        digests.push_back(session.digest());
        if (index_of(recipe.participants, session.participant) >= 0) portraits.push_back(digests.back());
    }
    Names models = recipe.models;
    for (std::string& model : models) {
        if (is_model_file(model))
            model = stored_name(std::filesystem::weakly_canonical(std::filesystem::absolute(model)));
    }
    const SelectionOptions& selecting = recipe.selecting;
    Row row;
    append_cells(row, LedgerRow{.study = study_.string(),
                                .made_at = database().first("SELECT strftime('%Y-%m-%dT%H:%M:%SZ')").text(),
                                .product = recipe.product,
                                .place = stored_name(recipe.place),
                                .kind = selection.kind,
                                .include = join(selecting.include, "\n"),
                                .task = selecting.task,
                                .overrides = join(selecting.overrides, "\n"),
                                .models = join(models, "\n"),
                                .portraits = join(portraits, "\n"),
                                .with_private = recipe.with_private,
                                .sessions = join(digests, "\n"),
                                .state = state_of(sessions, recipe.with_private),
                                .seed = recipe.seed});
    std::int64_t output = 0;
    database().transaction([&] {
        if (!has_seeds(database())) database().script("ALTER TABLE outputs ADD COLUMN seed INTEGER DEFAULT 1");
        output = database()
                     .first("INSERT INTO " + insertion("outputs", columns_of<LedgerRow>()) + " RETURNING id", row)
                     .whole();
        for (const FileDigest& each : files)
            database().execute("REPLACE INTO files VALUES (?, ?, ?)", {key_of(each.file), output, each.digest});
    });
    return output;
}

void Ledger::drop_empty_outputs() {
    database().execute("DELETE FROM outputs WHERE id NOT IN (SELECT output FROM files)");
}

void Ledger::supersede_by(std::int64_t output) {
    database().transaction([&] {
        database().execute("DELETE FROM files WHERE output < ?1 AND key IN (SELECT key FROM files WHERE output = ?1)",
                           {output});
        drop_empty_outputs();
    });
}

void Ledger::forget(std::int64_t output, const std::set<std::string>& keys) {
    database().transaction([&] {
        for (const std::string& key : keys)
            database().execute("DELETE FROM files WHERE key = ? AND output = ?", {key, output});
        drop_empty_outputs();
    });
}

}  // namespace stakes
