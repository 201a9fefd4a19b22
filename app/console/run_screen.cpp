#include <fmt/core.h>

#include <algorithm>

#include "app/console/look.hpp"
#include "app/console/session_view.hpp"
#include "app/lab/checking.hpp"
#include "engine/study/visits.hpp"

namespace stakes {
namespace {

class RunScreen : public Screen {
public:
    void draw(Desk& desk) override {
        if (desk.session) {
            suggested_for_ = {};
            return session_.draw(desk);
        }
        look::title("Run", "One participant at a time. Each trial is saved as it ends.");
        if (!desk.draft || !desk.draft->valid())
            return look::empty_state("The design has a problem", "Mend it on the Design page first.");
        const Study& study = *desk.draft->study();
        ImGui::BeginChild("participant", {ImGui::GetContentRegionAvail().x * 0.5F, 0}, false,
                          ImGuiWindowFlags_NavFlattened);
        draw_participant(desk, study);
        draw_interrupted(desk);
        ImGui::EndChild();
        ImGui::SameLine(0, look::px(32));
        ImGui::BeginChild("machine", {}, false, ImGuiWindowFlags_NavFlattened);
        draw_machine(desk);
        draw_balance(desk, study);
        ImGui::EndChild();
    }

private:
    void draw_participant(Desk& desk, const Study& study) {
        const std::string_view kind = request_.pilot ? kind::pilot : kind::real;
        if (const std::tuple now(desk.data_revision, desk.draft->revision(), request_.pilot);
            std::exchange(suggested_for_, now) != now) {
            // What was typed for a session that failed to start stays for the next try.
            const bool used = request_.participant == desk.request.participant && desk.started_session() != nullptr;
            if (used) request_ = {.pilot = request_.pilot};
            if (used || request_.participant == suggested_)
                request_.participant = next_id(desk.sessions, kind, desk.machine.booth);
            suggested_ = next_id(desk.sessions, kind, desk.machine.booth);
            if (used) desk.request = {};
            needs_calibration_ = overview(study, study.conditions).degrees > 0;
            overview_ = overview_text(study);
            next_for_.reset();
        }
        if (index_of(study.groups, request_.group) < 0) request_.group.clear();
        if (std::exchange(next_for_, request_.group) != request_.group)
            next_ = balance_of(desk.sessions, kind, desk.machine.booth, request_.group)
                        .next(study, desk.machine.booth + request_.group)
                        .condition;
        const bool lacks_group = !study.groups.empty() && request_.group.empty() && !request_.again;
        look::heading("Next participant");
        look::label("ID");
        look::input("##id", request_.participant, look::px(200));
        if (!study.groups.empty()) {
            look::label("Group");
            look::choice("##group", request_.group, study.groups, look::px(280),
                         request_.again ? "As on their last visit" : "Choose…");
        }
        look::label("Condition");
        Names conditions = names_of(study.conditions);
        conditions.insert(conditions.begin(), "");
        if (index_of(conditions, request_.condition) < 0 || desk.machine.hide_conditions) request_.condition.clear();
        ImGui::BeginDisabled(desk.machine.hide_conditions);
        look::choice("##condition", request_.condition, conditions, look::px(280),
                     (desk.machine.hide_conditions ? "Hidden"
                      : request_.again             ? "As their first visit decides"
                      : lacks_group                ? "The next in their group's balance"
                                                   : next_ + " (next in the balance)")
                         .c_str());
        ImGui::EndDisabled();
        look::label("");
        ImGui::Checkbox("Pilot: a window, kept apart from real data", &request_.pilot);
        look::label("");
        ImGui::Checkbox("A further visit by the same person", &request_.again);
        look::gap();
        const bool unmeasured = !request_.pilot && needs_calibration_ && !desk.machine.calibrated();
        look::label("");
        if (look::button(request_.pilot ? "Start the pilot" : "Start the session", look::Button::primary,
                         !unmeasured && !lacks_group && !testing()))
            desk.attempt([&] { desk.start_session(request_); });
        look::hint(overview_);
        if (unmeasured)
            look::notice("The stimulus is sized in degrees. Enter the screen's width and the viewing distance first.",
                         look::warning);
    }

    static void draw_interrupted(Desk& desk) {
        constexpr int most = 6;
        int shown = 0;
        for (auto session = desk.sessions.rbegin(); session != desk.sessions.rend() && shown < most; ++session) {
            if (session->status != status::stopped) continue;
            if (shown++ == 0) look::heading("Interrupted");
            ImGui::PushID(shown);
            if (look::button("Resume")) desk.attempt([&] { desk.resume(*session); });
            ImGui::SameLine();
            look::text(fmt::format("{}{}, after {} on {}", session->participant,
                                   session->kind == kind::pilot ? " (pilot)" : "", counted(session->trials, "trial"),
                                   session->saved_at.substr(0, 10)));
            ImGui::PopID();
        }
    }

    bool testing() const { return timing_ && !timing_->succeeded(); }

    void draw_machine(Desk& desk) {
        Machine& machine = desk.machine;
        look::heading("This machine");
        const Names screens = desk.window->screens();
        std::string screen = machine.screen <= std::ssize(screens) ? screens[machine.screen - 1] : "";
        look::label("Participant's screen");
        bool changed = look::choice("##screen", screen, screens, look::px(280), "Not connected");
        if (changed) machine.use_screen(index_of(screens, screen) + 1);
        for (const auto& [length, name] :
             {std::pair{&Machine::screen_width_cm, "Picture's width"}, {&Machine::distance_cm, "Viewing distance"}}) {
            std::string typed = Value((machine.*length).value_or(missing)).text();
            look::label(name);
            ImGui::PushID(name);
            if (look::input("##length", typed, look::px(100))) {
                machine.*length = to_number(replace_all(typed, ",", "."));
                if (length == &Machine::screen_width_cm) machine.measured_screen = screen;
            }
            changed = ImGui::IsItemDeactivatedAfterEdit() || changed;
            ImGui::PopID();
            ImGui::SameLine();
            look::text("cm", look::Face::body, look::soft);
        }
        if (desk.draft->study()->equipment.triggers) {
            look::label("Trigger port");
            look::input("##port", machine.port, look::px(200), 1, "/dev/ttyUSB0");
            changed = ImGui::IsItemDeactivatedAfterEdit() || changed;
        }
        look::label("");
        changed = ImGui::Checkbox("Hide conditions from me", &machine.hide_conditions) || changed;
        if (changed) {
            // Read back, so that a refused value does not stay on the screen while sessions use the old one.
            desk.attempt([&] { save_machine(machine); });
            desk.attempt([&] { machine = load_machine(); });
        }
        look::label("Timing");
        if (look::button("Test the display", look::Button::plain, !testing()))
            desk.attempt([&] { timing_.emplace(Names{"timing"}); });
        desk.animating = desk.animating || testing();
        if (!timing_)
            return look::hint(
                "Every session also runs this test first, and a real one starts only if it passes. Without moving "
                "stimuli, any steady rate does.");
        if (testing()) return;
        using Kind = Message::Kind;
        const Message verdict =
            timing_->last_of({Kind::display_locked, Kind::display_jittery, Kind::display_unfit, Kind::error})
                .value_or(Message{Kind::error, "The test ended unexpectedly."});
        const ImU32 otherwise = verdict.kind == Kind::display_jittery ? look::warning : look::danger;
        look::notice(verdict.text, verdict.kind == Kind::display_locked ? look::good : otherwise);
    }

    static void draw_balance(const Desk& desk, const Study& study) {
        look::heading("Balance so far");
        if (desk.machine.hide_conditions) return look::hint("Hidden: the counts would give the next condition away.");
        Table table({"condition", "this booth", "complete, all booths"});
        for (const std::string& group : study.groups_or_one()) {
            const Balance here = balance_of(desk.sessions, kind::real, desk.machine.booth, group);
            for (const Condition& condition : study.conditions) {
                const auto is_in_it = [&](const Session& session) {
                    return session.kind == kind::real && session.counts() && session.visit == 1 &&
                           session.group == group && session.condition == condition.name;
                };
                if (is_on_visit(condition.visits, 1))
                    table.add({joined_name({group, condition.name}), here.count(condition.name),
                               std::ranges::count_if(desk.sessions, is_in_it)});
            }
        }
        draw_table(table);
    }

    SessionRequest request_;
    std::tuple<int, int, bool> suggested_for_;
    std::string suggested_;
    std::string next_;
    std::optional<std::string> next_for_;  // the group
    std::string overview_;
    bool needs_calibration_ = false;
    std::optional<Child> timing_;
    SessionView session_;
};

}  // namespace

std::unique_ptr<Screen> run_screen() { return std::make_unique<RunScreen>(); }

}  // namespace stakes
