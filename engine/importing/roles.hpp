#pragma once

#include "engine/analysis/experiment.hpp"
#include "engine/importing/reading.hpp"
#include "engine/table/sheet.hpp"

// Which column stands for what, as far as names and flags tell.

namespace stakes {

using Experiments = std::span<const Experiment* const>;

// The form in which two spellings of a column's name are equal.
std::string bare(std::string_view name);

// The roles that every experiment has, and then its own.
std::vector<Role> all_roles(const Experiment& experiment);
std::vector<Role> all_roles(Experiments experiments);

// Roles that say whose trial a row is, and so stay out of the table of trials.
bool describes_person(std::string_view role);

// With `--column options=a,b` spelt out as option_1=a and option_2=b. Throws InputError for a role that no task has.
Reading with_lists_spelt_out(Reading reading, std::span<const Role> roles);

// The columns that flags name, whether or not a file has them.
Names mentioned_columns(const Reading& reading);

// Accepts the names by which a header can be told from a title.
KnownName known_names(std::span<const Role> roles, const Reading& reading);

// Blank and repeated names are numbered, so that a flag can name any column.
Names distinct_names(Names names);

struct Header {
    Header(std::string where, Names columns);

    std::string place;
    Names names;
    Names bare_names;

    int find(const std::string& name) const;  // -1 if there is none
    // The columns under the role's own name, or else under its usual ones, that no flag has taken from it.
    std::vector<int> candidates(const Role& role, const Reading& reading) const;
    // The first of those, or -1. Throws Doubt if that would be a guess.
    int column_for(const Role& role, const Reading& reading) const;
};

// The one whose decisive roles it has most of.
const Experiment* experiment_of(const Header& header, Experiments experiments, const Reading& reading);

// A role of its own for each NAME_1, NAME_2 and so on that the header or a flag has.
std::vector<Role> numbered_roles(const Role& role, const Header& header, const Reading& reading);

bool is_practice(const std::string& label);

// A name's words, in lower case and without its numbers.
Names words_of(std::string_view name);
// Whether `word` is in a list that has spaces between its words.
bool is_among(const std::string& word, std::string_view list);

}  // namespace stakes
