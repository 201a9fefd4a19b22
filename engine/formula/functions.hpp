#pragma once

#include "engine/core/strings.hpp"
#include "engine/formula/graph.hpp"

namespace stakes::formula {

using Ids = std::vector<Graph::Id>;

// A function or an operator of the language.
struct Function {
    std::string_view name;
    int arguments;
    // Either option by option,
    Graph::Id (*each)(Graph& make, Graph::Id a, Graph::Id b, Graph::Id c) = nullptr;
    // or from the options on offer to one number,
    Graph::Id (*reduce)(Graph& make, const Ids& offered) = nullptr;
    // or from those to a number for each of them.
    Ids (*share_out)(Graph& make, const Ids& offered) = nullptr;
    bool jumps = false;  // its result is not continuous
};

// Null if there is none. A minus sign with one argument negates.
const Function* find_function(std::string_view name, int arguments);
const Function* find_function(std::string_view name);
Names function_names();  // without the operators

}  // namespace stakes::formula
