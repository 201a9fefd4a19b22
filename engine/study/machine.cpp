#include "engine/study/machine.hpp"

#include <glib.h>

#include <numbers>

#include "engine/core/error.hpp"
#include "engine/study/reading.hpp"
#include "engine/study/writing.hpp"

namespace stakes {

double Machine::pixels_per_degree(int screen_width_px) const {
    const double cm_per_degree = 2 * distance_cm.value_or(missing) * std::tan(std::numbers::pi / 360);
    return cm_per_degree * screen_width_px / screen_width_cm.value_or(missing);
}

void Machine::use_screen(int number) {
    if (std::exchange(screen, number) != number) screen_width_cm.reset();
}

void Machine::describe(SettingVisitor& visitor) {
    visitor.field(
        {"booth",
         "Names this machine in the data. Each booth balances its own conditions. Empty takes the host's name."},
        &booth);
    visitor.field({"screen", "Which screen participants use.", "", 1, 16}, &screen);
    visitor.field({"screen_width_cm", "The width of that screen's picture.", "cm", 10, 1000}, &screen_width_cm);
    visitor.field({"measured_screen", "The screen that has this width. Stakes fills it in, and asks again on another."},
                  &measured_screen);
    visitor.field({"distance_cm", "From the participant's eyes to the screen.", "cm", 10, 1000}, &distance_cm);
    visitor.field({"port", "The serial port for triggers, such as /dev/ttyUSB0."}, &port);
    visitor.field({"baud", "That port's speed.", "bits/s", 300, 4e6}, &baud);
    visitor.field({"hide_conditions", "Keep the experimenter blind: the console shows no conditions, fits or results."},
                  &hide_conditions);
    visitor.field({"recent_studies", "What the console offers to open."}, &recent_studies);
}

Path machine_file() { return config_folder() / "machine.toml"; }

Machine load_machine() {
    Machine machine;
    const Path file = machine_file();
    if (std::filesystem::exists(file)) {
        const auto describe = [&](SettingVisitor& visitor) { machine.describe(visitor); };
        refuse_problems(read_settings(read_settings_file(file), file.string(), describe), file.string());
    }
    if (machine.booth.empty()) machine.booth = g_get_host_name();
    return machine;
}

std::string check_machine(Machine machine) {
    const auto describe = [&](SettingVisitor& visitor) { machine.describe(visitor); };
    std::string text = to_toml(setting_tree(describe), "", Comments::with);
    for (const Problem& problem : read_settings(text, "machine.toml", describe)) refuse("{}", problem.message);
    return text;
}

void save_machine(const Machine& machine) { write_file(machine_file(), check_machine(machine)); }

}  // namespace stakes
