#include "engine/importing/reading.hpp"

#include <glib.h>

#include <algorithm>

#include "engine/study/reading.hpp"
#include "engine/study/writing.hpp"

namespace stakes {
namespace {

bool is_rule(std::string_view override) { return trim(override).starts_with("exclude."); }

void describe_reading(Reading& reading, const Options& options, SettingVisitor& visitor) {
    for (const Option& option : options) {
        const Setting setting{replace_all(option.name.substr(2), "-", "_"), option.help, "", option.min, option.max};
        visitor.field(setting, option.target);
        const Numbers* const* numbers = std::get_if<Numbers*>(&option.target);
        if (numbers != nullptr && !(*numbers)->empty() && std::ssize(**numbers) != option.count)
            visitor.object(setting.name, "takes " + counted(option.count, "number"));
        const std::string* const* word = std::get_if<std::string*>(&option.target);
        if (word != nullptr && !(*word)->empty() && !option.choices.empty() && index_of(option.choices, **word) < 0)
            visitor.object(setting.name, "must be " + join(option.choices, " or "));
    }
    visitor.part({"exclude", "A report gives its results with and without the people who break these rules."},
                 reading.exclude);
}

std::string reading_text(Reading reading) {
    const Options options = reading.options();
    const SettingNode tree =
        setting_tree([&](SettingVisitor& visitor) { describe_reading(reading, options, visitor); });
    return "# How to read trial tables. Use it as: stakes fit FILE… --reading THIS.toml\n\n" +
           to_toml(tree, "", Comments::with);
}

// `like` has the tasks' flags.
Reading parse_reading(std::string_view text, const Path& file, const Reading& like) {
    Reading reading{.task_flags = like.task_flags};
    reading.clear_flags();
    const Options options = reading.options();
    const auto describe = [&](SettingVisitor& visitor) { describe_reading(reading, options, visitor); };
    refuse_problems(read_settings(text, file.string(), describe), file.string());
    return reading;
}

bool is_saved_reading(const Path& file, const Reading& like) {
    try {
        const std::string text = read_settings_file(file);
        return text.empty() || reading_text(parse_reading(text, file, like)) == text;
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace

void Reading::offer(const Options& flags) {
    for (const Option& flag : flags) task_flags.try_emplace(flag.name, TaskFlag{flag});
}

Options Reading::options() {
    Options all{
        {"--set", "NAME=VALUE: change a setting of the task, with a dot between nested names", &overrides},
        {"--column", "ROLE=NAME: the file's column for a role; ROLE= uses none", &columns},
        {"--where", "COLUMN=VALUE or COLUMN!=VALUE: which of the file's rows to use", &where},
        {"--missing", "A code that marks a missed trial, as in --missing=-1", &missing},
        {"--recode", "COLUMN:OLD=NEW,OLD=NEW: replace values, before anything else", &recode},
        {"--ignore", "A column that means nothing to the fit, whatever it looks like", &ignore},
        {"--wide", "ROLE=FILE: a table with a row per person and a column per trial", &wide},
        {"--sheet", "A sheet of the workbook to read", &sheets},
        {"--people", "A table with a row per participant: groups, scores and other covariates", &people},
        {"--encoding", "Of the files, if not UTF-8: WINDOWS-1252 or UTF-16, say", &encoding},
        {"--decimal", "The files' decimal mark, where it could be either", &decimal, false, {"point", "comma"}}};
    for (auto& [name, flag] : task_flags)
        all.emplace_back(flag.option).target = flag.option.count > 0 ? Field(&flag.numbers) : Field(&flag.words);
    return all;
}

Flags Reading::flags() const {
    Reading copy = *this;
    Flags given;
    for (const Option& option : copy.options()) {
        if (const auto* list = std::get_if<Names*>(&option.target)) {
            for (const std::string& value : **list) given.push_back({option.name, {value}});
        } else if (const auto* word = std::get_if<std::string*>(&option.target)) {
            if (!(*word)->empty()) given.push_back({option.name, {**word}});
        } else if (const Numbers& numbers = *std::get<Numbers*>(option.target); !numbers.empty()) {
            given.push_back({option.name});
            for (const double number : numbers) given.back().values.push_back(Value(number).text());
        }
    }
    return given;
}

void Reading::add(const Flags& flags) {
    const Options all = options();
    for (const Flag& flag : flags) {
        const Field target = all.at(index_of(names_of(all), flag.name)).target;
        if (Names* const* list = std::get_if<Names*>(&target)) {
            std::erase(**list, flag.values[0]);
            (*list)->push_back(flag.values[0]);
        } else if (std::string* const* word = std::get_if<std::string*>(&target)) {
            **word = flag.values[0];
        } else {
            Numbers& numbers = *std::get<Numbers*>(target);
            numbers.clear();
            for (const std::string& value : flag.values) numbers.push_back(to_number(value).value_or(0));
        }
    }
}

void Reading::clear_flags() {
    for (const Option& option : options()) std::visit([](auto* held) { *held = {}; }, option.target);
}

std::optional<std::string> Reading::column_for(std::string_view role) const {
    std::optional<std::string> named;
    for (const std::string& flag : columns) {
        if (auto [own, column] = split_flag(flag, "--column ROLE=NAME"); own == role) named = std::move(column);
    }
    return named;
}

Numbers Reading::numbers(const std::string& task_flag) const {
    return task_flags.contains(task_flag) ? task_flags.at(task_flag).numbers : Numbers();
}

Names Reading::words(const std::string& task_flag) const {
    return task_flags.contains(task_flag) ? task_flags.at(task_flag).words : Names();
}

Names Reading::task_overrides() const {
    Names kept;
    for (const std::string& override : overrides) {
        const std::string name = split_flag(override, "--set NAME=VALUE").first;
        std::erase_if(kept, [&](const std::string& earlier) { return split_flag(earlier, "").first == name; });
        if (!is_rule(override)) kept.push_back(override);
    }
    return kept;
}

ExclusionRules Reading::rules() const {
    ExclusionRules rules = exclude;
    for (const std::string& override : overrides) {
        if (!is_rule(override)) continue;
        const auto describe = [&](SettingVisitor& visitor) { visitor.part({"exclude"}, rules); };
        for (const Problem& problem : read_settings(override, "--set", describe)) refuse("--set: {}", problem.message);
    }
    return rules;
}

std::pair<std::string, std::string> split_flag(const std::string& text, std::string_view form) {
    const auto equals = text.find('=');
    if (equals == std::string::npos) refuse("write {}, not {}", form, text);
    return {std::string(trim(text.substr(0, equals))), std::string(trim(text.substr(equals + 1)))};
}

Names flag_words(const Flags& flags) {
    Names words;
    for (const auto& [name, values] : flags) {
        const bool like_a_flag = values.size() == 1 && values[0].starts_with('-');
        words.push_back(like_a_flag ? name + '=' + values[0] : name);
        if (!like_a_flag) words.insert(words.end(), values.begin(), values.end());
    }
    return words;
}

std::string as_typed(const Names& words) {
    const auto is_plain = [](char letter) {
        return g_ascii_isalnum(letter) || std::string_view("-_./=:,+@").find(letter) != std::string_view::npos;
    };
    Names quoted;
    for (const std::string& word : words) {
        const std::unique_ptr<char, decltype(&g_free)> safe(g_shell_quote(word.c_str()), g_free);
        quoted.push_back(!word.empty() && std::ranges::all_of(word, is_plain) ? word : safe.get());
    }
    return join(quoted, " ");
}

void move_paths(Reading& reading, const std::function<Path(const Path&)>& moved) {
    if (!reading.people.empty()) reading.people = moved(reading.people).string();
    for (std::string& flag : reading.wide) {
        const auto [role, file] = split_flag(flag, "--wide ROLE=FILE");
        flag = role + '=' + moved(file).string();
    }
}

Reading load_reading(const Path& file, const Reading& given) {
    Reading reading = parse_reading(read_settings_file(file), file, given);
    move_paths(reading, [&](const Path& path) { return (file.parent_path() / path).lexically_normal(); });
    reading.add(given.flags());
    return reading;
}

void save_reading(const Path& file, const Reading& reading) {
    if (std::filesystem::exists(file) && !is_saved_reading(file, reading))
        refuse("{} is not a reading as Stakes saved it, so it was not replaced. Choose another name.", file.string());
    Reading saved = reading;
    saved.exclude = reading.rules();
    saved.overrides = reading.task_overrides();
    const Path folder = std::filesystem::absolute(file).parent_path().lexically_normal();
    move_paths(saved, [&](const Path& path) {
        return std::filesystem::absolute(path).lexically_normal().lexically_proximate(folder);
    });
    write_file(file, reading_text(saved));
}

}  // namespace stakes
