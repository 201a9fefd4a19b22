#include "app/cli/sources.hpp"

#include <algorithm>

#include "app/lab/catalogue.hpp"
#include "engine/core/error.hpp"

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
    Options task_flags;
    for (const Experiment& experiment : lab.experiments()) {
        for (Option flag : experiment.importing ? experiment.importing->flags() : Options()) {
            const auto [values, fresh] = importing.task_flags.try_emplace(flag.name);
            flag.target = &values->second;
            if (fresh) task_flags.push_back(std::move(flag));
        }
    }
    return Options{{"sources", "A study's folder, or trial tables", &paths, true},
                   {"--set", "NAME=VALUE: change a setting of the task, with a dot between nested names",
                    &selecting.overrides},
                   {"--column", "ROLE=NAME: the file's column for a role; ROLE= uses none", &importing.columns},
                   {"--where", "COLUMN=VALUE or COLUMN!=VALUE: which of the file's rows to use", &importing.where},
                   {"--missing", "A code that marks a missed trial, as in --missing=-1", &importing.missing},

                   {"--encoding", "Of the files, if not UTF-8: WINDOWS-1252 or UTF-16, say", &importing.encoding},
                   {"--decimal",
                    "The files' decimal mark, where it could be either",
                    &importing.decimal,
                    false,
                    {"point", "comma"}}} +
           task_flags + selection_options(selecting);
}

bool Sources::is_study() const {
    const bool study =
        std::ranges::any_of(paths, [](const std::string& path) { return std::filesystem::is_directory(path); });
    if (study && paths.size() > 1) refuse("give one study, or trial tables. `stakes merge` joins studies.");
    Names file_flags{"--column", "--where", "--missing"};
    bool any_given = !importing.columns.empty() || !importing.where.empty() || !importing.missing.empty();
    for (const auto& [flag, values] : importing.task_flags) {
        file_flags.push_back(flag);
        any_given = any_given || !values.empty();
    }
    if (study && any_given) refuse("{} is a study, and these are for files: {}", paths[0], join(file_flags));
    if (!study && (!selecting.kind.empty() || !selecting.include.empty() || !selecting.task.empty()))
        refuse("--kind, --include and --task are for studies; for files, use --where");
    return study;
}

Material Sources::read(const Lab& lab, const Names& models) const {
    if (is_study()) return study_material(lab, paths[0], selecting);
    ImportOptions options = importing;
    const Catalogue catalogue(lab, {}, models);
    for (const Experiment& experiment : lab.experiments()) {
        for (const ModelInfo& model : catalogue.chosen(experiment, models))
            add_missing(options.data_columns, model.columns);
    }
    return {select_files(lab, std::vector<Path>(paths.begin(), paths.end()), options, selecting.overrides)};
}

}  // namespace stakes
