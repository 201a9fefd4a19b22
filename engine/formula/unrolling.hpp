#pragma once

#include "engine/formula/model.hpp"
#include "engine/formula/series.hpp"

namespace stakes::formula {

// Turns formulas into arithmetic on single numbers, for one situation. A quantity is one node, or one for each option.
class Unroller {
public:
    Unroller(Graph& graph, const Model& model, const Situation& situation, const Ids& game_numbers);

    void set(const std::string& name, Ids value) { names_[name] = std::move(value); }
    // With a node for each option if it `is_list`.
    Ids get(const Quantity& quantity) const { return widened(names_.at(quantity.name), quantity.is_list); }
    Ids widened(Ids value, bool is_list = true) const;
    const std::vector<int>& offered() const { return offered_; }

    // Those lines that set a name.
    void run(const Formulas& formulas);
    Ids operator()(const Expression& expression);

private:
    Ids flags(std::span<const int> options) const;
    Ids across(const Function& function, const Ids& argument);

    Graph* make_;
    int options_;
    std::vector<int> offered_;
    std::map<std::string, Ids, std::less<>> names_;
};

// A bound's value in a game of this many options and with these numbers, given the parameters before it.
double value_of(const Written& bound, const Model& model, int options, std::span<const double> game_numbers,
                std::span<const double> earlier);

}  // namespace stakes::formula
