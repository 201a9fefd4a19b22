#include <SDL.h>
#include <fmt/core.h>

#include <algorithm>

#include "app/console/look.hpp"
#include "app/console/person_view.hpp"
#include "app/console/picker.hpp"
#include "app/lab/exporting.hpp"
#include "app/lab/housekeeping.hpp"
#include "app/lab/simulating.hpp"
#include "app/report/producing.hpp"
#include "app/report/report.hpp"
#include "app/report/upkeep.hpp"

namespace stakes {
namespace {

// What results depend on: the data, the exclusion rules in the saved design, and the kind of session.
using Version = std::tuple<int, int, std::string>;
Version version_of(const Desk& desk) {
    return {desk.data_revision, desk.draft ? desk.draft->saved_revision() : 0, desk.kind};
}

class ResultsScreen : public Screen {
public:
    void draw(Desk& desk) override {
        look::title("Results");
        const bool idle = desk.idle();
        desk.choose_kind();
        const auto usable = [&](const Session& each) { return each.kind == desk.kind && each.counts(); };
        const bool analysable = std::ranges::any_of(desk.sessions, usable);
        draw_actions(desk, idle, analysable);
        if (!analysable) {
            look::empty_state("No complete sessions yet",
                              "Results appear as soon as one participant has finished. To see what they will look "
                              "like, simulate some; they are kept apart from real data.");
            if (look::button("Simulate 30 participants", look::Button::primary, idle)) {
                desk.change_data("Simulating", [](const Lab& lab, const Path& folder, const Work& work) {
                    record_simulation(lab, folder, {}, work);
                    return "";
                });
            }
            return;
        }
        if (desk.machine.hide_conditions)
            return look::empty_state(
                "Results are hidden",
                "They would give the conditions away. Untick \"Hide conditions from me\" on the Run page.");
        const Version wanted = version_of(desk);
        if (wanted != asked_ && idle) analyse(desk);
        if (wanted != shown_) {
            look::empty_state(
                idle                    ? "Not analysed"
                : desk.anyone_playing() ? "A session is running"
                                        : "Analysing…",
                desk.anyone_playing() ? "Results wait until it has ended, so that it has the machine to itself." : "");
            if (idle && look::button("Analyse", look::Button::primary)) analyse(desk);
            return;
        }
        draw_chapters(desk);
    }

private:
    void analyse(Desk& desk) {
        asked_ = version_of(desk);
        desk.job.start("Analysing", [this, asked = asked_, lab = desk.lab, folder = desk.folder](const Work& work) {
            const auto report = std::make_shared<Report>(compile_study_report(
                *lab, folder, {.kind = std::get<std::string>(asked)}, {.most_portraits = 0}, work));
            return [this, asked, report] {
                shown_ = asked;
                stamp_ = report->stamp;
                notes_ = join(report->remarks, " ");
                chapters_.show(std::move(report->chapters));
            };
        });
    }

    void draw_actions(Desk& desk, bool idle, bool analysable) {
        if (look::button("Open the report", look::Button::plain, idle && analysable)) {
            desk.job.start("Writing the report", [&desk, kind = desk.kind, folder = desk.folder](const Work& work) {
                write_output(*desk.lab, folder, usual_report(folder, {.kind = kind}), work);
                return [&desk, file = report_file(folder)] {
                    desk.tell("The report is at " + file.string());
                    SDL_OpenURL(file_uri(file).c_str());
                };
            });
        }
        ImGui::SameLine();
        Names formats = export_formats;
        formats.emplace_back("figures and tables");
        ImGui::BeginDisabled(!idle || desk.sessions.empty());
        if (std::string format; look::choice("##export", format, formats, look::px(180), "Export…")) {
            desk.change_data("Exporting",
                             [format, kind = desk.kind](const Lab& lab, const Path& folder, const Work& work) {
                                 const Path out = unused_path(folder, "export-" + format.substr(0, format.find(' ')));
                                 const Product product = named<Product>(format).value_or(Product::exhibits);
                                 write_output(lab, folder, {product, out, {.kind = kind}}, work);
                                 return "Exported to " + out.string();
                             });
        }
        ImGui::EndDisabled();
        ImGui::SameLine();
        if (look::button("Merge another booth…", look::Button::plain, idle)) picker_.open(desk.folder.parent_path());
        for (const Path& other : picker_.draw("The other booth's copy of this study", "Merge")) {
            desk.change_data("Merging", [other](const Lab& lab, const Path& folder, const Work& work) {
                const Merged merged = merge_study(lab, folder, other);
                Names news{merge_summary(merged)};
                add_missing(news, merged.conflicts);
                if (merged.changed_any()) add_missing(news, follow_changes(lab, folder, true, work));
                return join(news, "\n");
            });
        }
    }

    void draw_chapters(Desk& desk) {
        if (!stamp_.empty())
            look::notice(stamp_ + (desk.kind == kind::simulated ? ": no person made these choices."
                                                                : ": kept apart from real sessions."),
                         look::warning);
        look::hint(notes_);
        if (!ImGui::BeginTabBar("chapters")) return;
        chapters_.draw_tabs();
        look::tab("Each person", [&] { draw_person(desk); });
        ImGui::EndTabBar();
    }

    void draw_person(Desk& desk) {
        std::vector<const Session*> people;
        for (const Session& each : desk.sessions) {
            if (each.kind == desk.kind && each.trials > 0) people.push_back(&each);
        }
        if (look::button("←", look::Button::plain, person_index_ > 0)) --person_index_;
        ImGui::SameLine();
        if (look::button("→", look::Button::plain, person_index_ + 1 < people.size())) ++person_index_;
        person_index_ = std::min(person_index_, people.size() - 1);
        const Session& session = *people[person_index_];
        ImGui::SameLine();
        look::text(
            fmt::format("{} ({}), {} of {}", session.participant, session.condition, person_index_ + 1, people.size()),
            look::Face::strong);
        person_.draw(desk, session);
    }

    Version asked_;
    Version shown_;
    std::string stamp_;
    std::string notes_;
    ChaptersView chapters_;
    std::size_t person_index_ = 0;
    PersonView person_;
    Picker picker_{Picker::Wanted::study};
};

}  // namespace

std::unique_ptr<Screen> results_screen() { return std::make_unique<ResultsScreen>(); }

}  // namespace stakes
