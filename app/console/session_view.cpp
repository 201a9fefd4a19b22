#include "app/console/session_view.hpp"

#include <fmt/core.h>

#include "app/console/look.hpp"
#include "app/lab/checking.hpp"
#include "app/lab/selection.hpp"
#include "app/lab/timing_summary.hpp"

namespace stakes {
namespace {

// Newest first.
Table latest_trials(const Dataset& data, const Person& person) {
    constexpr std::size_t most = 8;
    Names columns{"trial"};
    for (const ColumnSpec& column : data.experiment->type.columns) {
        if (column.monitored) columns.emplace_back(column.name);
    }
    Table table(columns);
    for (std::size_t trial = person.count; trial > 0 && table.rows() < most; --trial) {
        Row row{trial};
        for (const std::string& name : std::span(columns).subspan(1))
            row.push_back(data.trials[name].value(person.first + trial - 1));
        table.add(row);
    }
    return table;
}

}  // namespace

void SessionView::refresh(Desk& desk, const Session& session) {
    desk.attempt([&] { reading_.poll(); });
    if (session.uuid != seen_.uuid) live_ = {};
    if (reading_.busy() ||
        std::tie(session.uuid, session.trials, session.status) == std::tie(seen_.uuid, seen_.trials, seen_.status))
        return;
    seen_ = session;
    reading_.start("", [this, session, lab = desk.lab, folder = desk.folder](const Work&) {
        Store store = lab->open(folder, Store::Access::glance);
        const Selection selection = select_sessions(*lab, store, {.session = session.id, .every_column = true});
        const Study& study = selection.designs.begin()->second;
        LiveData found{
            .task = store.database()
                        .first("SELECT task FROM steps WHERE session = ? AND phase = 'main' ORDER BY step DESC LIMIT 1",
                               {session.id})
                        .text(),
            .planned = overview(study, {&study.condition(session.condition), 1}, session.visit).most_trials,
            .pay = study.pay.text(session.pay),
            .timing =
                session.status == status::running ? lost_frames(store, session.id) : timing_summary(store, session.id)};
        for (const Dataset& data : selection.datasets) {
            const auto play = std::ranges::find(data.people, found.task, &Person::task);
            if (play == data.people.end()) continue;
            found.latest = latest_trials(data, *play);
            found.task = data.task;
        }
        return [this, found] { live_ = found; };
    });
}

void SessionView::draw(Desk& desk) {
    if (!desk.session) return;
    const SessionRequest& request = desk.request;
    const Session* session = desk.started_session();
    if (session != nullptr) refresh(desk, *session);
    look::title(fmt::format("{}{}", request.participant, request.pilot ? " (pilot)" : ""),
                session == nullptr ? "" : "Condition: " + desk.shown_condition(*session));
    desk.session_running() ? draw_running(desk, *desk.session, session) : draw_ended(desk, *desk.session, session);
}

void SessionView::draw_running(Desk& desk, Child& child, const Session* session) {
    fits_shown_ = false;
    const auto disk = child.last_of({Message::Kind::disk_trouble, Message::Kind::disk_recovered});
    if (disk && disk->kind == Message::Kind::disk_trouble)
        look::notice(disk->text + " Do not log out or switch off.", look::danger);
    const int done = session == nullptr ? 0 : session->trials;
    const bool complete = session != nullptr && session->status == status::complete;
    const bool declined = session != nullptr && session->status == status::declined;
    look::text(session == nullptr ? "Testing the display…"
               : declined         ? "The participant has declined consent. Esc closes their screen."
               : complete         ? "The participant has finished. Pay " + live_.pay +
                                ". Esc closes their screen, and then the models are fitted."
                          : fmt::format("{} of {} trials{}", done, live_.planned, held_ ? ", paused" : ""),
               look::Face::strong);
    ImGui::ProgressBar(static_cast<float>(done) / static_cast<float>(live_.planned), {look::px(520), look::px(12)}, "");
    if (look::button(held_ ? "Continue###hold" : "Pause###hold", look::Button::plain, !complete && !declined))
        child.send((held_ = !held_) ? "pause" : "continue");
    ImGui::SameLine();
    if (look::button(complete ? "Close their screen, or skip the fits" : declined ? "Close their screen" : "Stop…"))
        complete || declined ? child.send("stop") : ImGui::OpenPopup("Stop the session?");
    if (look::begin_dialogue("Stop the session?")) {
        look::text("Every finished trial is saved, and the session can be resumed.");
        const bool stop = look::button("Stop", look::Button::dangerous);
        if (stop) child.send("stop");
        look::end_dialogue(stop);
    }
    look::hint(
        "Clicking here takes the keyboard from the participant, which pauses their session until their window is "
        "clicked.");
    if (!live_.timing.empty()) look::text(live_.timing);
    if (live_.latest.rows() == 0 || desk.machine.hide_conditions) return;
    look::heading("Latest trials of " + live_.task);
    draw_table(live_.latest);
}

void SessionView::draw_ended(Desk& desk, const Child& child, const Session* session) {
    held_ = false;
    if (const auto gap = child.last_of({Message::Kind::long_gap}); gap && session != nullptr) {
        look::notice(gap->text, look::warning);
        if (look::button("Go on with it", look::Button::primary))
            return desk.attempt([&] { desk.resume(*session, true); });
        ImGui::SameLine();
        if (look::button("Back")) desk.session.reset();
        return;
    }
    if (child.succeeded() == false) {
        const auto error = child.last_of({Message::Kind::error});
        look::notice(error ? error->text : "The session ended unexpectedly. Every finished trial is saved.",
                     look::danger);
    }
    const bool complete = session != nullptr && session->status == status::complete;
    if (session != nullptr && session->status == status::declined) {
        look::notice("The participant declined consent, so nothing more was asked or recorded. To pay: " + live_.pay,
                     look::warning);
    } else if (session != nullptr) {
        look::text(fmt::format("{} after {}. {}", complete ? "Complete" : "Stopped", counted(session->trials, "trial"),
                               complete ? "To pay:" : "Earned so far:"),
                   look::Face::strong);
        look::text(live_.pay, look::Face::title, look::good);
        look::hint(live_.timing);
    }
    look::gap();
    const bool next = look::button(session != nullptr ? "Next participant" : "Back", look::Button::primary);
    if (session != nullptr) {
        ImGui::SameLine();
        // The participant may still be looking, so fits wait to be asked for.
        if (complete && look::button(fits_shown_ ? "Hide the fits###fits" : "Show the fits###fits"))
            fits_shown_ = !fits_shown_;
        if (session->status == status::stopped && look::button("Resume")) desk.attempt([&] { desk.resume(*session); });
        if (fits_shown_) person_.draw(desk, *session);
    }
    if (next) desk.session.reset();
}

}  // namespace stakes
