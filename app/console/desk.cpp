#include "app/console/desk.hpp"

#include <algorithm>

#include "app/console/look.hpp"
#include "app/lab/housekeeping.hpp"
#include "engine/core/error.hpp"
#include "engine/store/safety.hpp"

namespace stakes {

void Desk::open(const Path& study, Place at) {
    const Path full = std::filesystem::weakly_canonical(std::filesystem::absolute(study));
    if (full != folder) {
        if (draft && draft->changed())
            refuse("the design has unsaved changes. Save them with Ctrl+S, or revert them on the Design page.");
        if (session_running()) refuse("a session is running. Let it end before you open another study.");
        draft = Draft(*lab, full);
        folder = full;
        session.reset();
        request = {};
        sessions.clear();
        chosen_kind_.clear();
        data_time_ = {};
        ++study_revision;
        ++data_revision;
        job.cancel();
        watch();
        // Another program may have changed the machine's settings since they were read.
        machine = load_machine();
        Names& recent = machine.recent_studies;
        std::erase(recent, full.string());
        recent.insert(recent.begin(), full.string());
        recent.resize(std::min<std::size_t>(recent.size(), 8));
        save_machine(machine);
    }
    place = at;
    message.clear();
}

void Desk::save_design() {
    attempt([&] {
        if (!draft) return;
        draft->save();
        tell(sessions.empty() ? "The design was saved."
                              : "The design was saved. Sessions already run keep the one that they had.");
    });
}

void Desk::start_session(const SessionRequest& wanted) {
    if (session_running()) refuse("a session is running already");
    if (!wanted.resume && draft && draft->changed())
        refuse("the design has unsaved changes. Save them with Ctrl+S, or revert them on the Design page.");
    job.cancel();  // the participant gets the processor
    request = wanted;
    request.participant = checked_id(wanted.participant);
    Names arguments{"run", folder.string(), "--controlled", "--participant=" + request.participant};
    if (!request.condition.empty()) arguments.push_back("--condition=" + request.condition);
    if (!request.group.empty()) arguments.push_back("--group=" + request.group);
    for (const auto& [set, flag] : {std::pair{request.pilot, "--pilot"},
                                    {request.resume, "--resume"},
                                    {request.again, "--again"},
                                    {request.after_gap, "--after-gap"}}) {
        if (set) arguments.emplace_back(flag);
    }
    session.emplace(arguments);
    first_new_session = sessions.empty() ? 0 : sessions.back().id + 1;
    place = Place::run;
    message.clear();
}

const Session* Desk::started_session() const {
    const auto found = std::find_if(sessions.rbegin(), sessions.rend(), [&](const Session& each) {
        return each.participant == request.participant && each.kind == (request.pilot ? kind::pilot : kind::real) &&
               each.id >= first_new_session;
    });
    return found == sessions.rend() ? nullptr : &*found;
}

bool Desk::anyone_playing() const {
    return session_running() || std::ranges::count(sessions, status::running, &Session::status) > 0;
}

void Desk::resume(const Session& stopped, bool after_gap) {
    const auto later = [&](const Session& other) {
        return other.kind == stopped.kind && other.participant == stopped.participant && other.visit > stopped.visit;
    };
    if (std::ranges::any_of(sessions, later))
        refuse("{} has had a later visit, so this one cannot be resumed", stopped.participant);
    start_session({.participant = stopped.participant,
                   .resume = true,
                   .pilot = stopped.kind == kind::pilot,
                   .after_gap = after_gap});
    first_new_session = stopped.id;
}

void Desk::change_data(const std::string& title,
                       const std::function<std::string(const Lab&, const Path&, const Work&)>& change) {
    job.start(title, [this, change, at = folder](const Work& work) {
        return [this, news = change(*lab, at, work)] {
            tell(news);
            watch();
        };
    });
}

void Desk::choose_kind() {
    Names kinds;
    for (const std::string_view each : {kind::real, kind::pilot, kind::simulated}) {
        if (std::ranges::find(sessions, each, &Session::kind) != sessions.end()) kinds.emplace_back(each);
    }
    if (kinds.empty()) return;
    // Until the user chooses, real sessions take over from pilots as soon as there are any.
    kind = index_of(kinds, chosen_kind_) < 0 ? kinds[0] : chosen_kind_;
    if (look::choice("##kind", kind, kinds, look::px(140))) chosen_kind_ = kind;
    ImGui::SameLine();
}

void Desk::tell(std::string news) {
    message = std::move(news);
    message_is_error = false;
}

void Desk::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& error) {
        message = cause_of(error);
        if (message.size() > 1 && message[0] >= 'a' && message[0] <= 'z' &&
            message.find_first_of("./0123456789") > message.find(' '))
            message[0] += 'A' - 'a';
        message_is_error = true;
    }
}

bool Desk::watch() {
    if (!draft) return false;
    const std::pair before(draft->revision(), draft->in_conflict());
    std::error_code absent;
    if (std::filesystem::exists(study_file(folder), absent)) draft->follow_file();
    const auto time = std::filesystem::last_write_time(data_file(folder), absent);
    const bool locked = study_is_locked(folder);
    if (!listing_.busy() && (time != data_time_ || locked != was_locked_)) {
        data_time_ = time;
        was_locked_ = locked;
        listing_.start("", [this, at = folder](const Work&) {
            return [this, at, found = list_sessions(*lab, at)] {
                // Storing fits touches the file too, and must not make every page start again.
                if (at == folder && found != sessions) ++data_revision;
                if (at == folder) sessions = found;
            };
        });
    }
    const std::size_t heard = session_running() ? session->output().size() : 0;
    return std::exchange(heard_, heard) != heard || before != std::pair(draft->revision(), draft->in_conflict());
}

void Desk::poll() {
    attempt([&] { listing_.poll(); });
    attempt([&] { job.poll(); });
}

}  // namespace stakes
