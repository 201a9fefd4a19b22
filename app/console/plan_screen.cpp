#include <algorithm>

#include "app/console/desk.hpp"
#include "app/console/findings_view.hpp"
#include "app/console/look.hpp"
#include "app/lab/planning.hpp"
#include "engine/core/error.hpp"

namespace stakes {
namespace {

Names words_in(const std::string& text) {
    Names words = split(replace_all(text, ",", " "), ' ');
    std::erase(words, "");
    return words;
}

class PlanScreen : public Screen {
public:
    void draw(Desk& desk) override {
        look::title("Plan", "Simulated participants play the design as it stands. Nothing is recorded.");
        if (!desk.draft || !desk.draft->valid())
            return look::empty_state("The design has a problem", "Mend it on the Design page first.");
        if (std::exchange(study_revision_, desk.study_revision) != desk.study_revision) view_.clear();
        const std::shared_ptr<const Study> study = desk.draft->study();
        const Names tasks = names_of(study->declared_tasks);
        if (index_of(tasks, task_) < 0) task_ = tasks[0];
        Names models = model_names(desk, study->declared_tasks[index_of(tasks, task_)].type);
        models.insert(models.begin(), {"", "all"});
        if (index_of(models, model_) < 0) model_.clear();

        look::label("Task and model");
        look::choice("##task", task_, tasks, look::px(200));
        ImGui::SameLine();
        look::choice("##model", model_, models, look::px(220), "The usual models");
        look::label("Parameters");
        look::input("##parameters", parameters_, look::px(430), 1, "Optional: NAME=VALUE or NAME=LOW:HIGH");
        look::label("Second group");
        look::input("##versus", versus_, look::px(430), 1, "For power, in the same form; empty compares conditions");
        look::label("Simulated people");
        look::input("##people", people_, look::px(120), 1, "Usual");
        look::label("");
        for (const Planner& planner : planners()) {
            if (look::button(planner.title.c_str(), look::Button::primary, desk.idle()))
                desk.attempt([&] { start(desk, study, planner); });
            ImGui::SameLine();
        }
        ImGui::NewLine();
        look::gap();
        if (view_.empty()) {
            look::empty_state("Ask before you run",
                              "Predictions show how each model would behave in each condition. Recovery shows whether "
                              "this design can tell "
                              "parameters and models apart. Power shows how many participants an effect needs.");
        }
        view_.draw();
    }

private:
    // The study's folder is read again now and then, so that a model appears soon after its file is saved.
    Names model_names(const Desk& desk, const std::string& type) {
        if (!catalogue_ || now_ns() > read_ns_ + second_ns) {
            catalogue_.emplace(*desk.lab, desk.folder);
            read_ns_ = now_ns();
        }
        for (const std::string& problem : catalogue_->problems()) look::notice(problem, look::warning);
        return names_of(catalogue_->of(desk.lab->experiment(type)));
    }

    void start(Desk& desk, const std::shared_ptr<const Study>& study, const Planner& planner) {
        const double people = trim(people_).empty() ? planner.participants : to_number(people_).value_or(missing);
        if (!(people >= 2 && people <= 1e6) || people != std::round(people))
            refuse("the number of simulated people must be a whole number from 2 to 1000000");
        PlanOptions options{{static_cast<int>(people), model_.empty() ? Names() : Names{model_}, words_in(parameters_)},
                            task_};
        options.folder = desk.folder;
        if (planner.plan == power) options.versus = words_in(versus_);
        desk.message.clear();
        desk.job.start(planner.title, [this, study, options, &planner, lab = desk.lab](const Work& work) {
            return [this, found = planner.plan(*lab, *study, options, work)] { view_.show(found); };
        });
    }

    int study_revision_ = 0;
    std::optional<Catalogue> catalogue_;
    Nanoseconds read_ns_ = 0;
    std::string task_;
    std::string model_;
    std::string parameters_;
    std::string versus_;
    std::string people_;
    FindingsView view_;
};

}  // namespace

std::unique_ptr<Screen> plan_screen() { return std::make_unique<PlanScreen>(); }

}  // namespace stakes
