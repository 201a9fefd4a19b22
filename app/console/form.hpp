#pragma once

#include "app/lab/draft.hpp"

namespace stakes {

// One frame of a form over described settings. The tree is redrawn from the text, so an edit waits until the end.
class Form {
public:
    using Edit = std::function<void(Draft&)>;

    explicit Form(const Draft& draft) : draft_(&draft) {}

    // A group's fields, and then its groups and lists, apart from those named.
    void group(const SettingNode& node, const SettingPath& path, const Names& except = {});
    void field(const SettingNode& node, const SettingPath& path, const std::string& label);
    void list(const SettingNode& node, const SettingPath& path);
    // Only what differs from `base`, with a way to add to it.
    void differences(const SettingNode& node, const SettingNode& base, const SettingPath& path);
    void problems_at(const SettingPath& path) const;

    Edit edit;
    std::string wording_in_hand;  // the text being typed, for the preview

private:
    bool has_problem_within(const SettingPath& path) const;
    // A setting that has no effect is left out, unless that is a problem.
    bool is_hidden(const SettingNode& node, const SettingPath& path) const;
    void set(const SettingPath& path, const std::string& literal);
    void line(const SettingPath& path, std::string typed, float width,
              const std::function<std::optional<std::string>(const std::string&)>& literal);
    bool words(std::string& text, bool page);
    void pages(const SettingNode& node, const SettingPath& path);

    const Draft* draft_;
};

SettingPath operator/(SettingPath path, const std::string& key);
// "scanner_key" as "Scanner key".
std::string display_name(const std::string& name);

}  // namespace stakes
