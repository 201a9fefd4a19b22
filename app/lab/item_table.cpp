#include "app/lab/item_table.hpp"

#include <algorithm>

#include "engine/importing/opening.hpp"
#include "engine/importing/roles.hpp"
#include "engine/study/reading.hpp"
#include "engine/study/writing.hpp"

namespace stakes {
namespace {

// The setting that a column stands for, or null.
const SettingNode* setting_for(const SettingNode& item, std::string_view header) {
    const std::string name = fold(header);
    return item.child(is_among(name, "text question statement") ? "ask"
                      : name == "id"                            ? "name"
                      : name == "reverse"                       ? "reversed"
                      : name == "type"                          ? "kind"
                                                                : name);
}

// R writes NA for an empty cell, but that can also be the name of a subscale.
bool is_blank(const SettingNode& setting, std::string_view cell) {
    return cell.empty() ||
           (cell == "NA" && (!std::holds_alternative<std::string>(setting.value) || setting.setting.name == "kind"));
}

// As TOML. What cannot be read stays text, for the reader to object to.
std::string literal_for(const SettingNode& setting, const std::string& cell) {
    if (std::holds_alternative<std::string>(setting.value)) return toml_literal(cell);
    if (std::holds_alternative<Names>(setting.value)) {
        Names parts;
        for (const std::string& part : split(cell, '|')) parts.emplace_back(trim(part));
        return toml_literal(parts);
    }
    if (!std::holds_alternative<bool>(setting.value)) {
        const auto number = to_number(replace_all(cell, ",", "."));
        return number ? toml_literal(*number) : toml_literal(cell);
    }
    if (is_among(fold(cell), "1 1.0 true yes y x r")) return "true";
    return is_among(fold(cell), "0 0.0 false no n") ? "false" : toml_literal(cell);
}

std::vector<const SettingNode*> settings_of_columns(const SettingNode& item, const Sheet& sheet) {
    Names known;
    for (const SettingNode& child : item.children) known.push_back(child.setting.name);
    std::vector<const SettingNode*> settings;
    for (const std::string& header : sheet.columns) {
        const SettingNode* setting = setting_for(item, header);
        // A misspelt column that was passed over would leave the scores wrong.
        if (setting == nullptr && !header.empty() &&
            !is_among(fold(header), "note notes comment comments remark remarks"))
            refuse("{}:{}: the column {} is no setting of an item. {} A column named notes is passed over.", sheet.name,
                   sheet.header_line, header, suggest(header, known));
        if (setting != nullptr && std::ranges::count(settings, setting) > 0)
            refuse("{}:{}: two columns stand for {}", sheet.name, sheet.header_line, setting->setting.name);
        settings.push_back(setting);
    }
    if (std::ranges::count(settings, item.child("ask")) == 0)
        refuse("{}:{}: there is no column ask, for the items' words", sheet.name, sheet.header_line);
    return settings;
}

}  // namespace

void read_items(Questionnaire& questionnaire, const Path& file) {
    const SettingNode item = setting_tree([](SettingVisitor& visitor) { Item().describe(visitor); });
    Reading reading;
    reading.encoding = "UTF-8";  // since no flag could name another
    const Sheet sheet =
        open_sheet(file, reading, [&](std::string_view header) { return setting_for(item, header) != nullptr; });
    const std::vector<const SettingNode*> settings = settings_of_columns(item, sheet);
    std::vector<Item>& items = questionnaire.items;
    sheet.read([&](std::span<const std::string_view> cells, int line) {
        if (std::ssize(items) == Questionnaire::most_items)
            refuse("{} has more than {} items", sheet.name, Questionnaire::most_items);
        std::string text;
        for (std::size_t at = 0; at < cells.size(); ++at) {
            if (settings[at] == item.child("ask") && cells[at].empty())
                refuse("{}:{}: this item has no words", sheet.name, line);
            if (settings[at] != nullptr && !is_blank(*settings[at], cells[at]))
                text += fmt::format("{} = {}\n", settings[at]->setting.name,
                                    literal_for(*settings[at], std::string(cells[at])));
        }
        items.emplace_back();
        for (const Problem& problem : read_settings(text, sheet.name, [&](SettingVisitor& visitor) {
                 questionnaire.describe_item(visitor, items.size() - 1);
             }))
            refuse("{}:{}: {}", sheet.name, line, problem.message);
    });
    if (items.empty()) refuse("{} has no items under its header", sheet.name);
}

}  // namespace stakes
