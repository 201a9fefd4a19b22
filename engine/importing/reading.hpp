#pragma once

#include <map>

#include "engine/core/files.hpp"
#include "engine/core/option.hpp"
#include "engine/importing/doubt.hpp"
#include "engine/study/study.hpp"

namespace stakes {

// The flags that say how trial tables are to be read. Of two that disagree, the later holds.
struct Reading {
    struct TaskFlag {
        Option option;
        Numbers numbers;
        Names words;
    };

    Names columns;    // ROLE=NAME
    Names where;      // COLUMN=VALUE or COLUMN!=VALUE
    Names missing;    // further codes for an empty cell
    Names recode;     // COLUMN:OLD=NEW,OLD=NEW
    Names ignore;     // columns
    Names wide;       // ROLE=FILE
    Names sheets;     // of workbooks
    Names overrides;  // NAME=VALUE
    std::string people;
    std::string encoding;
    std::string decimal;
    ExclusionRules exclude;  // as a saved reading has them
    std::map<std::string, TaskFlag> task_flags;
    Names data_columns;  // that models ask for

    // Makes room for a task's own flags.
    void offer(const Options& flags);
    // The command line and the saved file both follow from these.
    Options options();
    Flags flags() const;
    void add(const Flags& flags);
    void clear_flags();

    // What --column gave for a role. An empty name asks for no column.
    std::optional<std::string> column_for(std::string_view role) const;
    bool names(std::string_view role) const { return column_for(role).has_value(); }
    Numbers numbers(const std::string& task_flag) const;
    Names words(const std::string& task_flag) const;
    Names task_overrides() const;
    ExclusionRules rules() const;
};

// NAME=VALUE as its two parts. `form` shows how to write it.
std::pair<std::string, std::string> split_flag(const std::string& text, std::string_view form);

// As they would be typed.
Names flag_words(const Flags& flags);
// For a POSIX shell.
std::string as_typed(const Names& words);

// Changes those of --people and --wide.
void move_paths(Reading& reading, const std::function<Path(const Path&)>& moved);

// The file's flags, followed by those of `given`. Its paths are relative to its own folder.
Reading load_reading(const Path& file, const Reading& given);
// Throws InputError if that would replace anything but an unchanged saved reading.
void save_reading(const Path& file, const Reading& reading);

}  // namespace stakes
