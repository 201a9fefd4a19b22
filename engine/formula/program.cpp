#include "engine/formula/program.hpp"

#include <algorithm>

#include "engine/formula/unrolling.hpp"

namespace stakes::formula {
namespace {

constexpr double most_work = 1e8;  // terms × options × situations × (parameters + 1)
constexpr std::size_t most_cached_instructions = 2'000'000;

int game_number_count(const Model& model) {
    return static_cast<int>(std::ranges::count(model.vocabulary->inputs, Input::Is::game_number, &Input::is));
}

// The registers that outlast a trial: parameters, the game's numbers, and each lasting quantity with its slopes.
class Layout {
public:
    Layout(const Model& model, int options, bool with_slopes)
        : game_numbers(Program::first_parameter + static_cast<int>(model.parameters.size())),
          size(game_numbers + game_number_count(model)) {
        for (const Quantity& quantity : model.lasting) {
            std::vector<int>& own = firsts_.emplace_back(1 + model.parameters.size(), -1);
            for (std::size_t at = 0; at < own.size(); ++at) {
                if (at == 0 || (with_slopes && (quantity.depends_on >> (at - 1) & 1) != 0))
                    own[at] = std::exchange(size, size + (quantity.is_list ? options : 1));
            }
        }
    }

    int value(std::size_t quantity) const { return firsts_[quantity][0]; }
    int slope(std::size_t quantity, std::size_t parameter) const { return firsts_[quantity][1 + parameter]; }  // or -1

    int game_numbers;
    int size;

private:
    std::vector<std::vector<int>> firsts_;
};

// Keeps a common factor outside, where it costs nothing and the small difference stays exact.
Graph::Id difference(Graph& make, Graph::Id a, Graph::Id b) {
    const Graph::Node first = make[a];
    const Graph::Node second = make[b];
    for (const std::size_t common : {0, 1}) {
        if (first.op == Op::multiply && second.op == Op::multiply && first.of.at(common) == second.of.at(common))
            return make(Op::multiply, first.of.at(common),
                        make(Op::subtract, first.of.at(1 - common), second.of.at(1 - common)));
    }
    return make(Op::subtract, a, b);
}

// A certain choice counts as all but certain, so that its gap and slopes stay finite.
Graph::Id log_odds_against(Graph& make, Graph::Id chance) {
    const Graph::Id rest = make(Op::max, make(Op::subtract, Graph::one, chance), make.constant(1e-8));
    const Graph::Id rate = make(Op::divide, make.constant(-1), make(Op::multiply, chance, rest));
    return make(Op::sloped, make(Op::log, make(Op::divide, rest, chance)), chance, rate);
}

class SituationCompiler {
public:
    SituationCompiler(const Model& model, const Layout& layout, const Situation& situation, Purpose purpose, int rivals)
        : graph(purpose == Purpose::trace),
          model_(&model),
          layout_(&layout),
          situation_(&situation),
          game_numbers_(game_numbers()),
          unroll_(graph, model, situation, game_numbers_) {
        for (const Parameter& parameter : model.parameters) {
            parameters_.push_back(graph.slot(Program::first_parameter + static_cast<int>(parameters_.size()), true));
            unroll_.set(parameter.name, {parameters_.back()});
        }
        if (situation.opens) {
            unroll_.run(model.start);
            for (int at = 0; at < std::ssize(game_numbers_); ++at)
                outputs.stored.push_back({game_numbers_[at], layout.game_numbers + at});
        } else {
            load_lasting();
            purpose == Purpose::trace ? trace_trial() : score_trial(rivals);
        }
        if (purpose == Purpose::slopes) add_slopes();
        // Last, since their slopes need what they were before.
        for (std::size_t at = 0; at < model.lasting.size(); ++at)
            store(unroll_.get(model.lasting[at]), layout.value(at));
    }

    Graph graph;
    Outputs outputs;

private:
    Ids game_numbers() {
        Ids numbers;
        for (int at = 0; at < game_number_count(*model_); ++at)
            numbers.push_back(situation_->opens ? graph.number(at) : graph.slot(layout_->game_numbers + at, false));
        return numbers;
    }

    Ids slots(const Quantity& quantity, int first) {
        Ids made;
        for (int option = 0; option < (quantity.is_list ? situation_->options : 1); ++option)
            made.push_back(graph.slot(first + option, false));
        return made;
    }

    void load_lasting() {
        for (std::size_t at = 0; at < model_->lasting.size(); ++at)
            unroll_.set(model_->lasting[at].name, before_.emplace_back(slots(model_->lasting[at], layout_->value(at))));
    }

    void store(const Ids& value, int first) {
        for (int option = 0; option < std::ssize(value); ++option)
            outputs.stored.push_back({value[option], first + option});
    }

    void emit(const Ids& value) { outputs.emitted.insert(outputs.emitted.end(), value.begin(), value.end()); }

    // The choice's probability, which is undefined if another option's is below 0.
    Graph::Id chance_unless_negative(const Ids& chances) {
        Graph::Id least = chances[situation_->chosen];
        for (const int option : unroll_.offered()) least = graph(Op::min, least, chances[option]);
        const Graph::Id negative = graph(Op::less, least, graph.constant(-probability_rounding / 2));
        return graph(Op::select, negative, graph.constant(missing), chances[situation_->chosen]);
    }

    void score_trial(int rivals) {
        if (situation_->scored) {
            unroll_.run(model_->choose);
            const Expression& rule = model_->probabilities();
            const Ids each = unroll_.widened(unroll_(model_->ends_in_softmax() ? rule.arguments[0] : rule));
            const Graph::Id chosen = each[situation_->chosen];
            if (!model_->ends_in_softmax()) emit({log_odds_against(graph, chance_unless_negative(each))});
            for (const int rival : unroll_.offered()) {
                if (model_->ends_in_softmax() && rival != situation_->chosen)
                    emit({difference(graph, each[rival], chosen)});
            }
            outputs.emitted.resize(rivals, graph.constant(-infinity));
        }
        if (situation_->learns) unroll_.run(model_->learn);
    }

    void trace_trial() {
        const Ids absent{graph.constant(missing)};
        for (const Need& need : model_->needs)
            emit(situation_->scored ? unroll_(need.test.expression) : Ids{Graph::one});
        if (situation_->scored) unroll_.run(model_->choose);
        emit(unroll_.widened(situation_->scored ? unroll_(model_->probabilities()) : absent));
        for (const Ids& value : before_) emit(value);
        if (situation_->learns) unroll_.run(model_->learn);
        for (const Quantity& step : model_->steps)
            emit(situation_->learns ? unroll_.get(step) : unroll_.widened(absent, step.is_list));
    }

    void add_slopes() {
        const int count = graph.size();
        std::vector<Ids> slopes;
        for (std::size_t parameter = 0; parameter < parameters_.size(); ++parameter) {
            std::map<Graph::Id, Graph::Id> of_slots{{parameters_[parameter], Graph::one}};
            for (std::size_t at = 0; at < before_.size(); ++at) {
                if (layout_->slope(at, parameter) < 0) continue;
                const Ids own = slots(model_->lasting[at], layout_->slope(at, parameter));
                for (std::size_t option = 0; option < own.size(); ++option) of_slots[before_[at][option]] = own[option];
            }
            const Ids& found = slopes.emplace_back(graph.slopes(count, of_slots));
            for (std::size_t at = 0; at < model_->lasting.size(); ++at) {
                if (layout_->slope(at, parameter) < 0) continue;
                Ids after = unroll_.get(model_->lasting[at]);
                for (Graph::Id& each : after) each = found[each];
                store(after, layout_->slope(at, parameter));
            }
        }
        for (const Graph::Id gap : std::exchange(outputs.emitted, {})) {
            emit({gap});
            for (const Ids& each : slopes) emit({each[gap]});
        }
    }

    const Model* model_;
    const Layout* layout_;
    const Situation* situation_;
    Ids game_numbers_;
    Unroller unroll_;
    Ids parameters_;
    std::vector<Ids> before_;  // each lasting quantity
};

Program compile(const Model& model, Purpose purpose, const std::vector<Situation>& situations) {
    const int options = std::ranges::max(situations, {}, &Situation::options).options;
    if (static_cast<double>(situations.size() * (model.parameters.size() + 1)) * model.terms * options > most_work)
        refuse("{} is too large for trials that differ in {} ways among {} {}s", model.name, situations.size(), options,
               model.vocabulary->option);
    int rivals = 1;
    for (const Situation& each : model.ends_in_softmax() ? std::span(situations) : std::span<const Situation>())
        rivals = std::max(
            rivals,
            each.scored ? (each.offered.empty() ? each.options : static_cast<int>(each.offered.size())) - 1 : 0);
    const Layout layout(model, options, purpose == Purpose::slopes);
    Assembler assembler(layout.size);
    for (const Situation& situation : situations) {
        const SituationCompiler compiled(model, layout, situation, purpose, rivals);
        assembler.add(compiled.graph, compiled.outputs);
    }
    return assembler.finish();
}

Program compile_placing(const Model& model, const Situation& opening, ParameterSet by_share) {
    Graph make(false);
    Ids numbers;
    for (int at = 0; at < game_number_count(model); ++at) numbers.push_back(make.number(at));
    Unroller unroll(make, model, opening, numbers);
    const int size = static_cast<int>(model.parameters.size());
    const int first_value = Program::first_parameter + size;
    Ids given;
    Outputs outputs;
    for (int at = 0; at < size; ++at) {
        const Parameter& parameter = model.parameters[at];
        Graph::Id value = given.emplace_back(make.slot(Program::first_parameter + at, true));
        if ((by_share >> at & 1) != 0) {
            // In this form, a share of 1 gives exactly the max.
            const Graph::Id of_min =
                make(Op::multiply, make(Op::subtract, Graph::one, value), unroll(parameter.min.expression)[0]);
            value = make(Op::add, of_min, make(Op::multiply, value, unroll(parameter.max.expression)[0]));
        }
        unroll.set(parameter.name, {value});
        outputs.stored.push_back({value, first_value + at});
    }
    const int count = make.size();
    for (int by = 0; by < size; ++by) {
        const Ids slopes = make.slopes(count, {{given[by], Graph::one}});
        for (int at = by; at < size; ++at)
            outputs.stored.push_back({slopes[outputs.stored[at].value], first_value + size * (1 + at) + by});
    }
    Assembler assembler(first_value + size * (1 + size));
    assembler.add(make, outputs);
    return assembler.finish();
}

}  // namespace

SharedProgram ProgramCache::get(const Key& key, const std::function<Program()>& make) {
    {
        const std::scoped_lock lock(guard_);
        if (const auto found = programs_.find(key); found != programs_.end()) return found->second;
    }
    SharedProgram made = std::make_shared<const Program>(make());
    const std::scoped_lock lock(guard_);
    if (instructions_ > most_cached_instructions) {
        programs_.clear();
        instructions_ = 0;
    }
    for (const Tape& tape : made->tapes) instructions_ += tape.size() + 1;
    programs_.emplace(key, made);
    return made;
}

SharedProgram program_for(const Model& model, Purpose purpose, const std::vector<Situation>& situations) {
    return model.programs->get({purpose, 0, situations}, [&] { return compile(model, purpose, situations); });
}

SharedProgram placing_program(const Model& model, int options, ParameterSet by_share) {
    const Situation opening{.options = options, .opens = true};
    return model.programs->get({std::nullopt, by_share, {opening}},
                               [&] { return compile_placing(model, opening, by_share); });
}

}  // namespace stakes::formula
