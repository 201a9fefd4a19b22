#pragma once

#include <memory>
#include <optional>

#include "engine/formula/syntax.hpp"
#include "engine/model/statistics.hpp"

namespace stakes::formula {

// In the order in which inputs become known.
enum class Block { bounds, start, choose, learn };

// A name that a task gives its formulas.
struct Input {
    enum class Is { option_count, option_place, offered, chosen, seen, outcome, game_number, trial_number };

    std::string name;
    Block from;
    Is is;
    double example = 1;  // of a number, for trying a model before there are data

    bool is_list() const { return is != Is::option_count && is != Is::game_number && is != Is::trial_number; }
};

struct Vocabulary {
    std::string option;  // what the task calls one
    std::vector<Input> inputs;
    Names settings;  // those that may narrow a parameter's bounds
    Names reserved;  // no parameter may have these names

    const Input* find(std::string_view name) const;
    Sample examples(Input::Is numbers) const;
};

constexpr std::string_view data_prefix = "data.";

using ParameterSet = std::uint32_t;  // a bit for each

enum class Link { probit, log, identity };

constexpr auto spellings(Link /*link*/) { return std::array{"probit", "log", "identity"}; }

struct Prior {
    enum class Family { normal, cauchy };

    Family family = Family::normal;
    double centre = 0;
    double scale = 1;

    std::string text() const;
};

constexpr auto spellings(Prior::Family /*family*/) { return std::array{"normal", "cauchy"}; }

// One expression, with its text as the file has it.
struct Written {
    std::string text;
    Expression expression;
};

struct Parameter {
    std::string name;
    Spot spot;
    std::string about;
    Written min;
    Written max;
    Link link = Link::probit;
    Prior group_mean;
    Prior group_sd;
    std::vector<Written> usual;  // the range of simulated people, if the file gives one
    std::string setting;
    ParameterSet bounded_by = 0;  // the earlier ones that move its bounds
};

struct Formulas {
    std::string text;
    std::vector<Statement> lines;
};

struct Need {
    std::string what;
    Written test;
};

struct Quantity {
    std::string name;
    bool is_list = false;
    ParameterSet depends_on = 0;
};

struct DataColumn {
    std::string name;
    Spot spot;  // of its first use
};

class ProgramCache;

// A learning model, as its file defines it.
struct Model {
    std::string name;
    std::string file;
    const Vocabulary* vocabulary = nullptr;
    std::string about;
    std::string source;
    std::string made_for;
    std::vector<Parameter> parameters;
    std::vector<Need> needs;
    Formulas start;
    Formulas choose;
    Formulas learn;

    // What follows from those.
    int terms = 0;
    std::vector<Quantity> lasting;
    std::vector<Quantity> steps;      // the other names that `learn` sets
    std::vector<DataColumn> columns;  // of the data
    int scale = -1;                   // a parameter that only multiplies what softmax is given
    bool reads_places = false;        // so the order of the options matters
    bool jumps = false;               // some parameter can change the likelihood by a leap
    std::shared_ptr<ProgramCache> programs;

    const Expression& probabilities() const { return choose.lines.back().value; }
    bool ends_in_softmax() const;
};

// Throws ModelFault at the first mistake.
Model read_model(std::string name, std::string_view text, std::string file, const Vocabulary& vocabulary);

}  // namespace stakes::formula
