#pragma once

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
    bool dispensable = false;  // a column that was found unasked is set aside if it cannot be read
    bool interleaves = false;  // its values may take turns, each with trial numbers of its own
    // What words may stand for in place of numbers, to be suggested and never assumed. Spaces part each list's words.
    std::vector<std::pair<std::string_view, int>> usual_words;

    std::string flag_name() const { return numbered ? name + 's' : name; }
};

struct Import;

// How a task reads other people's trial tables.
class Importing {
public:
    virtual ~Importing() = default;

    // Those beyond the ones that every task has.
    virtual std::vector<Role> roles() const = 0;
    // Makes the checks that only this task knows, and gives the trials the form that a study's have.
    virtual void adopt(Import& import) const = 0;
    // Its own flags. One with a count takes numbers, and any other text. They need no target: a Reading holds them.
    virtual Options flags() const { return {}; }
    // The top-level settings that fits depend on, which exports carry along.
    virtual Names refit_settings() const { return {}; }
};

}  // namespace stakes
