#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace stakes::formula {

enum class Op : std::uint8_t {
    constant,
    slot,    // what a register held as the trial began
    number,  // one of the trial's own
    add,
    subtract,
    multiply,
    divide,
    power,
    exp,
    log,
    sqrt,
    abs,
    sign,
    normal_cdf,
    min,
    max,
    less,
    at_most,
    equal,
    differs,
    select,
    sloped,  // a, whose slope is c times that of b
    blend,   // a × (b - c) + d, which stands for every sum and product on a tape
    emit,    // a × (b - c), as the tape's next result
};

// What an operation on up to three numbers gives.
double calculate(Op op, double a, double b, double c);

// Arithmetic on single numbers, with everything that is already known worked out, and nothing worked out twice.
class Graph {
public:
    using Id = int;
    static constexpr Id zero = 0;
    static constexpr Id one = 1;

    struct Node {
        Op op;
        std::array<Id, 3> of{};  // operands come before the node
        double value = 0;        // of a constant; for a slot or a number, which one
        bool steady = true;      // the same on every trial
    };

    // Unless it is `strict`, 0 times anything is 0, which leaves most of a rule for the one option that it concerns.
    explicit Graph(bool strict);

    Id constant(double value) { return add({Op::constant, {}, value}); }
    Id slot(int index, bool steady) { return add({Op::slot, {}, static_cast<double>(index), steady}); }
    Id number(int index) { return add({Op::number, {}, static_cast<double>(index), false}); }
    Id operator()(Op op, Id a, Id b = zero, Id c = zero);

    const Node& operator[](Id id) const { return nodes_[id]; }
    int size() const { return static_cast<int>(nodes_.size()); }

    // The slopes of the first `count` nodes in one direction, given those of the slots.
    std::vector<Id> slopes(int count, const std::map<Id, Id>& of_slots);

private:
    Id add(const Node& node);
    Id simplified(Op op, Id a, Id b, Id c);  // -1 if there is nothing simpler
    Id slope_of(Id id, std::span<const Id> slopes);

    bool strict_;
    std::vector<Node> nodes_;
    std::map<std::tuple<Op, std::array<Id, 3>, std::uint64_t>, Id> known_;
};

}  // namespace stakes::formula
