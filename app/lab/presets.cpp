#include "app/lab/presets.hpp"

#include "app/lab/simulating.hpp"
#include "engine/core/error.hpp"
#include "engine/study/reading.hpp"
#include "engine/study/writing.hpp"

namespace stakes {

const std::vector<Preset>& presets() {
    static const std::vector<Preset> all{
        {"demo", "20 card draws and 16 sell/wait trials, in about two minutes"},
        {"ratio-difference-1", "Worthy's Experiment 1: 80 draws, with the same cards plain, shifted or scaled"},
        {"ratio-difference-2", "Worthy's Experiment 2: the better deck changes every ten draws"},
        {"card-draws", "80 draws from decks that change as they are drawn from"},
        {"sell-wait", "Höft's 2 × 2 × 2 design: 480 trials of random dots"},
    };
    return all;
}

Study preset_study(const Lab& lab, const std::string& preset) {
    if (index_of(names_of(presets()), preset) < 0)
        refuse("there is no preset {}. {}", preset, suggest(preset, names_of(presets())));
    return read_study(asset("presets/" + preset + ".toml"), preset, lab.types());
}

void make_study(const Lab& lab, const Path& folder, const std::string& preset) {
    const Study study = preset_study(lab, preset);
    if (std::filesystem::exists(study_file(folder)) || std::filesystem::exists(data_file(folder)))
        refuse("{} is a study already. Choose another folder.", folder.string());
    if (std::filesystem::is_regular_file(folder))
        refuse("{} is a file. A study is a folder; choose another name.", folder.string());
    write_file(
        study_file(folder),
        fmt::format(
            "# A Stakes study, from the preset {}. After an edit, run `stakes check` on this folder.\n"
            "# Each session keeps the design that it ran with, so editing this file never changes old data.\n\n{}",
            preset, to_toml(study, Comments::with)));
}

Path demo_study(const Lab& lab, const Work& work) {
    Path folder = data_folder() / "demo";
    if (!std::filesystem::exists(study_file(folder))) make_study(lab, folder, "demo");
    if (!has_data(data_file(folder)) || lab.open(folder, Store::Access::glance).sessions().empty())
        record_simulation(lab, folder, {.participants = 12}, work);
    return folder;
}

}  // namespace stakes
