#pragma once

#include <map>

#include "engine/analysis/dataset.hpp"
#include "engine/core/option.hpp"

namespace stakes {

// What a column of someone's file may stand for.
struct Role {
    enum class Holds { labels, numbers };

    std::string name;
    Names usual_names;  // in order of preference
    Holds holds = Holds::numbers;
    bool decisive = false;  // two candidates for it are an ambiguity, and not a matter of preference
    bool response = false;  // a row without it is no trial, and --missing may name a number for that
    bool exported = false;  // found unasked only in Stakes's own exports, since other labs use the name otherwise
    // It stands for the columns NAME_1, NAME_2 and so on, which --column NAMEs=A,B also names.
    bool numbered = false;

    std::string flag_name() const { return numbered ? name + 's' : name; }
};

struct ImportOptions {
    Names columns;  // ROLE=NAME
    Names where;    // COLUMN=VALUE or COLUMN!=VALUE
    Names missing;  // further codes for an empty cell
    std::string encoding = "UTF-8";
    std::string decimal;  // "point" or "comma", where numbers could be read either way
    std::map<std::string, Numbers> task_flags;
    Names data_columns;  // that models ask for

    Numbers given(const std::string& flag) const;  // empty if it was not
};

// Imported trials on their way to being a Dataset.
struct Import {
    Dataset data;
    const ImportOptions* options = nullptr;
    Names files;
    Names notes;  // what was read, and how
    Names overrides;
    Names unused;  // columns

    std::string place(std::size_t row) const;                                         // FILE:LINE
    bool sets(std::string_view setting) const;                                        // with --set
    bool from_stakes() const { return data.trials.find("session_kind") != nullptr; }  // if so, designs are as recorded
};

// Throws InputError, naming the flag, unless the files have a column for the role.
void require_role(const Import& import, std::string_view role);

// How a task reads other people's trial tables.
class Importing {
public:
    virtual ~Importing() = default;

    // Those beyond the ones that every task has.
    virtual std::vector<Role> roles() const = 0;
    // Makes the checks that only this task knows, and gives the trials the form that a study's have.
    virtual void adopt(Import& import) const = 0;
    // Its own flags, each of which takes numbers. They need no target: ImportOptions::given() has their values.
    virtual Options flags() const { return {}; }
    // The top-level settings that fits depend on, which exports carry along.
    virtual Names refit_settings() const { return {}; }
};

}  // namespace stakes
