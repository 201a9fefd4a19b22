#pragma once

#include "engine/study/study.hpp"

namespace stakes {

enum class Comments { without, with };

// As it stands after the equals sign; empty for an optional value that is not set.
std::string toml_literal(const SettingValue& value);

// The unit and the values allowed, in a few words.
std::string limits_of(const SettingNode& field);

// The body of a section whose header is `header`, such as "task.quiz"; empty for the top of a file.
std::string to_toml(const SettingNode& group, const std::string& header, Comments comments);

SettingNode setting_tree(Study study);
SettingNode setting_tree(Task& task);
// Only the settings in which `changed` is unlike `base`.
SettingNode differences(Task& changed, Task& base);

// Every value spelt out, so that no later change of a default can change what the text means.
std::string to_toml(const Study& study, Comments comments);

// Equal for two tasks whose data may be pooled.
std::string task_fingerprint(const Study& study, Task& task);

}  // namespace stakes
