#include "engine/store/merge.hpp"

#include <algorithm>
#include <set>

#include "engine/core/error.hpp"
#include "engine/store/withdrawal.hpp"

namespace stakes {
namespace {

using Identity = std::tuple<std::string, std::string, int>;

Identity identity_of(const Session& session) { return {session.kind, fold(session.participant), session.visit}; }

// A newer program may have added a task or a column, and a merge must drop nothing.
void refuse_unknown_data(Store& from) {
    Database& database = from.database();
    const std::vector<TableSpec> known = from.schema().tables();
    for (const std::string& table : database.texts("SELECT name FROM sqlite_schema WHERE type = 'table'")) {
        const Names columns = database.column_names(table);
        const auto spec = std::ranges::find(known, table, &TableSpec::name);
        if (spec == known.end() && index_of(columns, "session") < 0) continue;
        const Names declared = spec == known.end() ? Names() : names_of(spec->columns);
        for (const std::string& column : columns) {
            const std::string any_value =
                fmt::format("SELECT 1 FROM {} WHERE {} IS NOT NULL LIMIT 1", sql_name(table), sql_name(column));
            if (index_of(declared, column) >= 0 || database.first(any_value).empty()) continue;
            refuse(
                "{} holds {}, which this program does not know. Nothing was merged. Install a newer Stakes, or "
                "if that is your own, move it to another file.",
                from.name(),
                spec == known.end() ? "the table " + table : fmt::format("the column {} of {}", column, table));
        }
    }
}

// SQL that finds a row of session ?1 in the copy `part` that session ?2 in the copy `whole` lacks. A step that was
// under way when a copy was taken may since have grown.
std::string surplus_query(const TableSpec& table, std::string_view part, std::string_view whole) {
    if (table.growth == TableSpec::Growth::journals_lengthen) {
        return fmt::format(
            "SELECT 1 FROM {0}.{2} p LEFT JOIN {1}.{2} w ON w.session = ?2 AND w.step = p.step WHERE p.session = ?1 "
            "AND (w.step IS NULL OR substr(w.journal, 1, length(p.journal)) != p.journal) LIMIT 1",
            part, whole, table.name);
    }
    const bool may_finish = table.growth == TableSpec::Growth::interrupted_rows_finish;
    return fmt::format(
        "SELECT {0} FROM {1}.{3} WHERE session = ?1 {4} EXCEPT SELECT {0} FROM {2}.{3} WHERE session = ?2 LIMIT 1",
        sql_names(names_of(without(table.columns, {"session"}))), part, whole, table.name,
        may_finish ? "AND outcome != 'interrupted'" : "");
}

// One table's statements, which are the same for every session.
struct TableMerge {
    explicit TableMerge(const TableSpec& table)
        : erase(fmt::format("DELETE FROM main.{} WHERE session = ?", table.name)),
          copy(fmt::format("INSERT INTO main.{0} (session, {1}) SELECT ?, {1} FROM other.{0} WHERE session = ?",
                           table.name, sql_names(names_of(without(table.columns, {"session"}))))),
          only_ours(surplus_query(table, "main", "other")),
          only_theirs(surplus_query(table, "other", "main")),
          derived(table.growth == TableSpec::Growth::derived) {}

    std::string erase;
    std::string copy;
    std::string only_ours;
    std::string only_theirs;
    bool derived;
};

class Merger {
public:
    Merger(Store& into, Store& from) : into_(&into), from_(&from) {
        for (const TableSpec& table : into.schema().tables()) {
            if (table.belongs_to_sessions()) tables_.emplace_back(table);
        }
    }

    Merged run() {
        const std::vector<Session> incoming = from_->sessions();
        const std::vector<Session> present = into_->sessions();
        const std::set<std::string> withdrawn_here = withdrawn_from(*into_, incoming);
        const std::set<std::string> withdrawn_there = withdrawn_from(*from_, present);
        into_->write_beside(*from_, [&] {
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
            into_->database().execute("INSERT OR IGNORE INTO withdrawn (digest) SELECT digest FROM other.withdrawn");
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
        into_->database().execute(
            "INSERT OR IGNORE INTO designs (id, toml) SELECT id, toml FROM other.designs WHERE id = ?",
            {theirs.design});
        Session added = theirs;
        into_->add_session(added);
        copy_rows(theirs.id, added.id);
        ++result_.added;
    }

    void copy_rows(std::int64_t from, std::int64_t to) {
        for (const TableMerge& table : tables_) {
            into_->database().execute(table.erase, {to});
            into_->database().execute(table.copy, {to, from});
        }
    }

    // Whether a session holds anything that its other copy lacks.
    bool has_more(std::string TableMerge::*surplus, const Session& session, const Session& other_copy) {
        return std::ranges::any_of(tables_, [&](const TableMerge& table) {
            return !table.derived && into_->database().query(table.*surplus, {session.id, other_copy.id}).rows() > 0;
        });
    }

    void reconcile(const Session& stored, const Session& theirs) {
        Session ours = stored;
        bool changed = false;
        if (has_more(&TableMerge::only_theirs, theirs, ours)) {
            if (has_more(&TableMerge::only_ours, ours, theirs))
                return conflict(ours, "has different trials in the two copies. This copy's were kept.");
            copy_rows(theirs.id, ours.id);
            into_->database().execute("UPDATE sessions SET status = ?, trials = ?, pay = ?, saved_at = ? WHERE id = ?",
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
    std::vector<TableMerge> tables_;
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
    refuse_unknown_data(from);
    return Merger(into, from).run();
}

}  // namespace stakes
