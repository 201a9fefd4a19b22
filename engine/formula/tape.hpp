#pragma once

#include "engine/formula/graph.hpp"

namespace stakes::formula {

// Its operands are registers, but for `constant` and `number`, whose `a` is an index. For `exp` and `log`, a `d` other
// than 0 holds the argument that `to` was last worked out for.
struct Instruction {
    // Which operands of `blend` and `emit` matter, as bits. The rest are 1 for a, and 0 for c and d.
    enum Has : std::uint8_t { has_a = 1, has_c = 2, has_d = 4, emits = 8, other = 16 };

    Op op;
    std::uint32_t to = 0;
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    std::uint32_t c = 0;
    std::uint32_t d = 0;
    std::uint8_t form = other;
};

using Tape = std::vector<Instruction>;

// A tape for each situation, and one that runs before any of them.
struct Program {
    // Registers 0 and 1 hold those numbers, and the parameters come next.
    static constexpr int first_parameter = 2;

    Tape setup;
    std::vector<Tape> tapes;
    std::vector<int> results;  // by tape: how many it emits
    std::vector<double> constants;
    int registers = first_parameter;
};

// What a tape is to do with its graph.
struct Outputs {
    struct Store {
        Graph::Id value;
        int slot;
    };

    std::vector<Graph::Id> emitted;
    std::vector<Store> stored;  // all at once, as far as the tape can tell
};

// Turns graphs into a program's tapes. What is the same on every trial goes into the setup, once for all of them.
class Assembler {
public:
    // The graphs' slots are the registers below `slots`.
    explicit Assembler(int slots);

    void add(const Graph& graph, const Outputs& outputs);
    Program finish();

private:
    class TapeWriter;

    std::uint32_t in_setup(Instruction instruction);
    std::uint32_t constant(double value);
    std::uint32_t temporary();
    void remember(Instruction& instruction);

    Program program_;
    std::map<std::uint64_t, std::uint32_t> constants_;
    std::map<std::tuple<Op, std::uint32_t, std::uint32_t, std::uint32_t, std::uint32_t>, std::uint32_t> steady_;
    std::map<std::pair<Op, std::uint32_t>, std::uint32_t> remembered_;
    std::vector<std::uint32_t> free_;
};

}  // namespace stakes::formula
