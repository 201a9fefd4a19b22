#pragma once

#include "app/lab/lab.hpp"

namespace stakes {

struct Preset {
    std::string name;
    std::string help;

    void describe(SettingVisitor& visitor);
};

// Those of assets/presets.toml.
const std::vector<Preset>& presets();
Study preset_study(const Lab& lab, const std::string& preset);

// Writes the preset with every setting spelt out and explained. Never overwrites a study.
void make_study(const Lab& lab, const Path& folder, const std::string& preset);

// A demo with simulated participants, in the user's data folder. Made on first use.
Path demo_study(const Lab& lab, const Work& work);

}  // namespace stakes
