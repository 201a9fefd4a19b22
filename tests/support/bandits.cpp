#include "tests/support/bandits.hpp"

#include "app/lab/presets.hpp"
#include "engine/figure/drawing.hpp"

namespace stakes {

std::string bandit_toml(const std::string& settings) {
    return "[[task]]\ntype = \"bandit\"\npractice_trials = 0\nwords.instructions = []\n" + settings + '\n';
}

bandit::Design bandit_design(const std::string& settings) {
    return bandit::design_of(*study_from(bandit_toml(settings)).tasks[0].settings);
}

bandit::Design preset_design(const std::string& preset) {
    return bandit::design_of(*preset_study(lab(), preset).tasks[0].settings);
}

std::string picture_of(std::uint32_t colour, int side) {
    return to_png({side, side, std::vector<std::uint32_t>(static_cast<std::size_t>(side) * side, colour)});
}

void take_any_card(FakeDisplay& display) {
    display.act = [&display, random = Random(1, "buttons")](const Attempt& attempt, int frame,
                                                            const Scene& scene) mutable {
        if (attempt.type != "bandit") return false;
        const auto places = static_cast<int>(scene.targets.size());
        for (int tried = 0, first = frame == 20 ? random.below(places) : -1; first >= 0 && tried < places; ++tried)
            display.press(button_key((first + tried) % places), display.now());
        return true;
    };
}

}  // namespace stakes
