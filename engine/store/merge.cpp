#include "engine/store/merge.hpp"

#include <algorithm>
#include <set>

#include "engine/core/error.hpp"
#include "engine/store/merged_details.hpp"
#include "engine/store/withdrawal.hpp"

namespace stakes {
namespace {

// SQL that finds a row of session ?1 in the copy `part` that session ?2 in the copy `whole` lacks. A step that was
// under way when a copy was taken may since have grown.
std::string surplus_query(const TableSpec& table, std::string_view part, std::string_view whole) {
    if (table.growth == TableSpec::Growth::journals_lengthen) {
        return fmt::format(
            "SELECT 1 FROM {0}.{2} p LEFT JOIN {1}.{2} w ON w.session = ?2 AND w.step = p.step WHERE p.session = ?1 "
            "AND (w.step IS NULL OR substr(w.journal, 1, length(p.journal)) != p.journal) LIMIT 1",
            part, whole, table.name);
    }
    Columns compared = without(table.columns, {"session"});
    std::erase_if(compared, [](const ColumnSpec& column) { return column.late; });
    const bool may_finish = table.growth == TableSpec::Growth::interrupted_rows_finish;
    return fmt::format(
        "SELECT {0} FROM {1}.{3} WHERE session = ?1 {4} EXCEPT SELECT {0} FROM {2}.{3} WHERE session = ?2 LIMIT 1",
        sql_names(names_of(compared)), part, whole, table.name, may_finish ? "AND outcome != 'interrupted'" : "");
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

std::string_view noun_for(Detail detail) {
    constexpr std::array nouns{"ID", "exclusion", "note", "BIDS label", "group"};
    return nouns.at(static_cast<std::size_t>(detail));
}

std::string in_words(Detail detail, const std::string& value) {
    return value.empty() ? fmt::format("no {}", noun_for(detail))
                         : fmt::format("the {} \"{}\"", noun_for(detail), value);
}

class Merger {
public:
    Merger(Store& into, Store& from) : into_(&into), from_(&from), incoming_(from.sessions()) {
        for (const TableSpec& table : into.schema().tables()) {
            if (table.belongs_to_sessions() && table.growth != TableSpec::Growth::in_any_copy)
                tables_.emplace_back(table);
        }
    }

    Merged run() {
        into_->write_beside(*from_, [&] {
            into_->database().execute("INSERT OR IGNORE INTO withdrawn (digest) SELECT digest FROM other.withdrawn");
            into_->database().execute(
                "INSERT OR IGNORE INTO design_files (digest, bytes) SELECT digest, bytes FROM other.design_files");
            present_ = into_->sessions();
            std::vector<Pairing> pairings = pair_sessions();
            merge_details(pairings);
            for (Pairing& pairing : pairings) pairing.ours == nullptr ? add(pairing) : update(pairing);
        });
        return result_;
    }

private:
    void conflict(const Session& session, std::string_view what) {
        result_.conflicts.push_back(fmt::format("{} ({} session from booth {}, {}) {}", session.participant,
                                                session.kind, session.booth, session.uuid, what));
    }

    std::vector<Pairing> pair_sessions() {
        const std::set<std::string> digests = withdrawn_digests(*into_);
        const std::set<std::string> withdrawn_ours = withdrawn_among(present_, digests);
        const std::set<std::string> withdrawn_theirs = withdrawn_among(incoming_, digests);
        std::vector<Pairing> pairings;
        std::map<std::string_view, std::size_t> by_uuid;
        for (const Session& ours : present_) {
            if (withdrawn_ours.contains(ours.uuid))
                conflict(ours, "was withdrawn in another copy. Withdraw them here too.");
            by_uuid[ours.uuid] = pairings.size();
            pairings.push_back({.ours = &ours, .our_history = load_history(into_->database(), ours)});
        }
        for (const Session& theirs : incoming_) {
            if (withdrawn_theirs.contains(theirs.uuid) && !by_uuid.contains(theirs.uuid)) {
                ++result_.withdrawn;
                continue;
            }
            const auto [place, fresh] = by_uuid.emplace(theirs.uuid, pairings.size());
            Pairing& pairing = fresh ? pairings.emplace_back() : pairings[place->second];
            pairing.theirs = &theirs;
            pairing.their_history = load_history(from_->database(), theirs);
        }
        return pairings;
    }

    void name_disagreements(const Pairing& pairing) {
        const Session& session = pairing.merged;
        for (const Detail detail : all_details) {
            const std::string& kept = session.*member_of(detail);
            for (const std::string& value : pairing.history.latest(detail)) {
                if (value == kept) continue;
                conflict(session,
                         fmt::format("has {} in another copy, and keeps {} here. Settle it by giving either to "
                                     "`stakes sessions STUDY --session {}`.",
                                     in_words(detail, value), in_words(detail, kept), session.id));
            }
        }
    }

    // Nothing runs in this copy while it is merged into.
    static std::string status_here(const Session& theirs) {
        return theirs.status == status::running ? std::string(status::stopped) : theirs.status;
    }

    void add(Pairing& pairing) {
        const Session& theirs = *pairing.theirs;
        if (pairing.kept_out) {
            return conflict(
                theirs,
                fmt::format(
                    "was not brought in: another session here has that ID. In the other copy, give it a new one with "
                    "`stakes sessions STUDY --session {} --rename ID`.",
                    theirs.id));
        }
        Database& database = into_->database();
        database.execute("INSERT OR IGNORE INTO designs (id, toml) SELECT id, toml FROM other.designs WHERE id = ?",
                         {theirs.design});
        Session& added = pairing.merged;
        added.status = status_here(theirs);
        into_->add_session(added);
        copy_rows(theirs.id, added.id);
        if (pairing.history.amendments().size() > 1) pairing.history.save(database, added);  // more than its first ID
        name_disagreements(pairing);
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

    // Returns whether the session went on in the other copy, and only there.
    bool extend(const Session& ours, const Session& theirs) {
        if (!has_more(&TableMerge::only_theirs, theirs, ours)) return false;
        if (has_more(&TableMerge::only_ours, ours, theirs)) {
            conflict(ours, "has different trials in the two copies. This copy's were kept.");
            return false;
        }
        copy_rows(theirs.id, ours.id);
        into_->database().execute("UPDATE sessions SET status = ?, trials = ?, pay = ?, saved_at = ? WHERE id = ?",
                                  {status_here(theirs), theirs.trials, theirs.pay, theirs.saved_at, ours.id});
        return true;
    }

    void update(const Pairing& pairing) {
        const Session& ours = *pairing.ours;
        const std::size_t conflicts = result_.conflicts.size();
        const bool extended = pairing.theirs != nullptr && extend(ours, *pairing.theirs);
        const bool amended = pairing.history.amendments().size() > pairing.our_history.amendments().size();
        if (amended) pairing.history.save(into_->database(), pairing.merged);
        for (const Detail detail : {Detail::participant, Detail::excluded, Detail::notes, Detail::group}) {
            const std::string& value = pairing.merged.*member_of(detail);
            if (value != ours.*member_of(detail))
                result_.adopted.push_back(
                    fmt::format("{} now has {}, as in the other copy.", ours.label(), in_words(detail, value)));
        }
        if (!pairing.blocked_id.empty())
            conflict(ours,
                     fmt::format("has the ID \"{}\" in the other copy, which another session has here. Give one of "
                                 "them a new one with `stakes sessions STUDY --session N --rename ID`.",
                                 pairing.blocked_id));
        name_disagreements(pairing);
        if (extended || pairing.merged != ours) {
            ++result_.extended;
        } else if (pairing.theirs != nullptr && result_.conflicts.size() == conflicts) {
            ++result_.unchanged;
        }
    }

    Store* into_;
    Store* from_;
    std::vector<Session> incoming_;
    std::vector<Session> present_;
    std::vector<TableMerge> tables_;
    Merged result_;
};

}  // namespace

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

Merged merge(Store& into, Store& from) { return Merger(into, from).run(); }

}  // namespace stakes
