#include "app/lab/selection.hpp"

#include <algorithm>

#include "app/lab/gathering.hpp"
#include "engine/core/error.hpp"

namespace stakes {
namespace {

void account_for(Selection& selection, const std::vector<Session>& all) {
    const std::size_t used = selection.sessions.size() - selection.left_out.size();
    selection.notes.push_back(
        fmt::format("Using {}{}.", counted(used, selection.kind + " session"),
                    all.size() > selection.sessions.size()
                        ? fmt::format("; {} of other kinds left aside (--kind)", all.size() - selection.sessions.size())
                        : ""));
    for (const auto& [reason, label] : {std::pair{LeftOut::excluded, "excluded"},
                                        {LeftOut::stopped, "stopped or still running"},
                                        {LeftOut::repeats, "a repeat visit"},
                                        {LeftOut::declined, "having declined consent"}}) {
        Names out;
        Names in;
        for (const Session& session : selection.sessions) {
            const auto found = selection.left_out.find(session.id);
            const std::string name =
                session.participant + (session.excluded.empty() ? "" : " (" + session.excluded + ")");
            if (found != selection.left_out.end() && found->second == reason) out.push_back(name);
            if (found == selection.left_out.end() && reason_to_leave_out(session, {}) == reason) in.push_back(name);
        }
        const std::string remedy =
            reason == LeftOut::declined ? "" : fmt::format(" --include {} uses them.", name_of(reason));
        if (!out.empty())
            selection.remarks.push_back(fmt::format("Left out as {}: {}.{}", label, some_of(out), remedy));
        if (!in.empty()) selection.remarks.push_back(fmt::format("Included although {}: {}.", label, some_of(in)));
    }
}

}  // namespace

std::optional<LeftOut> reason_to_leave_out(const Session& session, const Names& include) {
    const auto holds = [&](LeftOut reason, bool applies) { return applies && index_of(include, name_of(reason)) < 0; };
    if (session.status == status::declined) return LeftOut::declined;
    if (holds(LeftOut::excluded, !session.excluded.empty())) return LeftOut::excluded;
    if (holds(LeftOut::stopped, session.status != status::complete)) return LeftOut::stopped;
    if (holds(LeftOut::repeats, session.visit > session.planned_visits)) return LeftOut::repeats;
    return {};
}

const Session& Selection::session(std::int64_t id) const {
    return *std::ranges::lower_bound(sessions, id, {}, &Session::id);
}

Names Selection::notes_and_remarks() const {
    Names all = notes;
    all.insert(all.end(), remarks.begin(), remarks.end());
    add_missing(all, model_problems);
    return all;
}

std::size_t Selection::count_left_out(LeftOut reason) const {
    return std::ranges::count(left_out, reason, [](const auto& entry) { return entry.second; });
}

std::string Selection::left_out_counts() const {
    std::string text;
    for (const auto& [reason, label] : {std::pair{LeftOut::declined, "having declined consent"},
                                        {LeftOut::stopped, "unfinished"},
                                        {LeftOut::excluded, "excluded by the experimenter"},
                                        {LeftOut::repeats, "a repeat visit"}}) {
        std::size_t included = 0;
        for (const Session& each : sessions)
            included += !left_out.contains(each.id) && reason_to_leave_out(each, {}) == reason ? 1 : 0;
        if (const std::size_t count = count_left_out(reason); count > 0)
            text += fmt::format(" Left out as {}: {}.", label, counted(count, "session"));
        if (included > 0) text += fmt::format(" Included although {}: {}.", label, counted(included, "session"));
    }
    return text;
}

std::string Selection::stamp() const {
    return kind == kind::pilot ? "Pilot data" : kind == kind::simulated ? "Simulated data" : "";
}

Selection select_sessions(const Lab& lab, Store& store, const SelectionOptions& options) {
    std::vector<Session> all = options.session != 0 ? std::vector{store.session(options.session)} : store.sessions();
    if (!options.among.empty())
        std::erase_if(all, [&](const Session& each) { return !options.among.contains(each.digest()); });
    const Path folder = Path(store.name()).parent_path();
    Selection selection{
        .kind = options.kind, .study = folder.empty() ? "." : folder, .as_recorded = options.overrides.empty()};
    for (const std::string_view kind : {kind::real, kind::pilot, kind::simulated}) {
        if (selection.kind.empty() && std::ranges::count(all, kind, &Session::kind) > 0) selection.kind = kind;
    }
    std::ranges::copy_if(all, std::back_inserter(selection.sessions),
                         [&](const Session& session) { return session.kind == selection.kind; });
    if (selection.sessions.empty())
        refuse("this study has no {}sessions", options.kind.empty() ? "" : options.kind + " ");
    for (const Session& session : selection.sessions) {
        const auto reason = reason_to_leave_out(session, options.include);
        if (reason && options.session == 0) selection.left_out[session.id] = *reason;
    }
    account_for(selection, all);
    store.reading([&] { gather_datasets(lab, store, options, selection); });
    return selection;
}

}  // namespace stakes
