#include <SDL.h>
#include <glib.h>

#include "app/console/desk.hpp"
#include "app/console/findings_view.hpp"
#include "app/console/look.hpp"
#include "app/console/picker.hpp"
#include "app/console/reading_form.hpp"
#include "app/lab/housekeeping.hpp"
#include "app/report/table_results.hpp"

namespace stakes {
namespace {

// What came of reading the files one way.
struct Attempted {
    Glimpse glimpse;
    std::shared_ptr<Material> material;  // null if they were refused
    Names lines;                         // what was understood, or the cause
    Fixes fixes;
};

Attempted attempt_reading(const Lab& lab, const std::vector<Path>& files, const Reading& reading) {
    Attempted made;
    try {
        made.glimpse = glimpse_file(lab, files[0], reading);
        made.material = std::make_shared<Material>(Material{select_files(lab, files, reading)});
        made.lines = made.material->selection.remarks;
    } catch (const Doubt& doubt) {
        made.lines = {doubt.what()};
        made.fixes = doubt.fixes;
    } catch (const InputError& error) {
        made.lines = {error.what()};
    }
    return made;
}

class TablesScreen : public Screen {
public:
    void draw(Desk& desk) override {
        look::title("Import", "Fit the trials of another program or another lab. The files are never changed.");
        draw_actions(desk);
        if (files_.empty())
            return look::empty_state("No files yet",
                                     "Choose one table, or one for each participant: CSV, TSV, Excel (.xlsx) or JSON.");
        if (changed_ && !desk.anyone_playing()) read(desk);
        if (!stamp_.empty()) look::notice(stamp_, look::warning);
        if (!ImGui::BeginTabBar("chapters")) return;
        look::tab("Reading", [&] { draw_reading(desk); });
        chapters_.draw_tabs(std::exchange(fresh_results_, false));
        ImGui::EndTabBar();
    }

private:
    Path nearby() const { return files_.empty() ? Path(g_get_home_dir()) : files_[0].parent_path(); }
    bool is_read() const { return attempted_.material && !changed_; }

    void draw_actions(Desk& desk) {
        if (look::button("Choose files…", files_.empty() ? look::Button::primary : look::Button::plain))
            files_picker_.open(nearby());
        if (std::vector<Path> chosen = files_picker_.draw("Trial tables", "Read"); !chosen.empty()) {
            files_ = std::move(chosen);
            reading_ = plain_reading(*desk.lab);
            attempted_ = {};
            changed_ = true;
        }
        ImGui::SameLine();
        if (look::button("Join a table of people…", look::Button::plain, !files_.empty()))
            people_picker_.open(nearby());
        for (const Path& file : people_picker_.draw("A table with a row for each participant", "Join")) {
            reading_.people = file.string();
            changed_ = true;
        }
        ImGui::SameLine();
        if (look::button("Use a saved reading…", look::Button::plain, !files_.empty())) reading_picker_.open(nearby());
        for (const Path& file : reading_picker_.draw("A saved reading", "Use")) {
            desk.attempt([&] { reading_ = load_reading(file, plain_reading(*desk.lab)); });
            changed_ = true;
        }
        ImGui::SameLine();
        if (look::button("Save the results…", look::Button::plain, is_read() && desk.idle()))
            results_picker_.open(nearby());
        for (const Path& parent : results_picker_.draw("Where to put the folder of results", "Save"))
            save(desk, parent);
    }

    void draw_reading(Desk& desk) {
        Names names;
        for (const Path& file : files_) names.push_back(file.filename().string());
        look::text(some_of(names), look::Face::strong);
        if (changed_) look::hint("Reading waits until the running session has ended.");
        const bool refused = !attempted_.material;
        for (const std::string& line : attempted_.lines) {
            const std::string brief = replace_all(line, (nearby() / "").string(), "");
            refused ? look::notice(brief, attempted_.fixes.empty() ? look::danger : look::warning) : look::text(brief);
        }
        changed_ = ReadingForm::draw_fixes(attempted_.fixes, reading_) || changed_;
        if (!refused && look::button("Fit the models", look::Button::primary, desk.idle())) fit(desk);
        if (attempted_.lines.empty() && desk.idle() && look::button("Read them")) changed_ = true;
        if (!attempted_.glimpse.roles.empty()) {
            look::heading("First rows");
            draw_table(attempted_.glimpse.rows, Headings::as_written);
            look::heading("Roles");
            changed_ = ReadingForm::draw_roles(attempted_.glimpse, reading_) || changed_;
        }
        look::heading("Flags");
        changed_ = form_.draw_flags(reading_) || changed_;
    }

    void read(Desk& desk) {
        changed_ = false;
        attempted_ = {std::move(attempted_.glimpse)};
        chapters_.show({});
        stamp_.clear();
        desk.job.start("Reading", [this, lab = desk.lab, files = files_, reading = reading_](const Work&) {
            return [this, made = attempt_reading(*lab, files, reading)] { attempted_ = made; };
        });
    }

    void fit(Desk& desk) {
        desk.job.start("Analysing", [this, lab = desk.lab, material = attempted_.material](const Work& work) {
            const auto report = std::make_shared<Report>(overview_of_tables(*lab, *material, work));
            return [this, report] {
                stamp_ = report->stamp;
                chapters_.show(std::move(report->chapters));
                fresh_results_ = true;
            };
        });
    }

    void save(Desk& desk, const Path& parent) const {
        desk.job.start("Writing the results", [&desk, parent, files = files_, reading = reading_](const Work& work) {
            return [&desk, folder = save_table_results(*desk.lab, files, reading, parent, work)] {
                desk.tell("The report, the fits and the reading are in " + folder.string());
                SDL_OpenURL(file_uri(report_file(folder)).c_str());
            };
        });
    }

    std::vector<Path> files_;
    Reading reading_;
    bool changed_ = false;  // since they were last read
    Attempted attempted_;
    ReadingForm form_;
    ChaptersView chapters_;
    std::string stamp_;
    bool fresh_results_ = false;
    Picker files_picker_{Picker::Wanted::files};
    Picker people_picker_{Picker::Wanted::file};
    Picker reading_picker_{Picker::Wanted::file};
    Picker results_picker_{Picker::Wanted::folder};
};

}  // namespace

std::unique_ptr<Screen> tables_screen() { return std::make_unique<TablesScreen>(); }

}  // namespace stakes
