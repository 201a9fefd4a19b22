#include "engine/store/history.hpp"

#include <algorithm>
#include <set>

#include "engine/core/hash.hpp"

namespace stakes {

void Amendment::describe(RecordVisitor& visitor) {
    visitor.column({"detail", "The column of sessions that it set"}, detail);
    visitor.column({"number", "One more than that of any amendment that it replaced"}, number);
    visitor.column({"id", "Its identity in every copy"}, id);
    visitor.column({"value", "Empty where an exclusion or a note was taken back"}, value);
    visitor.column({"made_at", "Empty for a value that no command of this release set", "UTC"}, made_at);
    visitor.column({"replaces", "Their ids, with spaces between"}, replaces);
}

History::History(const Session& session, std::vector<Amendment> stored) : amendments_(std::move(stored)) {
    for (const Detail detail : all_details) infer(detail, session.*member_of(detail));
}

std::vector<const Amendment*> History::unreplaced(Detail detail) const {
    std::set<std::string> replaced;
    for (const Amendment& each : amendments_) {
        for (std::string& id : split(each.replaces, ' ')) replaced.insert(std::move(id));
    }
    std::vector<const Amendment*> found;
    for (const Amendment& each : amendments_) {
        if (each.detail == detail && !replaced.contains(each.id)) found.push_back(&each);
    }
    std::ranges::sort(found, {}, &Amendment::id);
    return found;
}

Names History::latest(Detail detail) const {
    Names values;
    for (const Amendment* each : unreplaced(detail)) add_missing(values, {each->value});
    return values.empty() ? Names{""} : values;
}

bool History::is_latest(const Amendment& amendment) const {
    return std::ranges::count(unreplaced(amendment.detail), amendment.id, &Amendment::id) > 0;
}

Amendment History::next(Detail detail, const std::string& value) const {
    Amendment next{.detail = detail, .value = value};
    Names replaced;
    for (const Amendment* each : unreplaced(detail)) {
        replaced.push_back(each->id);
        next.number = std::max(next.number, each->number + 1);
    }
    next.replaces = join(replaced, " ");
    return next;
}

void History::amend(Detail detail, const std::string& value, const std::string& now) {
    if (latest(detail) == Names{value}) return;
    Amendment made = next(detail, value);
    made.id = random_uuid();
    made.made_at = now;
    amendments_.push_back(std::move(made));
}

void History::infer(Detail detail, const std::string& value) {
    if (index_of(latest(detail), value) >= 0) return;
    Amendment inferred = next(detail, value);
    inferred.id = fingerprint(fmt::format("{}\n{}\n{}", name_of(detail), inferred.replaces, value));
    amendments_.push_back(std::move(inferred));
}

void History::take(const History& other, Detail detail) {
    for (const Amendment& each : other.amendments_) {
        if (each.detail == detail && std::ranges::count(amendments_, each.id, &Amendment::id) == 0)
            amendments_.push_back(each);
    }
}

void History::save(Database& database, const Session& session) const {
    for (const Amendment& each : amendments_) save_row(database, session.id, each);
    database.execute(
        "UPDATE sessions SET participant = ?, excluded = ?, notes = ?, bids_label = ?, \"group\" = ? WHERE id = ?",
        {session.participant, session.excluded, session.notes, session.bids_label, session.group, session.id});
}

History load_history(Database& database, const Session& session) {
    return {session, load_rows<Amendment>(database, session.id)};
}

void amend_detail(Database& database, const Session& session, Detail detail, const std::string& value,
                  const std::string& now) {
    History history = load_history(database, session);
    history.amend(detail, value, now);
    Session amended = session;
    amended.*member_of(detail) = value;
    history.save(database, amended);
}

}  // namespace stakes
