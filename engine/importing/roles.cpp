#include "engine/importing/roles.hpp"

#include <glib.h>

#include <algorithm>
#include <set>

namespace stakes {
namespace {

// A column that a flag gave one job does no other unasked, unless that is to say who responded, or how.
bool is_taken(const std::string& bare_name, const Role& role, const Reading& reading) {
    const auto is_it = [&](const std::string& name) { return bare(name) == bare_name; };
    if (std::ranges::any_of(reading.ignore, is_it)) return true;
    if (describes_person(role.name) || role.response || role.name.starts_with(data_column(""))) return false;
    return std::ranges::any_of(reading.columns, [&](const std::string& flag) {
        const std::string other = split_flag(flag, "--column ROLE=NAME").first;
        const bool in_list = !other.empty() && g_ascii_isdigit(other.back());
        return !in_list && is_it(reading.column_for(other).value_or(""));
    });
}

}  // namespace

std::string bare(std::string_view name) {
    std::string folded = fold(name.substr(0, 200));
    std::erase_if(folded, [](char letter) { return letter == '_' || letter == '-' || letter == '.'; });
    return folded;
}

std::vector<Role> all_roles(const Experiment& experiment) {
    std::vector<Role> roles{
        {"participant",
         {"participant_id", "subject", "subject_id", "subjID", "subj", "sub", "subj_idx", "subject_nr", "pid",
          "prolific_pid", "worker_id", "id"},
         Role::Holds::labels},
        {"condition", {"cond", "group"}, Role::Holds::labels},
        {.name = "visit", .exported = true},
        {"game", {}, Role::Holds::labels},
        {"trial", {"trial_number", "trial_num", "trial_no", "trial_nr", "trials.thisN", "trial_index"}},
        {"excluded", {"exclude", "is_excluded"}, Role::Holds::labels},
        {"settings", {}, Role::Holds::labels},
        {"session_kind", {}, Role::Holds::labels},
        {.name = "typed_id", .holds = Role::Holds::labels, .exported = true},
    };
    std::ranges::move(experiment.importing->roles(), std::back_inserter(roles));
    for (const Use use : {Use::lost_frames, Use::lost_focus, Use::response_ms}) {
        const std::string column(experiment.type.column_for(use));
        if (column.empty()) continue;
        roles.push_back({.name = column, .dispensable = true});
        if (use != Use::response_ms) continue;
        roles.back().usual_names = {"reaction_time_ms", "response_time_ms", "rt_msec"};
        roles.push_back({.name = "rt_s", .usual_names = {"rt_sec", "rt_seconds"}, .dispensable = true});
        roles.push_back({.name = "rt",
                         .usual_names = {"reaction_time", "response_time", "choice_rt", "resp_rt", "response_rt",
                                         "key_resp.rt", "decision_time", "latency"},
                         .dispensable = true});
    }
    return roles;
}

std::vector<Role> all_roles(Experiments experiments) {
    std::vector<Role> roles;
    for (const Experiment* experiment : experiments)
        std::ranges::move(all_roles(*experiment), std::back_inserter(roles));
    return roles;
}

bool describes_person(std::string_view role) {
    return role == "participant" || role == "typed_id" || role == "visit" || role == "condition" || role == "settings";
}

Reading with_lists_spelt_out(Reading reading, std::span<const Role> roles) {
    Names known;
    for (const Role& role : roles) add_missing(known, {role.flag_name()});
    for (const std::string& flag : reading.columns) {
        const std::string name = split_flag(flag, "--column ROLE=NAME").first;
        if (index_of(known, name) < 0) refuse("--column: there is no role {}. {}", name, suggest(name, known));
    }
    for (const Role& role : roles) {
        const Names listed = split(role.numbered ? reading.column_for(role.flag_name()).value_or("") : "", ',');
        for (int number = 0; const std::string& column : listed)
            reading.columns.push_back(fmt::format("{}_{}={}", role.name, ++number, column));
    }
    return reading;
}

Names mentioned_columns(const Reading& reading) {
    Names names;
    for (const std::string& flag : reading.columns) {
        const std::string named = split_flag(flag, "--column ROLE=NAME").second;
        add_missing(names, {named});
        add_missing(names, split(named, ','));
    }
    for (const std::string& flag : reading.where) names.push_back(flag.substr(0, flag.find_first_of("!=")));
    for (const std::string& flag : reading.recode) {
        for (auto colon = flag.find(':'); colon != std::string::npos; colon = flag.find(':', colon + 1))
            names.push_back(flag.substr(0, colon));
    }
    add_missing(names, reading.data_columns);
    return names;
}

KnownName known_names(std::span<const Role> roles, const Reading& reading) {
    std::set<std::string> known;
    for (const Role& role : roles) {
        known.insert(bare(role.name));
        for (const std::string& name : role.usual_names) known.insert(bare(name));
    }
    for (const std::string& name : mentioned_columns(reading)) known.insert(bare(name));
    known.erase("");
    return [known = std::move(known)](std::string_view cell) { return known.contains(bare(cell)); };
}

Names distinct_names(Names names) {
    std::set<std::string> seen;
    for (std::size_t at = 0; at < names.size(); ++at) {
        if (names[at].empty()) names[at] = fmt::format("column_{}", at + 1);
        if (!seen.insert(names[at]).second) names[at] += fmt::format("_{}", at + 1);
    }
    return names;
}

Header::Header(std::string where, Names columns) : place(std::move(where)), names(std::move(columns)) {
    std::ranges::transform(names, std::back_inserter(bare_names), bare);
}

int Header::find(const std::string& name) const {
    const int exact = index_of(names, name);
    return exact >= 0 ? exact : index_of(bare_names, bare(name));
}

std::vector<int> Header::candidates(const Role& role, const Reading& reading) const {
    std::vector<int> found;
    const auto gather = [&](const std::string& wanted) {
        const std::string bare_wanted = bare(wanted);
        for (int column = 0; column < std::ssize(bare_names); ++column) {
            if (bare_names[column] == bare_wanted && !is_taken(bare_wanted, role, reading)) found.push_back(column);
        }
    };
    gather(role.name);
    if (found.empty()) std::ranges::for_each(role.usual_names, gather);
    return found;
}

int Header::column_for(const Role& role, const Reading& reading) const {
    const std::vector<int> found = candidates(role, reading);
    const bool alike = found.size() > 1 && bare_names[found[0]] == bare_names[found[1]];
    if (found.size() < 2 || (!role.decisive && !alike)) return found.empty() ? -1 : found[0];
    if (role.dispensable) return -1;
    Fixes fixes;
    for (const int column : found)
        fixes.push_back({"If it is " + names[column], {column_flag(role.name, names[column])}});
    doubt(fixes, "{}: both column {} ({}) and column {} ({}) could be the {}.", place, found[0] + 1, names[found[0]],
          found[1] + 1, names[found[1]], role.name);
}

const Experiment* experiment_of(const Header& header, Experiments experiments, const Reading& reading) {
    return std::ranges::max(experiments, {}, [&](const Experiment* experiment) {
        return std::ranges::count_if(experiment->importing->roles(), [&](const Role& role) {
            const auto named = reading.column_for(role.name);
            return role.decisive && (named ? header.find(*named) >= 0 : !header.candidates(role, reading).empty());
        });
    });
}

std::vector<Role> numbered_roles(const Role& role, const Header& header, const Reading& reading) {
    std::vector<Role> found;
    const bool named = reading.names(role.flag_name());
    for (std::size_t number = 0; number <= header.names.size(); ++number) {
        const std::string name = fmt::format("{}_{}", role.name, number);
        const bool present = named ? reading.names(name) : header.find(name) >= 0;
        if (!present && number > 0) break;
        if (present) found.push_back({name, {}, role.holds});
    }
    return found;
}

bool is_practice(const std::string& label) { return label.size() < 24 && fold(label).starts_with("practi"); }

Names words_of(std::string_view name) {
    Names words;
    char before = ' ';
    for (const char letter : name.substr(0, 200)) {
        const bool starts = !g_ascii_isalpha(before) || (g_ascii_islower(before) && g_ascii_isupper(letter));
        if (g_ascii_isalpha(letter) && starts) words.emplace_back();
        if (g_ascii_isalpha(letter)) words.back() += g_ascii_tolower(letter);
        before = letter;
    }
    return words;
}

bool is_among(const std::string& word, std::string_view list) { return index_of(split(list, ' '), word) >= 0; }

}  // namespace stakes
