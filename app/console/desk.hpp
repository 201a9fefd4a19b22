#pragma once

#include "app/console/child.hpp"
#include "app/console/job.hpp"
#include "app/lab/draft.hpp"
#include "app/lab/enrolment.hpp"
#include "engine/display/window.hpp"
#include "engine/study/machine.hpp"

namespace stakes {

enum class Place { start, design, plan, run, participants, results, tables };

// What the console's pages share: the open study, its sessions, and whatever is running.
class Desk {
public:
    Desk(const Lab& the_lab, const Window& the_window) : lab(&the_lab), window(&the_window) {}

    const Lab* lab;
    const Window* window;
    Machine machine = load_machine();
    Place place = Place::start;
    Path folder;
    std::optional<Draft> draft;
    std::vector<Session> sessions;
    std::string kind;        // of those on show
    int study_revision = 0;  // rises when another study is opened,
    int data_revision = 0;   // and this when its data change too
    std::string message;
    bool message_is_error = false;
    bool animating = false;  // a page sets it on each frame that needs another soon

    std::optional<Child> session;  // the one started from here, until its results are put away
    SessionRequest request;
    std::int64_t first_new_session = 0;  // its id will be no lower
    Job job;                             // the one that the status bar shows

    void open(const Path& study, Place at);
    void save_design();
    void start_session(const SessionRequest& wanted);
    void resume(const Session& stopped, bool after_gap = false);
    // Runs `change` as the job, and then shows what it returns.
    void change_data(const std::string& title,
                     const std::function<std::string(const Lab&, const Path&, const Work&)>& change);
    // The stored session of `request`, or null if it never began.
    const Session* started_session() const;
    bool session_running() const { return session && !session->succeeded(); }
    // Whether started from here or not. Heavy work waits, since it could cost the participant frames.
    bool anyone_playing() const;
    bool idle() const { return !job.busy() && !anyone_playing(); }
    // Draws the choice among the kinds of session that the study has.
    void choose_kind();
    void tell(std::string news);
    // Looks for changes on the disk. Returns whether there were any.
    bool watch();
    void poll();
    // The condition, unless the experimenter is to stay blind to it.
    std::string shown_condition(const Session& of) const { return machine.hide_conditions ? "hidden" : of.condition; }

    // Shows what `action` throws in the status bar.
    void attempt(const std::function<void()>& action);

private:
    std::filesystem::file_time_type data_time_;
    bool was_locked_ = false;
    std::size_t heard_ = 0;  // bytes of the session's output
    std::string chosen_kind_;
    Job listing_;
};

class Screen {
public:
    virtual ~Screen() = default;
    virtual void draw(Desk& desk) = 0;
};

std::unique_ptr<Screen> start_screen();
std::unique_ptr<Screen> design_screen();
std::unique_ptr<Screen> plan_screen();
std::unique_ptr<Screen> run_screen();
std::unique_ptr<Screen> participants_screen();
std::unique_ptr<Screen> results_screen();
std::unique_ptr<Screen> tables_screen();

}  // namespace stakes
