#include "engine/formula/graph.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/core/value.hpp"
#include "engine/model/distributions.hpp"

namespace stakes::formula {

double calculate(Op op, double a, double b, double c) {
    switch (op) {
        case Op::add: return a + b;
        case Op::subtract: return a - b;
        case Op::multiply: return a * b;
        case Op::divide: return a / b;
        case Op::power: return std::pow(a, b);
        case Op::exp: return std::exp(a);
        case Op::log: return std::log(a);
        case Op::sqrt: return std::sqrt(a);
        case Op::abs: return std::abs(a);
        case Op::sign: return a > 0 ? 1 : a < 0 ? -1 : a;
        case Op::normal_cdf: return normal_below(a);
        case Op::min: return a < b || std::isnan(a) ? a : b;
        case Op::max: return a > b || std::isnan(a) ? a : b;
        case Op::less: return a < b ? 1 : 0;
        case Op::at_most: return a <= b ? 1 : 0;
        case Op::equal: return a == b ? 1 : 0;
        case Op::differs: return a != b ? 1 : 0;
        case Op::select: return a != 0 ? b : c;
        case Op::sloped: return a;
        default: return missing;
    }
}

Graph::Graph(bool strict) : strict_(strict) {
    constant(0);
    constant(1);
}

Graph::Id Graph::add(const Node& node) {
    // Adding 0 turns -0 into 0.
    const auto [entry, fresh] =
        known_.try_emplace({node.op, node.of, std::bit_cast<std::uint64_t>(node.value + 0.0)}, size());
    if (fresh) nodes_.push_back(node);
    return entry->second;
}

Graph::Id Graph::operator()(Op op, Id a, Id b, Id c) {
    if (const Id simpler = simplified(op, a, b, c); simpler >= 0) return simpler;
    return add({op, {a, b, c}, 0, nodes_[a].steady && nodes_[b].steady && nodes_[c].steady});
}

Graph::Id Graph::simplified(Op op, Id a, Id b, Id c) {
    Graph& make = *this;
    const auto known = [&](Id id) { return nodes_[id].op == Op::constant; };
    if (known(a) && known(b) && known(c))
        return constant(calculate(op, nodes_[a].value, nodes_[b].value, nodes_[c].value));
    switch (op) {
        case Op::add: return a == zero ? b : b == zero ? a : -1;
        case Op::subtract: return b == zero ? a : -1;
        case Op::multiply:
            if (!strict_ && (a == zero || b == zero)) return zero;
            return a == one ? b : b == one ? a : -1;
        case Op::divide:
            if (b == one || (!strict_ && a == zero)) return a;
            // A parameter's inverse is worked out once. A constant's is not, or comparisons of the data could change.
            if (strict_ || known(b) || !nodes_[b].steady || nodes_[a].steady) return -1;
            return make(Op::multiply, a, make(Op::divide, one, b));
        case Op::power: return b == one ? a : known(b) && nodes_[b].value == 2 ? make(Op::multiply, a, a) : -1;
        case Op::select: return b == c ? b : !known(a) ? -1 : a != zero ? b : c;
        case Op::sloped: return strict_ || known(a) ? a : -1;
        default: return -1;
    }
}

std::vector<Graph::Id> Graph::slopes(int count, const std::map<Id, Id>& of_slots) {
    std::vector<Id> found(count, zero);
    for (const auto& [slot, slope] : of_slots) found[slot] = slope;
    for (Id id = 0; id < count; ++id) {
        if (std::ranges::any_of(nodes_[id].of, [&](Id operand) { return found[operand] != zero; }))
            found[id] = slope_of(id, found);
    }
    return found;
}

Graph::Id Graph::slope_of(Id id, std::span<const Id> slopes) {
    using enum Op;
    Graph& make = *this;
    const Op op = nodes_[id].op;
    const auto [a, b, c] = nodes_[id].of;
    const auto along = [&](Id operand, Id rate) { return make(multiply, rate, slopes[operand]); };
    const auto both = [&](Id rate_a, Id rate_b) { return make(Op::add, along(a, rate_a), along(b, rate_b)); };
    // A root or a power of 0 has no slope, and one that is undefined would stay so for the rest of the game.
    const auto unless_zero = [&, base = a](Id rate) { return make(select, base, rate, zero); };
    switch (op) {
        case Op::add:
        case subtract: return make(op, slopes[a], slopes[b]);
        case multiply: return both(b, a);
        case divide:
            if (slopes[b] == zero) return along(a, make(divide, one, b));
            return make(multiply, make(divide, one, b), make(subtract, slopes[a], along(b, id)));
        case power:
            return both(unless_zero(make(divide, make(multiply, b, id), a)),
                        unless_zero(make(multiply, id, make(log, make(abs, a)))));
        case exp: return along(a, id);
        case log: return along(a, make(divide, one, a));
        case sqrt: return along(a, unless_zero(make(divide, make.constant(0.5), id)));
        case abs: return along(a, make(sign, a));
        case normal_cdf: {
            const Id bell = make(exp, make(multiply, make.constant(-0.5), make(multiply, a, a)));
            return along(a, make(multiply, make.constant(normal_density(0)), bell));
        }
        case min: return make(select, make(less, a, b), slopes[a], slopes[b]);
        case max: return make(select, make(less, b, a), slopes[a], slopes[b]);
        case select: return make(select, a, slopes[b], slopes[c]);
        case sloped: return along(b, c);
        default: return zero;
    }
}

}  // namespace stakes::formula
