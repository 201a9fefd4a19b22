#include "app/lab/amending.hpp"

#include <algorithm>

#include "app/lab/enrolment.hpp"
#include "app/lab/ledger.hpp"
#include "engine/core/error.hpp"
#include "engine/store/bids_labels.hpp"
#include "engine/store/safety.hpp"
#include "engine/store/withdrawal.hpp"

namespace stakes {
namespace {

void set_detail(Store& store, std::int64_t id, Detail detail, const std::string& value) {
    amend_detail(store.database(), store.session(id), detail, value, store.now());
}

Names rename(Store& store, const Session& session, const std::string& id) {
    const std::vector<Session> all = store.sessions();
    const auto moves = [&](const Session& each) {
        return each.id == session.id ||
               (session.visit == 1 && each.kind == session.kind && each.participant == session.participant);
    };
    for (const Session& moved : all) {
        if (!moves(moved)) continue;
        for (const Session& other : all) {
            if (moves(other) || other.kind != session.kind || fold(other.participant) != fold(id)) continue;
            if (other.visit == moved.visit || other.participant != id)
                refuse("{} has session {} already. Choose another ID.", other.participant, other.id);
        }
        set_detail(store, moved.id, Detail::participant, id);
    }
    if (session.bids_label.empty() || session.participant == id) return {};
    return {fmt::format(
        "They keep the BIDS label sub-{}, which an export gave them. `stakes sessions` with --bids-label changes it.",
        session.bids_label)};
}

void relabel(Store& store, const Session& session, const std::string& label) {
    if (label.empty() || label.size() > 100 || letters_and_digits(label) != label)
        refuse("a BIDS label is 1 to 100 letters and digits, without sub-");
    if (withdrawn_digests(store).contains(label_digest(session.kind, label)))
        refuse("the BIDS label {} was that of someone who has withdrawn. Choose another.", label);
    for (const Session& other : store.sessions()) {
        const bool same_person = other.person() == session.person();
        if (other.id == session.id || (same_person && !other.bids_label.empty())) {
            set_detail(store, other.id, Detail::bids_label, label);
        } else if (other.kind == session.kind && fold(other.bids_label) == fold(label)) {
            refuse("{} has the BIDS label {} already. Choose another.", other.participant, other.bids_label);
        }
    }
}

}  // namespace

void store_exported_labels(Store& store, const Path& folder) {
    const std::vector<Session> sessions = store.sessions();
    const std::set<std::string> withdrawn = withdrawn_digests(store);
    Names unread;
    for (const Written& output : Ledger(folder).outputs(sessions, withdrawn, unread)) {
        if (output.recipe.product != Product::bids) continue;
        const std::map<std::int64_t, std::string> labels = bids_labels(sessions, withdrawn);
        for (const Session& each : sessions) {
            std::error_code away;
            if (each.visit == 1 && each.bids_label.empty() && output.holds_any({&each, 1}) &&
                std::filesystem::exists(output.recipe.place / ("sub-" + labels.at(each.id)), away))
                set_detail(store, each.id, Detail::bids_label, labels.at(each.id));
        }
    }
}

Names amend_session(const Lab& lab, const Path& folder, std::int64_t id, const Details& details) {
    Store store = lab.open(folder, Store::Access::read);
    // An earlier release may be running a session in the file, which a migration would pull from under it.
    const auto lock = store.outdated() ? std::optional(lock_study(folder)) : std::nullopt;
    Names remarks;
    store.write([&] {
        if (details.contains(Detail::participant)) store_exported_labels(store, folder);
        for (const auto& [detail, value] : details) {
            if (detail == Detail::participant) {
                remarks = rename(store, store.session(id), checked_id(value));
            } else if (detail == Detail::bids_label) {
                relabel(store, store.session(id), value);
                remarks.clear();
            } else if (detail == Detail::group) {
                const std::string group = group_named(lab.load(folder), value);
                for (const Session& each : store.sessions()) {
                    if (each.person() == store.session(id).person()) set_detail(store, each.id, detail, group);
                }
            } else {
                set_detail(store, id, detail, value);
            }
        }
    });
    return remarks;
}

Table history_table(const Lab& lab, const Path& folder, std::int64_t id) {
    Store store = lab.open(folder, Store::Access::glance);
    Table table({"session", "participant", "detail", "number", "value", "made_at", "in_force"});
    for (const Session& session : id == 0 ? store.sessions() : std::vector{store.session(id)}) {
        const History history = load_history(store.database(), session);
        std::vector<Amendment> amendments = history.amendments();
        if (id == 0 && amendments.size() == 1) continue;
        std::ranges::stable_sort(amendments, {},
                                 [](const Amendment& each) { return std::pair(each.detail, each.number); });
        for (const Amendment& each : amendments) {
            const bool in_force = history.is_latest(each) && each.value == session.*member_of(each.detail);
            table.add({session.id, session.participant, name_of(each.detail), each.number, each.value, each.made_at,
                       in_force});
        }
    }
    return table;
}

}  // namespace stakes
