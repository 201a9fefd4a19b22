#include "app/lab/enrolment.hpp"

#include <glib.h>

#include <algorithm>
#include <random>
#include <set>

#include "engine/core/error.hpp"
#include "engine/core/hash.hpp"
#include "engine/study/visits.hpp"

namespace stakes {
namespace {

const Session* latest_of(std::span<const Session> sessions, std::string_view kind, const std::string& id) {
    const Session* latest = nullptr;
    const std::string identity = fold(id);
    for (const Session& session : sessions) {
        if (session.kind == kind && fold(session.participant) == identity &&
            (latest == nullptr || session.visit > latest->visit))
            latest = &session;
    }
    if (latest != nullptr && latest->participant != id) {
        refuse(
            "\"{}\" differs only in case or spaces from \"{}\", who has session {}. Type that ID exactly to resume or "
            "add a visit, or choose another.",
            id, latest->participant, latest->id);
    }
    return latest;
}

[[noreturn]] void refuse_declined(const Session& session) {
    refuse("{} declined consent in session {}. If they ask to take part after all, {}.", session.participant,
           session.id,
           session.visit == 1 ? "erase that session with `stakes withdraw` and start afresh" : "use --again");
}

std::string group_for(const Study& study, const SessionRequest& request, const Session* earlier) {
    std::string known = earlier == nullptr ? "" : earlier->group;
    if (request.group.empty() && (study.groups.empty() || !known.empty())) return known;
    if (request.group.empty() && request.pilot) return study.groups[0];
    if (request.group.empty())
        refuse("say which group {} is in, with --group: {}", request.participant, join(study.groups, " or "));
    std::string group = group_named(study, request.group);
    if (!known.empty() && group != known)
        refuse("{} is in the group {}. `stakes sessions` with --group changes that.", request.participant, known);
    return group;
}

std::string next_condition(const Study& study, std::span<const Session> sessions, const Session& last) {
    const auto first = std::ranges::find_if(
        sessions, [&](const Session& each) { return each.person() == last.person() && each.visit == 1; });
    const bool levels_pass = study.has_factor(Factor::Varies::visits);
    if (!levels_pass || last.visit >= study.visits || first == sessions.end())
        return study.condition(last.condition).name;
    return condition_on_visit(study, first->assignment(), last.visit + 1).name;
}

}  // namespace

std::string checked_id(const std::string& typed) {
    std::string id(trim(typed));
    const bool control = std::ranges::any_of(id, [](char letter) { return g_ascii_iscntrl(letter); });
    if (fold(id).empty() || id.size() > 100 || control || g_utf8_validate(id.c_str(), -1, nullptr) == FALSE)
        refuse("a participant ID is one line of text, from 1 to 100 bytes long");
    return id;
}

Balance balance_of(std::span<const Session> sessions, std::string_view kind, std::string_view booth,
                   std::string_view group) {
    Balance balance;
    for (const Session& session : sessions) {
        const bool took_part = session.status == status::complete || session.status == status::running;
        if (session.kind == kind && session.booth == booth && session.group == group && session.visit == 1 &&
            took_part && session.excluded.empty()) {
            balance.take(session.assignment());
        }
    }
    return balance;
}

std::string group_named(const Study& study, const std::string& typed) {
    if (study.groups.empty())
        refuse("the study has no groups. List them in study.toml, as in groups = [\"patient\", \"control\"].");
    const auto found = std::ranges::find(study.groups, fold(typed), fold);
    if (found == study.groups.end()) refuse("the study has no group {}. {}", typed, suggest(typed, study.groups));
    return *found;
}

const Session* session_to_resume(std::span<const Session> sessions, const SessionRequest& request) {
    if (!request.resume) return nullptr;
    const std::string id = checked_id(request.participant);
    const Session* session = request.pilot ? nullptr : latest_of(sessions, kind::real, id);
    if (session == nullptr) session = latest_of(sessions, kind::pilot, id);
    if (session == nullptr)
        refuse("{} has no {}session to resume. `stakes sessions` lists them.", id, request.pilot ? "pilot " : "");
    if (session->status == status::declined) refuse_declined(*session);
    if (session->status == status::complete)
        refuse("{} finished session {}, so there is nothing to resume. For a further visit, use --again.", id,
               session->id);
    if (!request.condition.empty() && request.condition != session->condition)
        refuse("a resumed session keeps its condition, which is {}", session->condition);
    if (!request.group.empty() && fold(request.group) != fold(session->group))
        refuse("a resumed session keeps its group. `stakes sessions` with --group changes it.");
    return session;
}

Session enrol(const Study& study, std::span<const Session> sessions, const SessionRequest& request,
              const std::string& booth) {
    Session session{.participant = checked_id(request.participant),
                    .kind = std::string(request.pilot ? kind::pilot : kind::real),
                    .status = std::string(status::running),
                    .booth = booth};
    const Session* earlier = latest_of(sessions, session.kind, session.participant);
    const bool declined = earlier != nullptr && earlier->status == status::declined;
    if (declined && (earlier->visit == 1 || !request.again)) refuse_declined(*earlier);
    // As a further visit, this person's only data would be left out of analyses.
    if (earlier != nullptr && earlier->visit == 1 && earlier->status != status::complete && earlier->trials == 0)
        refuse(
            "{} already has session {}, which stopped before its first trial. Use --resume to go on with it, or erase "
            "it with `stakes withdraw` to start afresh.",
            session.participant, earlier->id);
    if (earlier != nullptr && !request.again) {
        refuse("{} already has session {} ({}). {}se --again for a further visit, or choose another ID.",
               session.participant, earlier->id, earlier->status,
               earlier->status == status::complete ? "U" : "Use --resume to go on with it. Otherwise u");
    }
    if (earlier == nullptr && request.again)
        refuse("{} has no earlier {} session. Leave out --again, or check the ID.", session.participant, session.kind);
    session.group = group_for(study, request, earlier);
    session.planned_visits = study.visits;
    session.visit = earlier == nullptr ? 1 : earlier->visit + 1;
    session.deal = study.deal_on(session.visit);
    const Balance balance = balance_of(sessions, session.kind, booth, session.group);
    Assignment assignment = request.condition.empty() ? balance.next(study, booth + session.group)
                                                      : balance.next_in(study.condition(request.condition).name);
    if (earlier != nullptr)
        assignment = {request.condition.empty() ? next_condition(study, sessions, *earlier) : request.condition,
                      earlier->place};
    if (session.visit <= study.visits && !is_on_visit(study.condition(assignment.condition).visits, session.visit))
        refuse("the condition {} has a level that is not for visit {}", assignment.condition, session.visit);
    session.condition = assignment.condition;
    session.place = assignment.place;
    std::random_device entropy;
    session.seed = (std::uint64_t{entropy()} << 32 | entropy()) >> 11;  // small enough for R's numbers
    return session;
}

std::string next_id(std::span<const Session> sessions, std::string_view kind, const std::string& booth) {
    // IDs go into reports and exports, and a host's name can give away a place or a person.
    const std::string prefix = booth == g_get_host_name() ? 'b' + fingerprint(booth).substr(0, 4) : booth;
    std::string id = prefix + (kind == kind::pilot ? "-pilot00" : "-00");
    std::set<std::string> taken;
    for (const Session& session : sessions) {
        if (session.kind != kind) continue;
        taken.insert(fold(session.participant));
        if (session.booth == booth && g_ascii_isdigit(session.participant.back())) id = session.participant;
    }
    do {
        auto digit = id.rbegin();
        for (; digit != id.rend() && *digit == '9'; ++digit) *digit = '0';
        if (digit != id.rend() && g_ascii_isdigit(*digit)) {
            ++*digit;
        } else {
            id.insert(digit.base(), '1');
        }
    } while (taken.contains(fold(id)));
    return id;
}

}  // namespace stakes
