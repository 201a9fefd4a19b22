#pragma once

#include "app/cli/command.hpp"
#include "engine/study/machine.hpp"

namespace stakes {

// Flags that set this machine up.
struct MachineOptions {
    Machine machine = load_machine();
    int screen = machine.screen;
    std::optional<double> width_cm;

    Options options() {
        return {bounded("--screen-width-cm", "The width of the screen's picture", &width_cm, 10, 1000),
                bounded("--distance-cm", "From the participant's eyes to the screen", &machine.distance_cm, 10, 1000),
                bounded("--screen", "Which screen participants use, from 1", &screen, 1, 16),
                {"--port", "The serial port for triggers", &machine.port},
                bounded("--baud", "That port's speed", &machine.baud, 300, 4e6),
                {"--booth", "This machine's name in the data", &machine.booth}};
    }

    void apply() {
        machine.use_screen(screen);
        if (width_cm) {
            machine.screen_width_cm = width_cm;
            machine.measured_screen.clear();
        }
    }
};

}  // namespace stakes
