#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/core/strings.hpp"
#include "engine/core/value.hpp"

namespace stakes {

// What a study file may say about one value. Reading, checking, writing, the console's form and the reference page
// all follow from a struct's describe(), which names each of its members once.
struct Setting {
    std::string name;
    std::string_view help;
    std::string_view unit;
    double min = -infinity;
    double max = infinity;
    Names options;         // the texts allowed, if not any
    bool wording = false;  // participants read it; `options` are then its {placeholders}
    bool aside = false;    // changing it does not change what the data mean, so sessions still pool
    bool pages = false;    // each item of the list is a whole page
    bool files = false;    // it names files in the study's folder, which are stored with the design
    bool span = false;     // a list of one number, or of a least and a greatest
};

inline Setting wording(std::string name, std::string_view help, Names placeholders = {}) {
    return {.name = std::move(name), .help = help, .options = std::move(placeholders), .wording = true, .aside = true};
}

inline Setting pages(std::string name, std::string_view help, Names placeholders = {}) {
    Setting setting = wording(std::move(name), help, std::move(placeholders));
    setting.pages = true;
    return setting;
}

inline Setting one_of(std::string name, std::string_view help, Names options) {
    return {.name = std::move(name), .help = help, .options = std::move(options)};
}

inline Setting aside(Setting setting) {
    setting.aside = true;
    return setting;
}

inline Setting file_names(std::string name, std::string_view help) {
    return {.name = std::move(name), .help = help, .files = true};
}

inline Setting span_of_values(Setting setting) {
    setting.span = true;
    return setting;
}

using Numbers = std::vector<double>;

template <template <class> class Holder>
using SettingOf = std::variant<Holder<bool>, Holder<int>, Holder<double>, Holder<std::optional<double>>,
                               Holder<std::string>, Holder<Numbers>, Holder<Names>>;
using Field = SettingOf<std::add_pointer_t>;
using SettingValue = SettingOf<std::type_identity_t>;

class SettingVisitor {
public:
    using Describe = std::function<void(SettingVisitor&)>;
    using DescribeItem = std::function<void(SettingVisitor&, std::size_t)>;
    using Resize = std::function<void(std::size_t)>;

    virtual ~SettingVisitor() = default;
    virtual void field(const Setting& setting, Field field) = 0;
    virtual void group(const Setting& setting, const Describe& describe) = 0;
    // `setting.min` and `max` bound the number of items. `reset` replaces them with that many default ones.
    virtual void items(const Setting& setting, std::size_t count, const Resize& reset,
                       const DescribeItem& describe) = 0;
    // Objects to `name`, for a rule that spans several settings. Call it only if sound() says the rest were read.
    virtual void object(std::string_view /*name*/, const std::string& /*message*/) {}
    virtual bool sound() const { return false; }
    // Whether the file gives this a new value. Never so for a stored design, which ran as it is and must be read.
    virtual bool changes(std::string_view /*name*/) const { return false; }
    // Says, after they were described, that these have no effect in this design. A file that changes one is refused,
    // and files and forms leave them out. `why` follows "has no effect".
    virtual void idle(std::initializer_list<std::string_view> /*names*/, std::string_view /*why*/) {}

    template <class Part>
    void part(const Setting& setting, Part& part) {
        group(setting, [&](SettingVisitor& inner) { part.describe(inner); });
    }

    template <class Item>
    void list(const Setting& setting, std::vector<Item>& list) {
        this->list(setting, list, [&](SettingVisitor& inner, std::size_t index) { list[index].describe(inner); });
    }

    template <class Item>
    void list(const Setting& setting, std::vector<Item>& list, const DescribeItem& describe) {
        items(
            setting, list.size(), [&](std::size_t count) { list.assign(count, {}); }, describe);
    }
};

// Objects unless the item's name is fit for files and columns, and unlike those before it.
template <class Named>
void check_name(SettingVisitor& visitor, const std::vector<Named>& items, std::size_t index) {
    const std::string& name = items[index].name;
    if (!is_plain_name(name))
        visitor.object("name", "must be 1 to 40 letters, digits, - or _, as it names files and columns");
    const std::string folded = visitor.sound() ? fold(name) : "";
    for (std::size_t earlier = 0; earlier < index && visitor.sound(); ++earlier) {
        if (fold(items[earlier].name) == folded) visitor.object("name", name + " is taken. Choose another.");
    }
}

// Described settings as plain data.
struct SettingNode {
    enum class Kind { field, group, list };

    Setting setting;
    Kind kind = Kind::group;
    SettingValue value;
    std::vector<SettingNode> children;  // of a list: one group per item
    bool idle = false;

    const SettingNode* child(std::string_view name) const;
    bool same_values(const SettingNode& other) const;
};

// With `examples`, an empty list is given one item, in the struct too.
SettingNode setting_tree(const SettingVisitor::Describe& describe, bool examples = false);

// What the settings under `tree` that name files hold, each once.
Names files_named(const SettingNode& tree);

}  // namespace stakes
