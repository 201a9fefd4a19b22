#pragma once

#include "engine/core/files.hpp"
#include "engine/core/settings.hpp"

namespace stakes {

// What belongs to a booth and not to a study. It is kept in the user's configuration folder.
struct Machine {
    std::string booth;
    int screen = 1;
    std::optional<double> screen_width_cm;
    std::string measured_screen;  // the one whose width that is; empty until a session has used it
    std::optional<double> distance_cm;
    std::string port;
    int baud = 115'200;
    bool hide_conditions = false;
    Names recent_studies;

    bool calibrated() const { return screen_width_cm && distance_cm; }
    double pixels_per_degree(int screen_width_px) const;  // NaN unless calibrated
    void use_screen(int number);                          // forgets the width of another
    void describe(SettingVisitor& visitor);
    bool operator==(const Machine&) const = default;
};

Path machine_file();
Machine load_machine();
// Both throw InputError if a value is out of range. The first returns the text that the second writes.
std::string check_machine(Machine machine);
void save_machine(const Machine& machine);

}  // namespace stakes
