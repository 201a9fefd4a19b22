#pragma once

#include "app/console/desk.hpp"
#include "app/console/findings_view.hpp"

namespace stakes {

// One session's fits, drawn over its behaviour.
class PersonView {
public:
    void draw(Desk& desk, const Session& session);

private:
    Session shown_;
    FindingsView view_;
    Job fitting_;
};

}  // namespace stakes
