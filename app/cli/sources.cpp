#include "app/cli/sources.hpp"

#include <algorithm>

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

Options Sources::options() {
    return Options{{"sources", "A study's folder, or trial tables", &paths, true},
                   {"--set", "NAME=VALUE: change a setting of the task, such as fit.start=first-card",
                    &selecting.overrides},
                   {"--column", "ROLE=NAME: the file's column for a role; ROLE= uses none", &importing.columns},
                   {"--where", "COLUMN=VALUE or COLUMN!=VALUE: which of the file's rows to use", &importing.where},
                   {"--missing", "A code that marks a missed trial, as in --missing=-1", &importing.missing},
                   {.name = "--reward-range",
                    .help = "MIN MAX: the lowest and highest possible reward",
                    .target = &importing.reward_range,
                    .count = 2},
                   bounded("--decks", "How many decks there were, if some are rare or never chosen", &importing.decks,
                           1, 256),
                   {"--encoding", "Of the files, if not UTF-8: WINDOWS-1252 or UTF-16, say", &importing.encoding},
                   {"--decimal",
                    "The files' decimal mark, where it could be either",
                    &importing.decimal,
                    false,
                    {"point", "comma"}}} +
           selection_options(selecting);
}

bool Sources::is_study() const {
    const bool study =
        std::ranges::any_of(paths, [](const std::string& path) { return std::filesystem::is_directory(path); });
    if (study && paths.size() > 1) refuse("give one study, or trial tables. `stakes merge` joins studies.");
    if (study && (!importing.columns.empty() || !importing.where.empty() || !importing.missing.empty() ||
                  !importing.reward_range.empty() || importing.decks > 0)) {
        refuse("--column, --where, --missing, --reward-range and --decks are for files, and {} is a study", paths[0]);
    }
    if (!study && (!selecting.kind.empty() || !selecting.include.empty() || !selecting.task.empty()))
        refuse("--kind, --include and --task are for studies; for files, use --where");
    return study;
}

Selection Sources::read_files(const Lab& lab) const {
    return select_files(lab, std::vector<Path>(paths.begin(), paths.end()), importing, selecting.overrides);
}

}  // namespace stakes
