#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/console/look.hpp"
#include "app/console/person_view.hpp"
#include "app/lab/amending.hpp"
#include "app/lab/housekeeping.hpp"
#include "app/lab/quality.hpp"
#include "app/report/upkeep.hpp"
#include "engine/core/error.hpp"

namespace stakes {
namespace {

using QualityFlags = std::map<std::int64_t, std::string>;

QualityFlags flag_sessions(const Lab& lab, const Path& folder, const std::string& kind, const ExclusionRules& rules) {
    Store store = lab.open(folder, Store::Access::glance);
    const Selection selection =
        select_sessions(lab, store, {.kind = kind, .include = {"stopped", "excluded", "repeats"}});
    QualityFlags flags;
    for (const auto& [session, quality] : assess(store, selection, rules)) flags[session] = join(quality.flags(rules));
    return flags;
}

Names outputs_holding(const Desk& desk, const Session& chosen) {
    std::vector<Session> visits = desk.sessions;
    std::erase_if(visits, [person = chosen.person()](const Session& each) { return each.person() != person; });
    Names places;
    Names unread;
    for (const Written& each : written_from(*desk.lab, desk.folder, unread)) {
        if (each.holds_any(visits) && !each.files.empty() && each.recipe.place != report_file(desk.folder))
            places.push_back(describe(each));
    }
    return places;
}

class ParticipantsScreen : public Screen {
public:
    void draw(Desk& desk) override {
        look::title("Participants");
        if (desk.sessions.empty()) {
            look::empty_state("Nobody yet",
                              "Each session appears here, with its status and anything to look at in its data.");
            if (look::button("Run the first one", look::Button::primary)) desk.place = Place::run;
            return;
        }
        desk.choose_kind();
        bool stale = std::exchange(kind_, desk.kind) != desk.kind;
        stale = std::exchange(revision_, desk.data_revision) != desk.data_revision || stale;
        const bool searched = look::input("##search", search_, look::px(220), 1, "Find an ID");
        flags_due_ = flags_due_ || stale;
        if (!desk.anyone_playing() && std::exchange(flags_due_, false)) refresh_flags(desk);
        if (stale || searched) fill_rows(desk);
        desk.attempt([&] { flagging_.poll(); });

        const auto chosen = std::ranges::find(desk.sessions, chosen_.uuid, &Session::uuid);
        const float detail = chosen == desk.sessions.end() ? 0 : ImGui::GetContentRegionAvail().x * 0.45F;
        draw_rows(desk, -detail);
        if (detail == 0) return;
        ImGui::SameLine(0, look::px(20));
        ImGui::BeginChild("detail", {}, false,
                          ImGuiWindowFlags_NavFlattened | ImGuiWindowFlags_AlwaysVerticalScrollbar);
        draw_detail(desk, *chosen);
        ImGui::EndChild();
    }

private:
    static constexpr std::array columns{"ID",  "Status",        "Condition",  "Trials",
                                        "Pay", "Started (UTC)", "To look at", "Notes"};
    static constexpr int status_column = 1;
    static constexpr int condition_column = 2;
    static constexpr int flags_column = 6;

    struct Row {
        std::size_t session;
        std::array<std::string, columns.size()> cells;
    };

    void refresh_flags(Desk& desk) {
        const ExclusionRules rules =
            desk.draft && desk.draft->valid() ? desk.draft->study()->exclude : ExclusionRules();
        flagging_.start("", [this, &desk, rules, folder = desk.folder, kind = kind_](const Work&) {
            return [this, &desk, flags = flag_sessions(*desk.lab, folder, kind, rules)] {
                flags_ = flags;
                fill_rows(desk);
            };
        });
    }

    void fill_rows(const Desk& desk) {
        rows_.clear();
        const std::string wanted = fold(search_);
        for (std::size_t index = 0; index < desk.sessions.size(); ++index) {
            const Session& each = desk.sessions[index];
            if (each.kind != kind_ || (!wanted.empty() && fold(each.participant).find(wanted) == std::string::npos))
                continue;
            rows_.push_back({index,
                             {each.label(), each.excluded.empty() ? each.status : "excluded", each.condition,
                              std::to_string(each.trials), fmt::format("{:.2f}", each.pay),
                              replace_all(each.started_at.substr(0, 16), "T", " "), flags_[each.id],
                              replace_all(each.notes, "\n", " ")}});
        }
        unsorted_ = true;
    }

    void sort_rows(const Desk& desk, ImGuiTableSortSpecs& specs) {
        if (specs.SpecsCount == 0 || !(std::exchange(unsorted_, false) || specs.SpecsDirty)) return;
        specs.SpecsDirty = false;
        const int column =
            specs.Specs->ColumnIndex == condition_column && desk.machine.hide_conditions ? 0 : specs.Specs->ColumnIndex;
        const auto key = [&](const Row& row) {
            return std::pair<double, std::string_view>(to_number(row.cells[column]).value_or(infinity),
                                                       row.cells[column]);
        };
        std::ranges::stable_sort(rows_, {}, key);
        if (specs.Specs->SortDirection == ImGuiSortDirection_Descending) std::ranges::reverse(rows_);
    }

    void draw_rows(const Desk& desk, float width) {
        const auto flags = ImGuiTableFlags_RowBg | ImGuiTableFlags_ScrollX | ImGuiTableFlags_ScrollY |
                           ImGuiTableFlags_Sortable | ImGuiTableFlags_SizingFixedFit | ImGuiTableFlags_PadOuterX;
        if (!ImGui::BeginTable("sessions", columns.size(), flags, {width, 0})) return;
        ImGui::TableSetupScrollFreeze(1, 1);
        for (const char* name : columns) ImGui::TableSetupColumn(name);
        ImGui::TableHeadersRow();
        sort_rows(desk, *ImGui::TableGetSortSpecs());
        ImGuiListClipper clipper;
        for (clipper.Begin(static_cast<int>(rows_.size())); clipper.Step();) {
            for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
                const Row& row = rows_[index];
                const Session& session = desk.sessions[row.session];
                ImGui::PushID(index);
                for (std::size_t column = 0; column < columns.size(); ++column) {
                    ImGui::TableNextColumn();
                    if (column == 0 &&
                        ImGui::Selectable("##row", session.uuid == chosen_.uuid, ImGuiSelectableFlags_SpanAllColumns))
                        chosen_ = session;
                    if (column == 0) ImGui::SameLine(0, 0);
                    const bool left_out = session.status != status::complete || !session.excluded.empty();
                    const bool amiss = column == flags_column || (column == status_column && left_out);
                    ImGui::PushStyleColor(ImGuiCol_Text, amiss ? look::warning : look::ink);
                    ImGui::TextUnformatted(
                        (column == condition_column ? desk.shown_condition(session) : row.cells[column]).c_str());
                    ImGui::PopStyleColor();
                }
                ImGui::PopID();
            }
        }
        ImGui::EndTable();
    }

    void draw_detail(Desk& desk, const Session& session) {
        // Edits start afresh if the stored session has changed under them.
        if (std::exchange(stored_, session) != session) chosen_ = session;
        look::text(session.participant, look::Face::heading);
        look::hint(fmt::format("Session {}, {}, in booth {}", session.id, session.kind, session.booth));
        if (!flags_[session.id].empty()) look::notice(flags_[session.id], look::warning);
        look::hint("ID");
        look::input("##id", chosen_.participant, look::px(220));
        if (desk.draft && desk.draft->valid() && !desk.draft->study()->groups.empty()) {
            look::hint("Group");
            look::choice("##group", chosen_.group, desk.draft->study()->groups, look::px(220), "none");
        }
        look::hint("Notes");
        look::input("##notes", chosen_.notes, -1, 2);
        look::hint("Reason to exclude; leave it empty to include them");
        look::input("##excluded", chosen_.excluded, -1);
        const bool idle = desk.idle();
        if (look::button("Save", look::Button::primary, idle && chosen_ != session)) {
            chosen_.excluded = trim(chosen_.excluded);
            Details details;
            for (const Detail detail : all_details) {
                if (chosen_.*member_of(detail) != session.*member_of(detail))
                    details[detail] = chosen_.*member_of(detail);
            }
            desk.change_data("Saving",
                             [id = session.id, details](const Lab& lab, const Path& folder, const Work& work) {
                                 Names news{"Saved."};
                                 add_missing(news, amend_session(lab, folder, id, details));
                                 if (shows_in_outputs(details))
                                     add_missing(news, follow_changes(lab, folder, false, work));
                                 return join(news, "\n");
                             });
        }
        look::beside("Replay");
        if (look::button("Replay", look::Button::plain,
                         session.kind != kind::simulated && idle && !desk.machine.hide_conditions)) {
            desk.attempt([&] {
                replay_.emplace(Names{"replay", desk.folder.string(), "--session", std::to_string(session.id)});
            });
        }
        if (replay_ && replay_->succeeded() == false) {
            const auto error = replay_->last_of({Message::Kind::error});
            desk.attempt([&] { fail("{}", error ? error->text : replay_->output()); });
        }
        if (replay_ && replay_->succeeded()) replay_.reset();
        look::beside("Resume");
        if (look::button("Resume", look::Button::plain, session.status == status::stopped && idle))
            desk.attempt([&] { desk.resume(session); });
        look::beside("Withdraw…");
        if (look::button("Withdraw…", look::Button::plain, idle)) {
            confirmation_.clear();
            desk.attempt([&] { holding_ = outputs_holding(desk, session); });
            ImGui::OpenPopup("Erase this participant?");
        }
        draw_withdrawal(desk, session);
        person_.draw(desk, session);
    }

    void draw_withdrawal(Desk& desk, const Session& session) {
        if (!look::begin_dialogue("Erase this participant?")) return;
        look::text(
            fmt::format("Every {} session of {}, with its fits, is erased for good, and leaves the study's report. "
                        "Other booths' copies and backups "
                        "are not touched.",
                        session.kind, session.participant));
        if (!holding_.empty()) {
            look::text("They are also in:");
            look::hint(some_of(holding_));
            for (const auto& [remedy, label] : {std::pair{Remedy::remake, "Make those again without them"},
                                                {Remedy::remove, "Remove those"},
                                                {Remedy::keep, "Keep those as they are"}}) {
                if (ImGui::RadioButton(label, remedy_ == remedy)) remedy_ = remedy;
            }
        }
        look::text("Type the ID to confirm.");
        look::input("##confirmation", confirmation_, look::px(220));
        const bool erase =
            look::button("Erase for good", look::Button::dangerous, confirmation_ == session.participant);
        if (erase) {
            desk.change_data(
                "Erasing", [session, remedy = remedy_](const Lab& lab, const Path& folder, const Work& work) {
                    const std::vector<Session> sessions = sessions_of(lab, folder, session.participant, session.kind);
                    return join(withdraw_participant(
                                    lab, folder, sessions, [&](const Written&) { return remedy; }, work),
                                "\n");
                });
        }
        look::end_dialogue(erase);
    }

    std::string kind_;
    std::string search_;
    int revision_ = 0;
    std::vector<Row> rows_;
    bool unsorted_ = false;
    bool flags_due_ = false;
    QualityFlags flags_;
    Session chosen_;  // with any edits not yet saved
    Session stored_;
    std::string confirmation_;
    Names holding_;
    Remedy remedy_ = Remedy::remake;
    std::optional<Child> replay_;
    PersonView person_;
    Job flagging_;
};

}  // namespace

std::unique_ptr<Screen> participants_screen() { return std::make_unique<ParticipantsScreen>(); }

}  // namespace stakes
