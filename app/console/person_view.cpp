#include "app/console/person_view.hpp"

#include "app/console/look.hpp"
#include "app/lab/fitting.hpp"
#include "app/report/report.hpp"

namespace stakes {

void PersonView::draw(Desk& desk, const Session& session) {
    if (desk.machine.hide_conditions) return look::hint("Fits are hidden, because they could give the condition away.");
    if (session.trials == 0 || session.status == status::running)
        return look::hint("Fits appear once the session has ended with some trials.");
    if (session.uuid != shown_.uuid || session.trials != shown_.trials) {
        if (desk.anyone_playing()) return look::hint("Fits wait until the running session has ended.");
        shown_ = session;
        view_.clear();
        fitting_.start("Fitting", [this, lab = desk.lab, folder = desk.folder, id = session.id](const Work& work) {
            Store store = lab->open(folder, Store::Access::glance);
            Selection selection = select_sessions(*lab, store, {.session = id});
            const std::vector<Fits> fits = fit_selection(*lab, selection, &store, {}, work);
            store_fits(selection, store);
            Findings findings{selection.model_problems};
            for (std::size_t at = 0; at < fits.size(); ++at) {
                const Dataset& data = selection.datasets[at];
                for (std::size_t play = 0; data.experiment->fitting && play < data.people.size(); ++play) {
                    findings.sections.push_back(portrait_section(data, data.people[play], fits[at][play], work));
                    findings.sections.back().title = data.people[play].task;
                }
            }
            findings.stamp(selection.stamp());
            return [this, findings] { view_.show(findings); };
        });
    }
    desk.attempt([&] { fitting_.poll(); });
    if (fitting_.busy()) {
        const auto [what, share] = fitting_.progress();
        look::hint(what);
        ImGui::ProgressBar(share, {look::px(260), look::px(8)}, "");
        if (look::button("Cancel")) fitting_.cancel();
        desk.animating = true;
    }
    view_.draw();
}

}  // namespace stakes
