#include "engine/formula/functions.hpp"

#include <algorithm>
#include <numeric>

namespace stakes::formula {
namespace {

using Id = Graph::Id;

template <Op op>
Id as_written(Graph& make, Id a, Id b, Id c) {
    return make(op, a, b, c);
}

template <Op op>
Id mirrored(Graph& make, Id a, Id b, Id /*c*/) {
    return make(op, b, a);
}

template <Op op>
Id of_truths(Graph& make, Id a, Id b, Id /*c*/) {
    return make(op, make(Op::differs, a), make(Op::differs, b));
}

Id logistic_of(Graph& make, Id a, Id /*b*/, Id /*c*/) {
    const Id odds_against = make(Op::exp, make(Op::subtract, Graph::zero, a));
    const Id value = make(Op::divide, Graph::one, make(Op::add, Graph::one, odds_against));
    return make(Op::sloped, value, a, make(Op::multiply, value, make(Op::subtract, Graph::one, value)));
}

template <Op op>
Id folded(Graph& make, const Ids& offered) {
    return std::accumulate(offered.begin() + 1, offered.end(), offered[0], [&](Id a, Id b) { return make(op, a, b); });
}

Id mean_of(Graph& make, const Ids& offered) {
    return make(Op::divide, folded<Op::add>(make, offered), make.constant(static_cast<double>(offered.size())));
}

// Measured from the largest, no weight can overflow. The result does not depend on that, so it needs no slope.
Ids softmax_of(Graph& make, const Ids& offered) {
    const Id largest = make(Op::sloped, folded<Op::max>(make, offered));
    Ids weights;
    for (const Id each : offered) weights.push_back(make(Op::exp, make(Op::subtract, each, largest)));
    const Id unit = make(Op::divide, Graph::one, folded<Op::add>(make, weights));
    for (Id& weight : weights) weight = make(Op::multiply, weight, unit);
    return weights;
}

constexpr std::array<Function, 30> functions{{
    {"exp", 1, as_written<Op::exp>},
    {"log", 1, as_written<Op::log>},
    {"sqrt", 1, as_written<Op::sqrt>},
    {"abs", 1, as_written<Op::abs>},
    {.name = "sign", .arguments = 1, .each = as_written<Op::sign>, .jumps = true},
    {"logistic", 1, logistic_of},
    {"normal_cdf", 1, as_written<Op::normal_cdf>},
    {"min", 2, as_written<Op::min>},
    {"max", 2, as_written<Op::max>},
    {"if", 3, as_written<Op::select>},
    {.name = "sum", .arguments = 1, .reduce = folded<Op::add>},
    {.name = "mean", .arguments = 1, .reduce = mean_of},
    {.name = "largest", .arguments = 1, .reduce = folded<Op::max>},
    {.name = "smallest", .arguments = 1, .reduce = folded<Op::min>},
    {.name = "softmax", .arguments = 1, .share_out = softmax_of},
    {"+", 2, as_written<Op::add>},
    {"-", 2, as_written<Op::subtract>},
    {"-", 1, mirrored<Op::subtract>},
    {"*", 2, as_written<Op::multiply>},
    {"/", 2, as_written<Op::divide>},
    {"^", 2, as_written<Op::power>},
    {.name = "<", .arguments = 2, .each = as_written<Op::less>, .jumps = true},
    {.name = "<=", .arguments = 2, .each = as_written<Op::at_most>, .jumps = true},
    {.name = ">", .arguments = 2, .each = mirrored<Op::less>, .jumps = true},
    {.name = ">=", .arguments = 2, .each = mirrored<Op::at_most>, .jumps = true},
    {.name = "==", .arguments = 2, .each = as_written<Op::equal>, .jumps = true},
    {.name = "!=", .arguments = 2, .each = as_written<Op::differs>, .jumps = true},
    {"and", 2, of_truths<Op::multiply>},
    {"or", 2, of_truths<Op::max>},
    {"not", 1, as_written<Op::equal>},
}};

}  // namespace

const Function* find_function(std::string_view name, int arguments) {
    const auto* found = std::ranges::find_if(
        functions, [&](const Function& each) { return each.name == name && each.arguments == arguments; });
    return found == functions.end() ? nullptr : found;
}

const Function* find_function(std::string_view name) {
    const auto* found = std::ranges::find(functions, name, &Function::name);
    return found == functions.end() ? nullptr : found;
}

Names function_names() { return names_of(std::span(functions.data(), find_function("+"))); }

}  // namespace stakes::formula
