#pragma once

#include "app/console/person_view.hpp"

namespace stakes {

// The session that the console started: its progress while it runs, and then its pay and fits.
class SessionView {
public:
    void draw(Desk& desk);

private:
    struct LiveData {
        Table latest;
        std::string task;
        int planned = 1;
        std::string pay;
        std::string timing;
    };

    void refresh(Desk& desk, const Session& session);
    void draw_running(Desk& desk, Child& child, const Session* session);
    void draw_ended(Desk& desk, const Child& child, const Session* session);

    Session seen_;
    LiveData live_;
    bool held_ = false;
    bool fits_shown_ = false;
    PersonView person_;
    Job reading_;
};

}  // namespace stakes
