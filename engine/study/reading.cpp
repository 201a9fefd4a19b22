#include "engine/study/reading.hpp"

#include <algorithm>
#include <cctype>

#include "engine/core/error.hpp"
#include "engine/study/toml_document.hpp"

namespace stakes {
namespace {

// Each take() stores the node's value and returns what is wrong with it, or nothing.
std::string take(const toml::node& node, const Setting& /*setting*/, bool& into) {
    if (!node.is_boolean()) return "must be true or false, without quotes";
    into = node.value_or(false);
    return {};
}

std::string take(const toml::node& node, const Setting& setting, double& into) {
    const double number = node.is_integer() ? static_cast<double>(node.as_integer()->get()) : node.value_or(missing);
    if (!node.is_number() || !std::isfinite(number)) return "must be a number, without quotes or a unit";
    into = number;
    if (number >= setting.min && number <= setting.max) return {};
    return fmt::format("is {}, but must be from {} to {}", number, plain(setting.min), plain(setting.max));
}

std::string take(const toml::node& node, const Setting& setting, int& into) {
    double number = into;
    std::string fault = take(node, setting, number);
    into = static_cast<int>(std::clamp(number, -2e9, 2e9));
    return fault.empty() && into != number ? "must be a whole number" : fault;
}

std::string take(const toml::node& node, const Setting& setting, std::optional<double>& into) {
    return take(node, setting, into.emplace());
}

std::string unknown_placeholder(std::string_view text, const Names& known) {
    for (auto open = text.find('{'); open != std::string_view::npos; open = text.find('{', open + 1)) {
        const std::string_view rest = text.substr(open + 1, 42);
        const std::string_view name = rest.substr(0, rest.find('}'));
        if (name != rest && is_plain_name(name) && index_of(known, name) < 0) {
            return fmt::format("has the unknown placeholder {{{}}}. {}", name, suggest(name, known));
        }
    }
    return {};
}

std::string take(const toml::node& node, const Setting& setting, std::string& into) {
    if (!node.is_string()) return "must be text in quotes";
    into = node.as_string()->get();
    if (into.size() > 10'000) return "is longer than 10,000 bytes";
    if (into.find('\0') != std::string::npos) return "holds a NUL character";
    if (setting.wording) return unknown_placeholder(into, setting.options);
    if (setting.options.empty()) return {};
    for (const std::string& option : setting.options) {
        if (fold(option) != fold(into)) continue;
        into = option;
        return {};
    }
    return fmt::format("cannot be \"{}\". {}", into, suggest(into, setting.options));
}

template <class Element>
std::string take(const toml::node& node, const Setting& setting, std::vector<Element>& into) {
    if (setting.span && node.is_number()) return take(node, setting, (into = std::vector<Element>(1))[0]);
    if (!node.is_array()) return "must be a list in square brackets, such as [a, b]";
    if (node.as_array()->size() > 10'000) return "has more than 10,000 items";
    into.clear();
    std::string first_fault;
    for (const toml::node& element : *node.as_array()) {
        const std::string fault = take(element, setting, into.emplace_back());
        if (!fault.empty() && first_fault.empty()) first_fault = fmt::format("item {} {}", into.size(), fault);
    }
    if constexpr (std::is_arithmetic_v<Element>) {
        if (setting.span && (into.size() > 2 || !std::ranges::is_sorted(into)))
            return "must be one number, or the least and the greatest, such as [1, 3]";
    }
    return first_fault;
}

int line_of(const toml::node& node) { return std::max(1, static_cast<int>(node.source().begin.line)); }

class Reader : public SettingVisitor {
public:
    // Returns whether it changed anything.
    static bool read(const toml::table& table, const SettingPath& path, std::vector<Problem>& problems, Idle idle,
                     const Describe& describe) {
        const auto before = std::ssize(problems);
        Reader reader(table, path, problems, idle);
        describe(reader);
        if (!reader.type_known_) return true;
        std::vector<Problem> unknown;
        for (const auto& [key, node] : table) {
            if (index_of(reader.known_, key.str()) >= 0) continue;
            unknown.push_back({reader.path_to(key.str()), line_of(node),
                               fmt::format("{} is no setting here. {}", key.str(), suggest(key.str(), reader.known_))});
        }
        // A misspelt name leaves a default in place; objections to that default would only mislead.
        if (!unknown.empty() && reader.objected_) problems.erase(problems.begin() + before);
        problems.insert(problems.end(), unknown.begin(), unknown.end());
        return !reader.changed_.empty();
    }

    void field(const Setting& setting, Field field) override {
        const toml::node* node = find(setting);
        if (node == nullptr) return;
        const auto take_value = [&](auto* into) {
            const auto before = *into;
            const std::string fault = take(*node, setting, *into);
            if (!fault.empty()) report(setting.name, fault);
            if (*into != before) changed_.push_back(setting.name);
        };
        std::visit(take_value, field);
    }

    void group(const Setting& setting, const Describe& describe) override {
        const toml::node* node = find(setting);
        if (node == nullptr) return;
        if (!node->is_table()) return report(setting.name, "must be a section, headed with single square brackets");
        if (read(*node->as_table(), path_to(setting.name), *problems_, idle_, describe))
            changed_.push_back(setting.name);
    }

    void items(const Setting& setting, std::size_t count, const Resize& reset, const DescribeItem& describe) override {
        const toml::node* node = find(setting);
        const toml::array* array = node == nullptr ? nullptr : node->as_array();
        if (node != nullptr && (array == nullptr || (!array->empty() && !array->is_array_of_tables()))) {
            return report(setting.name, "must be sections headed with double square brackets");
        }
        if (array != nullptr) count = array->size();
        const auto size = static_cast<double>(count);
        if (size < setting.min || size > setting.max) {
            report(setting.name, fmt::format("appears {}, but {} to {} are needed", counted(count, "time"), setting.min,
                                             setting.max));
            if (size > setting.max) return;
        }
        if (array != nullptr) reset(count);
        if (array != nullptr && count > 0) changed_.push_back(setting.name);
        const toml::table defaults;
        for (std::size_t index = 0; index < count; ++index) {
            SettingPath path = path_to(setting.name);
            path.push_back(std::to_string(index));
            read(array != nullptr ? *(*array)[index].as_table() : defaults, path, *problems_, idle_,
                 [&](SettingVisitor& inner) { describe(inner, index); });
        }
    }

    void object(std::string_view name, const std::string& message) override {
        if (name == "type") type_known_ = false;
        if (!sound()) return;
        report(name, message);
        objected_ = true;
    }

    bool sound() const override { return problems_->empty(); }

    bool changes(std::string_view name) const override {
        return idle_ == Idle::refuse && index_of(changed_, name) >= 0;
    }

    void idle(std::initializer_list<std::string_view> names, std::string_view why) override {
        for (const std::string_view name : names) {
            if (changes(name)) object(name, fmt::format("has no effect {}. Remove it.", why));
        }
    }

private:
    Reader(const toml::table& table, SettingPath path, std::vector<Problem>& problems, Idle idle)
        : table_(&table), path_(std::move(path)), problems_(&problems), idle_(idle) {}

    const toml::node* find(const Setting& setting) {
        known_.push_back(setting.name);
        return table_->get(setting.name);
    }

    SettingPath path_to(std::string_view name) const {
        SettingPath path = path_;
        path.emplace_back(name);
        return path;
    }

    void report(std::string_view name, const std::string& message) {
        const toml::node* node = table_->get(name);
        problems_->push_back(
            {path_to(name), line_of(node != nullptr ? *node : *table_), fmt::format("{} {}", name, message)});
    }

    const toml::table* table_;
    SettingPath path_;
    std::vector<Problem>* problems_;
    Idle idle_;
    Names known_;
    Names changed_;
    bool objected_ = false;
    bool type_known_ = true;  // without it, every other key would be called unknown
};

}  // namespace

toml::table parse_toml(std::string_view text, std::string_view file) {
    // toml++ limits the nesting of values, but recurses once for each dot of a key.
    constexpr int most_dots = 200;
    int dots = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\n' ||
            (text[at] == ',' && at > 0 && std::isdigit(static_cast<unsigned char>(text[at - 1])) != 0))
            dots = 0;
        if (text[at] == '.' && ++dots > most_dots) {
            refuse("{}:{}: a line may hold at most {} full stops", file,
                   1 + std::ranges::count(text.substr(0, at), '\n'), most_dots);
        }
    }
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        refuse("{}:{}:{}: {}. Text needs straight quotes, and numbers a decimal point.", file,
               error.source().begin.line, error.source().begin.column, error.description());
    }
}

std::vector<Problem> read_settings(std::string_view text, std::string_view file,
                                   const SettingVisitor::Describe& describe, Idle idle) {
    std::vector<Problem> problems;
    Reader::read(parse_toml(text, file), {}, problems, idle, describe);
    std::ranges::stable_sort(problems, {}, &Problem::line);
    return problems;
}

void refuse_problems(const std::vector<Problem>& problems, std::string_view file) {
    constexpr std::size_t most_shown = 20;
    Names lines;
    for (const Problem& problem : problems) {
        if (lines.size() < most_shown) lines.push_back(fmt::format("{}:{}: {}", file, problem.line, problem.message));
    }
    if (!lines.empty()) refuse("{}", join(lines, "\n"));
}

Study read_study(std::string_view text, std::string_view file, TaskTypes types, Idle idle) {
    Study study(types);
    refuse_problems(read_settings(
                        text, file, [&](SettingVisitor& visitor) { study.describe(visitor); }, idle),
                    file);
    return study;
}

Path study_file(const Path& folder) { return folder / "study.toml"; }

std::string read_settings_file(const Path& file) { return read_text(file, 4 * megabyte, "Save it as UTF-8."); }

Study load_study(const Path& folder, TaskTypes types) {
    const Path file = study_file(folder);
    if (std::error_code error; !std::filesystem::exists(file, error)) {
        refuse("{} is no study: it holds no study.toml. Make one with `stakes new`.", folder.string());
    }
    return read_study(read_settings_file(file), file.string(), types);
}

}  // namespace stakes
