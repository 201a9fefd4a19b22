#pragma once

#include "engine/core/files.hpp"
#include "engine/study/study.hpp"

namespace stakes {

// Keys from the top of the file down to a setting; an item of a list is named by its index, from 0.
using SettingPath = Names;

struct Problem {
    SettingPath path;
    int line = 0;
    std::string message;
};

// What to do about a setting that has no effect. A stored design ran as it is, so it is never refused.
enum class Idle { refuse, allow };

// Fills the described settings from TOML. A value out of range is kept, so that a form can show it beside its problem.
std::vector<Problem> read_settings(std::string_view text, std::string_view file,
                                   const SettingVisitor::Describe& describe, Idle idle = Idle::refuse);

// Throws InputError naming each problem with its file and line.
void refuse_problems(const std::vector<Problem>& problems, std::string_view file);

Study read_study(std::string_view text, std::string_view file, TaskTypes types, Idle idle = Idle::refuse);

Path study_file(const Path& folder);
std::string read_settings_file(const Path& file);
Study load_study(const Path& folder, TaskTypes types);

}  // namespace stakes
