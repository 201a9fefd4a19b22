#include "engine/formula/unrolling.hpp"

#include <algorithm>
#include <numeric>

namespace stakes::formula {

Unroller::Unroller(Graph& graph, const Model& model, const Situation& situation, const Ids& game_numbers)
    : make_(&graph), options_(situation.options), offered_(situation.offered) {
    if (offered_.empty()) {
        offered_.resize(options_);
        std::iota(offered_.begin(), offered_.end(), 0);
    }
    std::vector<int> seen = situation.also_seen;
    if (situation.chosen >= 0) seen.insert(seen.begin(), situation.chosen);
    const auto own_numbers = std::ranges::count(model.vocabulary->inputs, Input::Is::trial_number, &Input::is);
    int next_column = static_cast<int>(own_numbers);
    for (const DataColumn& column : model.columns)
        set(std::string(data_prefix) + column.name, {graph.number(next_column++)});

    auto next_of_game = game_numbers.begin();
    int next_of_trial = 0;
    for (const Input& input : model.vocabulary->inputs) {
        Ids& value = names_[input.name];
        switch (input.is) {
            case Input::Is::option_count: value = {graph.constant(options_)}; break;
            case Input::Is::game_number: value = {*next_of_game++}; break;
            case Input::Is::trial_number: value = {graph.number(next_of_trial++)}; break;
            case Input::Is::offered: value = flags(offered_); break;
            case Input::Is::chosen: value = flags(std::span(seen).first(situation.chosen >= 0 ? 1 : 0)); break;
            case Input::Is::seen: value = flags(seen); break;
            case Input::Is::option_place:
                for (int option = 1; option <= options_; ++option) value.push_back(graph.constant(option));
                break;
            case Input::Is::outcome:
                value = flags({});
                for (const int option : seen) value[option] = graph.number(next_column++);
                break;
        }
    }
}

Ids Unroller::flags(std::span<const int> options) const {
    Ids made(options_, Graph::zero);
    for (const int option : options) made[option] = Graph::one;
    return made;
}

Ids Unroller::widened(Ids value, bool is_list) const {
    if (is_list) value.resize(options_, Graph::Id{value[0]});
    return value;
}

void Unroller::run(const Formulas& formulas) {
    for (const Statement& line : formulas.lines) {
        if (!line.name.empty()) set(line.name, (*this)(line.value));
    }
}

Ids Unroller::across(const Function& function, const Ids& argument) {
    const Ids all = widened(argument);
    Ids on_offer;
    for (const int option : offered_) on_offer.push_back(all[option]);
    if (function.reduce != nullptr) return {function.reduce(*make_, on_offer)};
    const Ids shares = function.share_out(*make_, on_offer);
    Ids made = flags({});
    for (std::size_t at = 0; at < shares.size(); ++at) made[offered_[at]] = shares[at];
    return made;
}

Ids Unroller::operator()(const Expression& expression) {
    const Function* function = expression.function;
    if (function == nullptr)
        return expression.name.empty() ? Ids{make_->constant(expression.number)} : names_.at(expression.name);
    if (function->each == nullptr) return across(*function, (*this)(expression.arguments[0]));
    std::array<Ids, 3> of{Ids{Graph::zero}, Ids{Graph::zero}, Ids{Graph::zero}};
    for (std::size_t at = 0; at < expression.arguments.size(); ++at) of.at(at) = (*this)(expression.arguments[at]);
    Ids made(std::max({of[0].size(), of[1].size(), of[2].size()}));
    for (std::size_t option = 0; option < made.size(); ++option) {
        const auto own = [&](const Ids& value) { return value[value.size() == 1 ? 0 : option]; };
        made[option] = function->each(*make_, own(of[0]), own(of[1]), own(of[2]));
    }
    return made;
}

double value_of(const Written& bound, const Model& model, int options, std::span<const double> game_numbers,
                std::span<const double> earlier) {
    if (bound.expression.is_number()) return bound.expression.number;
    Graph graph(true);
    Ids numbers;
    for (const double number : game_numbers) numbers.push_back(graph.constant(number));
    Unroller unroll(graph, model, {options}, numbers);
    for (std::size_t at = 0; at < earlier.size(); ++at)
        unroll.set(model.parameters[at].name, {graph.constant(earlier[at])});
    return graph[unroll(bound.expression)[0]].value;
}

}  // namespace stakes::formula
