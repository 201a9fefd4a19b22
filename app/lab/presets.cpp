#include "app/lab/presets.hpp"

#include "app/lab/simulating.hpp"
#include "engine/core/error.hpp"
#include "engine/study/reading.hpp"
#include "engine/study/writing.hpp"

namespace stakes {

void Preset::describe(SettingVisitor& visitor) {
    visitor.field({"name"}, &name);
    visitor.field({"help"}, &help);
}

const std::vector<Preset>& presets() {
    static const std::vector<Preset> all = [] {
        constexpr std::string_view file = "presets.toml";
        std::vector<Preset> listed;
        refuse_problems(
            read_settings(asset(file), file, [&](SettingVisitor& visitor) { visitor.list({"preset"}, listed); }), file);
        return listed;
    }();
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
