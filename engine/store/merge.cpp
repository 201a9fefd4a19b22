#include "engine/store/merge.hpp"

#include <set>

#include "engine/core/error.hpp"
#include "engine/store/withdrawal.hpp"

namespace stakes {
namespace {

using Identity = std::tuple<std::string, std::string, int>;

Identity identity_of(const Session& session) { return {session.kind, fold(session.participant), session.visit}; }

Names first_column(Database& database, const std::string& sql, const Row& parameters = {}) {
    return database.query(sql, parameters).columns[0].levels();
}

class Merger {
public:
    Merger(Store& into, Store& from) : into_(&into), from_(&from), database_(&into.database()) {
        const std::string listing =
            "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = "
            "'session'";
        for (const std::string& table : first_column(from.database(), listing)) {
            if (!is_plain_name(table) || !into.has_table(table)) {
                refuse("{} holds the table {}, which this program does not know. Install a newer Stakes.",
                       from.database().file().string(), table);
            }
            const std::string sql = "SELECT name FROM pragma_table_info(?) WHERE name != 'session'";
            const Names theirs = first_column(from.database(), sql, {table});
            Names shared = first_column(*database_, sql, {table});
            std::erase_if(shared, [&](const std::string& column) { return index_of(theirs, column) < 0; });
            columns_[table] = quoted_list(shared);
        }
    }

    Merged run() {
        const std::vector<Session> incoming = from_->sessions();
        const std::vector<Session> present = into_->sessions();
        const std::set<std::string> withdrawn_here = withdrawn_from(*into_, incoming);
        const std::set<std::string> withdrawn_there = withdrawn_from(*from_, present);
        database_->transaction([&] {
            for (const Session& ours : present) {
                by_uuid_[ours.uuid] = ours;
                identities_.insert(identity_of(ours));
                if (withdrawn_there.contains(ours.uuid))
                    conflict(ours, "was withdrawn in the other copy. Withdraw them here too.");
            }
            for (const Session& theirs : incoming) {
                if (withdrawn_here.contains(theirs.uuid)) {
                    ++result_.withdrawn;
                } else if (const auto ours = by_uuid_.find(theirs.uuid); ours != by_uuid_.end()) {
                    reconcile(ours->second, theirs);
                } else {
                    add(theirs);
                }
            }
            database_->execute("INSERT OR IGNORE INTO withdrawn SELECT digest FROM other.withdrawn");
        });
        return result_;
    }

private:
    void conflict(const Session& session, std::string_view what) {
        result_.conflicts.push_back(fmt::format("{} ({} session from booth {}, {}) {}", session.participant,
                                                session.kind, session.booth, session.uuid, what));
    }

    void add(const Session& theirs) {
        // If the first visits are two people's, so are the later ones.
        const std::pair person(theirs.kind, fold(theirs.participant));
        if (strangers_.contains(person) || !identities_.insert(identity_of(theirs)).second) {
            strangers_.insert(person);
            return conflict(
                theirs,
                fmt::format(
                    "was not brought in: another session here has that ID. In the other copy, give it a new one with "
                    "`stakes sessions STUDY --session {} --rename ID`.",
                    theirs.id));
        }
        database_->execute("INSERT OR IGNORE INTO designs SELECT * FROM other.designs WHERE id = ?", {theirs.design});

        const Value id = database_->first(
            fmt::format("INSERT INTO sessions ({0}) SELECT {0} FROM other.sessions WHERE id = ? RETURNING id",
                        session_columns),
            {theirs.id});
        copy_rows(theirs.id, id.whole());
        ++result_.added;
    }

    void copy_rows(std::int64_t from, std::int64_t to) {
        for (const auto& [table, columns] : columns_) {
            database_->execute(fmt::format("DELETE FROM main.\"{}\" WHERE session = ?", table), {to});
            database_->execute(
                fmt::format(
                    "INSERT INTO main.\"{0}\" (session, {1}) SELECT ?, {1} FROM other.\"{0}\" WHERE session = ?", table,
                    columns),
                {to, from});
        }
    }

    // Whether one copy of a session holds nothing that the other lacks. A step that was under way when the copy was
    // taken may since have grown.
    bool within(std::string_view part, std::int64_t part_id, std::string_view whole, std::int64_t whole_id) {
        for (const auto& [table, columns] : columns_) {
            if (table == "fits") continue;
            const std::string sql =
                table == "steps" ? fmt::format(
                                       "SELECT 1 FROM {}.steps p LEFT JOIN {}.steps w ON w.session = ?2 AND w.step = "
                                       "p.step WHERE p.session = ?1 AND "
                                       "(w.step IS NULL OR substr(w.journal, 1, length(p.journal)) != p.journal)",
                                       part, whole)
                                 : fmt::format(
                                       "SELECT {0} FROM {1}.\"{3}\" WHERE session = ?1 {4} EXCEPT SELECT {0} FROM "
                                       "{2}.\"{3}\" WHERE session = ?2",
                                       columns, part, whole, table,
                                       table.ends_with("_attempts") ? "AND outcome != 'interrupted'" : "");
            if (database_->query(sql + " LIMIT 1", {part_id, whole_id}).rows() > 0) return false;
        }
        return true;
    }

    void reconcile(const Session& stored, const Session& theirs) {
        Session ours = stored;
        bool changed = false;
        if (!within("other", theirs.id, "main", ours.id)) {
            if (!within("main", ours.id, "other", theirs.id))
                return conflict(ours, "has different trials in the two copies. This copy's were kept.");
            copy_rows(theirs.id, ours.id);
            database_->execute("UPDATE sessions SET status = ?, trials = ?, pay = ?, saved_at = ? WHERE id = ?",
                               {theirs.status, theirs.trials, theirs.pay, theirs.saved_at, ours.id});
            changed = true;
        }
        for (const auto& [field, name] :
             {std::pair{&Session::participant, "ID"}, {&Session::excluded, "exclusion"}, {&Session::notes, "note"}}) {
            if ((theirs.*field).empty() || ours.*field == theirs.*field) continue;
            const bool undone =
                field == &Session::excluded && ours.notes.find(reinstatement(theirs.excluded)) != std::string::npos;
            if ((ours.*field).empty() && !undone) {
                ours.*field = theirs.*field;
                result_.adopted.push_back(
                    fmt::format("{} took the {} \"{}\" from the other copy.", ours.participant, name, theirs.*field));
                changed = true;
            } else {
                conflict(ours, fmt::format("has the {} \"{}\" in the other copy. This copy's was kept.", name,
                                           theirs.*field));
            }
        }
        if (changed) into_->amend(ours);
        ++(changed ? result_.extended : result_.unchanged);
    }

    Store* into_;
    Store* from_;
    Database* database_;
    std::map<std::string, std::string> columns_;  // by table, apart from `session`
    std::map<std::string, Session> by_uuid_;
    std::set<Identity> identities_;
    std::set<std::pair<std::string, std::string>> strangers_;
    Merged result_;
};

}  // namespace

std::string reinstatement(const std::string& reason) {
    return fmt::format("Included again after exclusion ({}).", reason);
}

Merged merge(Store& into, Store& from) {
    Merger merger(into, from);
    // Attached read-only, or the transaction would lock the other copy for writing too.

    into.database().execute("ATTACH ? AS other", {file_uri(from.database().file()) + "?mode=ro"});
    Merged result = merger.run();
    into.database().execute("DETACH other");
    return result;
}

}  // namespace stakes
