#include <algorithm>
#include <iostream>
#include <thread>

#include "app/cli/machine_options.hpp"

#include "app/lab/conducting.hpp"
#include "app/lab/fitting.hpp"
#include "app/lab/housekeeping.hpp"
#include "app/lab/timing_summary.hpp"
#include "app/report/producing.hpp"
#include "engine/analysis/fit_table.hpp"
#include "engine/table/writing.hpp"

namespace stakes {
namespace {

// The console's way to pause and stop. The thread may be blocked when the program ends, so it shares the controls.
void obey_standard_input(const std::shared_ptr<Controls>& controls) {
    std::thread([controls] {
        for (std::string line; std::getline(std::cin, line);) {
            controls->held = line == "pause";
            if (line == "stop") controls->stop = true;
        }
        controls->held = false;  // nobody is left to lift a pause
    }).detach();
}

struct RunSession : Command {
    std::string folder;
    SessionRequest request;
    MachineOptions given;
    bool controlled = false;

    Options options(const Lab& /*lab*/) override {
        return Options{
                   study_option(folder),
                   {"--participant", "The participant's ID", &request.participant, true},
                   {"--condition", "Use this one, and not the next in the balance", &request.condition},
                   {"--group", "The group that the participant belongs to, if the study has groups", &request.group},
                   {"--resume", "Go on with this participant's stopped session", &request.resume},
                   {"--after-gap",
                    "Resume without asking, even in the middle of a learning task that was left hours ago",
                    &request.after_gap},
                   {"--again", "A further visit by a participant who has a session already", &request.again},
                   {"--pilot", "Run in a marked window on any display; kept apart from real data", &request.pilot},
                   {"--controlled", "Obey the lines pause, continue and stop on standard input", &controlled}} +
               given.options();
    }

    int run(const Lab& lab, const Work& work) override {
        if (request.resume && request.again) refuse("choose --resume or --again, not both");
        if (request.after_gap && !request.resume) refuse("--after-gap goes with --resume");
        request.folder = folder;
        given.apply();
        const auto controls = std::make_shared<Controls>();
        if (controlled) obey_standard_input(controls);
        const Session session = conduct_asking(lab, *controls);
        Store store = lab.open(folder, Store::Access::glance);
        const Study study = lab.stored_design(store, session.design);
        if (session.status == status::declined) {
            print(fmt::format("Session {} ({}): {} declined consent, so nothing more was asked or recorded.\nPay: {}\n",
                              session.id, session.kind, session.participant, study.pay.text(session.pay)));
            return 0;
        }
        print(fmt::format("Session {} ({}) of {} is {}, with {}.\nPay: {}\n{}\n", session.id, session.kind,
                          session.participant, session.status, counted(session.trials, "trial"),
                          study.pay.text(session.pay), timing_summary(store, session.id)));
        if (session.status != status::complete) {
            tell(fmt::format("To go on, give the same command with --resume{}.",
                             request.again ? " in place of --again" : ""));
            return 0;
        }
        controls->stop = false;  // from here on it skips the analysis
        try {
            fit_and_report(lab, store, session, {work.threads, work.report, &controls->stop});
        } catch (const Cancelled&) {
            tell("The session is saved. `stakes fit` makes its fits.");
        } catch (const std::exception& error) {
            fail("the session is saved, but its analysis failed: {}. `stakes fit` tries again.", cause_of(error));
        }
        return 0;
    }

    Session conduct_asking(const Lab& lab, const Controls& controls) {
        const Announce announce = [this](const Message& message) { stakes::announce(message, json_messages); };
        try {
            return conduct(lab, request, given.machine, controls, announce);
        } catch (const LongGap& gap) {
            if (json_messages) announce({Message::Kind::long_gap, gap.cause});
            const std::string answer = controlled ? "" : fold(ask(gap.cause + " Go on? [y/N]").value_or(""));
            if (answer != "y" && answer != "yes") throw;
            request.after_gap = true;
            return conduct_asking(lab, controls);
        } catch (const NotCalibrated&) {
            const auto length = [](const char* question) {
                return to_number(replace_all(ask(question).value_or(""), ",", "."));
            };
            Machine& machine = given.machine;
            if (machine.calibrated() || !machine.screen_width_cm) {
                given.width_cm = length("How wide is this screen's picture, in cm?");
                if (!given.width_cm) throw;
            }
            if (!machine.distance_cm) machine.distance_cm = length("How far is it from the participant's eyes, in cm?");
            if (!machine.distance_cm) throw;
            given.apply();
            return conduct(lab, request, given.machine, controls, announce);
        }
    }

    void fit_and_report(const Lab& lab, Store& store, const Session& session, const Work& work) const {
        Selection selection = select_sessions(lab, store, {.session = session.id});
        const std::vector<Fits> fits = fit_selection(lab, selection, &store, {}, work);
        tell(selection.model_problems);
        tell(store_fits(selection, store));
        for (std::size_t at = 0; at < fits.size(); ++at) {
            for (std::size_t play = 0; play < fits[at].size() && !fits[at][play].empty(); ++play)
                print(fmt::format("\n{}\n{}", selection.datasets[at].people[play].task,
                                  to_aligned(readable_fits(fits[at][play]), "  ")));
        }
        // A pilot must not replace the report of a study's real data.
        std::vector<Session> all = store.sessions();
        if (session.kind != kind::real && std::ranges::count(all, kind::real, &Session::kind) > 0) return;
        std::erase_if(all, [&](const Session& other) { return other.kind != session.kind || !other.counts(); });
        try {
            write_output(lab, folder, usual_report(folder, {.include = all.empty() ? Names{"repeats"} : Names()}),
                         work);
            tell(fmt::format("\nThe report is at {}", report_file(folder).string()));
        } catch (const InputError& error) {
            tell(fmt::format("\nThe report was not refreshed: {}", error.what()));
        }
    }
};

}  // namespace

std::unique_ptr<Command> command::run() { return std::make_unique<RunSession>(); }

}  // namespace stakes
