#include "engine/formula/tape.hpp"

#include <algorithm>
#include <bit>

#include "engine/core/value.hpp"

namespace stakes::formula {

class Assembler::TapeWriter {
public:
    TapeWriter(Assembler& assembler, const Graph& graph)
        : assembler_(&assembler),
          graph_(&graph),
          registers_(graph.size(), none),
          step_of_(graph.size(), none),
          uses_(graph.size()) {}

    Tape write(const Outputs& outputs) {
        count_uses(outputs);
        for (const Id value : outputs.emitted) {
            Step step = product(unwrapped(value), false);
            step.op = Op::emit;
            add_root(step);
        }
        for (const Outputs::Store& store : outputs.stored) add_store(unwrapped(store.value), store.slot);
        return allocate();
    }

private:
    using Id = Graph::Id;
    static constexpr int none = -1;

    struct Step {
        Op op;
        std::array<Id, 4> of{};
        Id result = none;
        int slot = none;  // that it is stored in
    };

    const Graph::Node& node(Id id) const { return (*graph_)[id]; }

    Id unwrapped(Id id) const {
        while (node(id).op == Op::sloped) id = node(id).of[0];
        return id;
    }

    std::pair<Id, Id> operands(Id id) const { return {unwrapped(node(id).of[0]), unwrapped(node(id).of[1])}; }

    void count_uses(const Outputs& outputs) {
        for (const Id value : outputs.emitted) ++uses_[unwrapped(value)];
        for (const Outputs::Store& store : outputs.stored) ++uses_[unwrapped(store.value)];
        for (Id id = graph_->size() - 1; id > 0; --id) {
            for (const Id operand : node(id).of) uses_[unwrapped(operand)] += uses_[id] > 0 ? 1 : 0;
        }
    }

    // Whether the node is that operation, and is best done as part of the one that uses it.
    bool folds_in(Id id, Op op) const { return node(id).op == op && !node(id).steady && uses_[id] == 1; }

    // A node as a × (b - c), taking in as much of its arithmetic as fits. Its `own` operation is taken in any case.
    Step product(Id id, bool own) const {
        const auto is = [&](Op op) { return own ? node(id).op == op : folds_in(id, op); };
        if (is(Op::subtract)) return {Op::blend, {Graph::one, operands(id).first, operands(id).second}};
        if (!is(Op::multiply)) return {Op::blend, {Graph::one, id}};
        auto [factor, rest] = operands(id);
        if (!folds_in(rest, Op::subtract)) std::swap(factor, rest);
        if (!folds_in(rest, Op::subtract)) return {Op::blend, {factor, rest}};
        return {Op::blend, {factor, operands(rest).first, operands(rest).second}};
    }

    Step step_for(Id id) const {
        const Op op = node(id).op;
        auto [a, b] = operands(id);
        if (op == Op::multiply || (op == Op::subtract && !folds_in(b, Op::multiply))) return product(id, true);
        if (op != Op::add && op != Op::subtract) return {op, {a, b, unwrapped(node(id).of[2])}};
        if (!folds_in(b, Op::multiply) && (folds_in(a, Op::multiply) || folds_in(a, Op::subtract))) std::swap(a, b);
        Step step = product(b, false);
        if (op == Op::subtract) std::swap(step.of[1], step.of[2]);
        step.of[3] = a;
        return step;
    }

    bool placed(Id id) const { return registers_[id] != none || step_of_[id] != none; }

    // Depth first, with a stack of its own, since a sum over many options is a long chain.
    void require(Id root) {
        for (std::vector<Id> pending{root}; !pending.empty();) {
            const Id id = pending.back();
            if (node(id).op == Op::constant) registers_[id] = static_cast<int>(assembler_->constant(node(id).value));
            if (node(id).op == Op::slot) registers_[id] = static_cast<int>(node(id).value);
            if (placed(id)) {
                pending.pop_back();
                continue;
            }
            Step step = step_for(id);
            const auto* lacking = std::ranges::find_if(step.of, [&](Id operand) { return !placed(operand); });
            if (lacking != step.of.end()) {
                pending.push_back(*lacking);
            } else if (node(id).steady) {
                registers_[id] = static_cast<int>(assembler_->in_setup(instruction(step)));
            } else {
                step.result = id;
                step_of_[id] = static_cast<int>(steps_.size());
                steps_.push_back(step);
            }
        }
    }

    void add_root(const Step& step) {
        for (const Id operand : step.of) require(operand);
        steps_.push_back(step);
    }

    void add_store(Id value, int slot) {
        if (node(value).op == Op::slot && node(value).value == slot) return;
        require(value);
        if (step_of_[value] != none && steps_[step_of_[value]].slot == none) {
            steps_[step_of_[value]].slot = slot;
        } else {
            add_root({Op::blend, {Graph::one, value}, none, slot});
        }
    }

    Instruction instruction(const Step& step) const {
        if (step.op == Op::number) return {Op::number, 0, static_cast<std::uint32_t>(node(step.result).value)};
        const auto operand = [&](std::size_t at) { return static_cast<std::uint32_t>(registers_[step.of.at(at)]); };
        return {step.op, 0, operand(0), operand(1), operand(2), operand(3)};
    }

    // A value goes straight to its slot unless a later step still reads what that held.
    Tape allocate() {
        std::vector<std::size_t> last_use(graph_->size());
        std::map<int, std::size_t> last_read;
        for (std::size_t at = 0; at < steps_.size(); ++at) {
            for (const Id operand : steps_[at].of) {
                last_use[operand] = at;
                if (node(operand).op == Op::slot) last_read[registers_[operand]] = at;
            }
        }
        Tape tape;
        Tape moves;
        for (std::size_t at = 0; at < steps_.size(); ++at) {
            const Step& step = steps_[at];
            Instruction& made = tape.emplace_back(instruction(step));
            for (const Id operand : step.of) {
                const bool spent =
                    step_of_[operand] != none && last_use[operand] == at && steps_[step_of_[operand]].slot == none;
                if (!spent) continue;
                assembler_->free_.push_back(registers_[operand]);
                step_of_[operand] = none;
            }
            if (step.op == Op::emit) continue;
            if (step.slot == none && (step.op == Op::exp || step.op == Op::log) && node(step.of[0]).op == Op::slot) {
                assembler_->remember(made);
                registers_[step.result] = static_cast<int>(made.to);
                step_of_[step.result] = none;
                continue;
            }
            const bool direct = step.slot != none && last_read[step.slot] <= at;
            made.to = direct ? step.slot : assembler_->temporary();
            if (step.slot != none && !direct)
                moves.push_back({Op::blend, static_cast<std::uint32_t>(step.slot), 1, made.to});
            if (step.result != none) registers_[step.result] = static_cast<int>(made.to);
        }
        for (const Instruction& move : moves) assembler_->free_.push_back(tape.emplace_back(move).b);
        return tape;
    }

    Assembler* assembler_;
    const Graph* graph_;
    std::vector<int> registers_;  // by node
    std::vector<int> step_of_;    // by node
    std::vector<int> uses_;       // by node
    std::vector<Step> steps_;
};

Assembler::Assembler(int slots) {
    program_.registers = slots;
    for (const std::uint32_t number : {0U, 1U}) {
        constants_[std::bit_cast<std::uint64_t>(static_cast<double>(number))] = number;
        program_.constants.push_back(number);
        program_.setup.push_back({Op::constant, number, number});
    }
}

void Assembler::add(const Graph& graph, const Outputs& outputs) {
    program_.tapes.push_back(TapeWriter(*this, graph).write(outputs));
    program_.results.push_back(static_cast<int>(outputs.emitted.size()));
}

std::uint32_t Assembler::in_setup(Instruction instruction) {
    const auto [entry, fresh] = steady_.try_emplace(
        {instruction.op, instruction.a, instruction.b, instruction.c, instruction.d}, program_.registers);
    if (!fresh) return entry->second;
    instruction.to = program_.registers++;
    program_.setup.push_back(instruction);
    return instruction.to;
}

std::uint32_t Assembler::constant(double value) {
    const auto [entry, fresh] = constants_.try_emplace(std::bit_cast<std::uint64_t>(value));
    if (fresh) {
        entry->second = in_setup({Op::constant, 0, static_cast<std::uint32_t>(program_.constants.size())});
        program_.constants.push_back(value);
    }
    return entry->second;
}

// A trial mostly changes one option's quantities, so a costly function of the others' need not be worked out again.
void Assembler::remember(Instruction& instruction) {
    const std::uint32_t nothing = constant(missing);
    const auto [entry, fresh] = remembered_.try_emplace({instruction.op, instruction.a}, program_.registers);
    instruction.to = entry->second;
    instruction.d = entry->second + 1;
    if (!fresh) return;
    program_.registers += 2;
    program_.setup.push_back({Op::blend, instruction.d, 1, nothing});
}

Program Assembler::finish() {
    const auto set_forms = [](Tape& tape) {
        using enum Instruction::Has;
        for (Instruction& each : tape) {
            if (each.op != Op::blend && each.op != Op::emit) continue;
            each.form = (each.a != 1 ? has_a : 0) | (each.c != 0 ? has_c : 0) | (each.d != 0 ? has_d : 0) |
                        (each.op == Op::emit ? emits : 0);
        }
    };
    set_forms(program_.setup);
    std::ranges::for_each(program_.tapes, set_forms);
    return std::move(program_);
}

std::uint32_t Assembler::temporary() {
    if (free_.empty()) return program_.registers++;
    const std::uint32_t taken = free_.back();
    free_.pop_back();
    return taken;
}

}  // namespace stakes::formula
