#include "app/cli/sources.hpp"

#include <algorithm>

#include "app/lab/catalogue.hpp"
#include "app/lab/tables.hpp"

namespace stakes {

Options selection_options(SelectionOptions& options) {
    return {{"--kind",
             "Which sessions; the default is the first of these that there is",
             &options.kind,
             false,
             {"real", "pilot", "simulated"}},
            {"--include",
             "Sessions to use that are otherwise left out",
             &options.include,
             false,
             {"stopped", "excluded", "repeats"}},
            {"--task", "Only the task of this name", &options.task}};
}

Options Sources::options(const Lab& lab) {
    reading = plain_reading(lab);
    return Options{{"sources", "A study's folder, or trial tables", &paths}} + reading.options() +
           Options{{"--reading", "A file of flags for trial tables, which those given here add to", &reading_file},
                   {"--save-reading", "A file in which to keep those flags", &save_to}} +
           selection_options(selecting);
}

bool Sources::is_study() const {
    const bool study =
        std::ranges::any_of(paths, [](const std::string& path) { return std::filesystem::is_directory(path); });
    if (study && paths.size() > 1) refuse("give one study, or trial tables. `stakes merge` joins studies.");
    Names for_files;
    for (const Flag& flag : reading.flags()) add_missing(for_files, {flag.name});
    std::erase(for_files, "--set");
    if (!reading_file.empty()) for_files.emplace_back("--reading");
    if (!save_to.empty()) for_files.emplace_back("--save-reading");
    if (study && !for_files.empty()) refuse("{} is a study, and these are for files: {}", paths[0], join(for_files));
    if (!study && (!selecting.kind.empty() || !selecting.include.empty() || !selecting.task.empty()))
        refuse("--kind, --include and --task are for studies; for files, use --where");
    return study;
}

Material Sources::read(const Lab& lab, const Names& models) {
    if (is_study()) {
        selecting.overrides = reading.overrides;
        return study_material(lab, paths[0], selecting);
    }
    if (!reading_file.empty()) reading = load_reading(reading_file, reading);
    if (paths.empty() && reading.wide.empty()) refuse("give a study's folder, trial tables, or --wide ROLE=FILE");
    const Catalogue catalogue(lab, {}, models);
    for (const Experiment& experiment : lab.experiments()) {
        for (const ModelInfo& model : catalogue.chosen(experiment, models))
            add_missing(reading.data_columns, model.columns);
    }
    Material material{select_files(lab, files(), reading)};
    if (!save_to.empty()) save_reading(save_to, reading);
    tell(std::exchange(material.selection.remarks, {}));
    return material;
}

}  // namespace stakes
