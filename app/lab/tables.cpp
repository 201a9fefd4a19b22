#include "app/lab/tables.hpp"

#include "app/lab/quality.hpp"
#include "engine/importing/importer.hpp"

namespace stakes {
namespace {

std::vector<const Experiment*> readers_of_tables(const Lab& lab) {
    std::vector<const Experiment*> readers;
    for (const Experiment& experiment : lab.experiments()) {
        if (experiment.importing) readers.push_back(&experiment);
    }
    if (readers.empty()) refuse("none of this program's tasks reads trial tables");
    return readers;
}

// A report is passed on, so it names files without their folders.
std::string reading_paragraph(const Names& notes, std::span<const Path> files, Reading reading) {
    std::string text = join(notes, " ");
    for (const Path& file : files) text = replace_all(std::move(text), file.string(), file.filename().string());
    move_paths(reading, [](const Path& path) { return path.filename(); });
    const Flags flags = reading.flags();
    return text + (flags.empty() ? " No flags were needed." : " The flags were: " + as_typed(flag_words(flags)));
}

Names who_breaks(const Dataset& data, const ExclusionRules& rules) {
    Names names;
    for (const Person& person : rules.any() ? std::span(data.people) : std::span<const Person>()) {
        if (!assess(data, person, rules).broken(rules).empty()) names.push_back(person.label());
    }
    return names;
}

// An export says what kind its sessions were, so that its figures are stamped as the study's are.
std::string kind_of_sessions(const Dataset& data) {
    const Column* kind = data.trials.find("session_kind");
    if (kind == nullptr || kind->levels().empty()) return {};
    Fixes fixes;
    for (const std::string& each : kind->levels())
        fixes.push_back({"For those that are " + each, {{"--where", {"session_kind=" + each}}}});
    if (fixes.size() > 1)
        doubt(fixes, "these files hold {} sessions, which are never pooled.", join(kind->levels(), " and "));
    return kind->levels()[0];
}

}  // namespace

Reading plain_reading(const Lab& lab) {
    Reading reading;
    for (const Experiment& experiment : lab.experiments()) {
        if (experiment.importing) reading.offer(experiment.importing->flags());
    }
    return reading;
}

Selection select_files(const Lab& lab, std::span<const Path> files, const Reading& reading) {
    Selection selection{.rules = reading.rules()};
    for (Imported& imported : import_trials(files, readers_of_tables(lab), reading)) {
        const Dataset& data = imported.data;
        if (const std::string kind = kind_of_sessions(data); !kind.empty()) selection.kind = kind;
        imported.notes.push_back(response_times_sentence(data, selection.rules));
        selection.readings[data.task] = reading_paragraph(imported.notes, files, reading);
        add_missing(selection.remarks, imported.notes);
        add_missing(selection.remarks, imported.remarks);
        if (const Names names = who_breaks(data, selection.rules); !names.empty())
            selection.remarks.push_back(
                fmt::format("The rules exclude {}: {}. A report gives its results with and without them; fits are "
                            "listed for everyone.",
                            counted(names.size(), "participant"), some_of(names)));
        selection.datasets.push_back(std::move(imported.data));
    }
    return selection;
}

Glimpse glimpse_file(const Lab& lab, const Path& file, const Reading& reading) {
    return glimpse(file, readers_of_tables(lab), reading);
}

std::string title_of_files(std::span<const Path> files, const Reading& reading) {
    const Path first =
        std::filesystem::absolute(files.empty() ? Path(split_flag(reading.wide.at(0), "").second) : files[0]);
    return (files.size() == 1 ? first.stem() : std::filesystem::weakly_canonical(first).parent_path().filename())
        .string();
}

}  // namespace stakes
