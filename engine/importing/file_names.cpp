#include "engine/importing/file_names.hpp"

#include <glib.h>

#include <algorithm>
#include <map>

#include "engine/importing/doubt.hpp"

namespace stakes {
namespace {

bool read_bids_name(NamedFile& file) {
    const std::string stem = file.path.stem().string();
    if (!stem.starts_with("sub-")) return false;
    for (const std::string& part : split(stem, '_')) {
        const auto dash = part.find('-');
        if (dash != std::string::npos) file.entities.emplace_back(part.substr(0, dash), part.substr(dash + 1));
    }
    file.person = file.entities[0].second;
    return true;
}

// As in p07_run2.csv or p07/day-1.csv.
void read_runs(NamedFile& file, const GRegex* runs) {
    const std::unique_ptr<char*, decltype(&g_strfreev)> found(g_regex_split(runs, file.label.c_str(), {}), g_strfreev);
    const std::span parts(found.get(), g_strv_length(found.get()));
    file.person.clear();
    for (std::size_t at = 0; at < parts.size(); at += 3) {
        file.person += parts[at];
        if (at + 2 < parts.size()) file.entities.emplace_back(fold(parts[at + 1]), parts[at + 2]);
    }
}

std::vector<double> numbers_in(const NamedFile& file) {
    std::vector<double> numbers;
    for (const auto& [key, value] : file.entities) numbers.push_back(to_number(value).value_or(0));
    return numbers;
}

}  // namespace

std::vector<NamedFile> name_files(std::span<const Path> files) {
    std::map<std::string, int> stems;
    std::map<Path, int> times_given;
    for (const Path& path : files) {
        ++stems[path.stem().string()];
        if (++times_given[path.lexically_normal()] > 1) refuse("{} is given twice", path.string());
    }
    const std::unique_ptr<GRegex, decltype(&g_regex_unref)> runs(
        g_regex_new("[-_ /]*(?<![a-z])(run|block|session|sess|ses|day|visit)[-_ ]?([0-9]+)",
                    static_cast<GRegexCompileFlags>(G_REGEX_CASELESS | G_REGEX_RAW), {}, nullptr),
        g_regex_unref);
    std::vector<NamedFile> named;
    std::vector<bool> is_bids;
    std::map<std::string, std::pair<std::size_t, int>> people;  // each one's place and number of files
    for (const Path& path : files) {
        const std::string stem = path.stem().string();
        NamedFile& file =
            named.emplace_back(NamedFile{path, stems[stem] == 1 ? stem : (path.parent_path() / stem).string()});
        is_bids.push_back(read_bids_name(file));
        if (!is_bids.back()) read_runs(file, runs.get());
        ++people.try_emplace(file.person, people.size(), 0).first->second.second;
    }
    // Names that differ in nothing else, as session1 and session2 do, are as likely to be two people's.
    const bool runs_repeat =
        people.size() < files.size() && (people.size() > 1 || std::ranges::any_of(named[0].person, [](char letter) {
                                             return g_ascii_isdigit(letter);
                                         }));
    for (std::size_t at = 0; at < named.size() && !runs_repeat; ++at) {
        if (!is_bids[at]) named[at].person = named[at].label;
    }
    if (runs_repeat)
        std::ranges::stable_sort(
            named, {}, [&](const NamedFile& file) { return std::pair(people[file.person].first, numbers_in(file)); });
    return named;
}

}  // namespace stakes
