#include "engine/formula/checking.hpp"

#include <algorithm>
#include <bit>
#include <cctype>

namespace stakes::formula {
namespace {

constexpr std::array block_names{"bounds", "start", "choose", "learn"};

// What can be told of an expression without any data.
struct Shape {
    bool is_list = false;
    ParameterSet depends_on = 0;
    ParameterSet proportional_to = 0;
};

ParameterSet proportional_to(std::string_view function, std::span<const Shape> of) {
    const auto through = [&](int kept, int other) { return of[kept].proportional_to & ~of[other].depends_on; };
    if (function == "*") return through(0, 1) | through(1, 0);
    if (function == "/") return through(0, 1);
    if (function == "+" || function == "-") return of.front().proportional_to & of.back().proportional_to;
    return function == "if" ? through(1, 0) & through(2, 0) : 0;
}

bool is_identifier(std::string_view name) {
    return is_plain_name(name) && name.find('-') == std::string_view::npos &&
           std::isdigit(static_cast<unsigned char>(name[0])) == 0 && name != "and" && name != "or" && name != "not";
}

class Checker {
public:
    explicit Checker(Model& model) : model_(&model), vocabulary_(model.vocabulary) {}

    void run() {
        for (Parameter& parameter : model_->parameters) declare(parameter);
        check_needs();
        for (const Statement& line : model_->start.lines) {
            if (index_of(names_of(model_->lasting), line.name) < 0) model_->lasting.push_back({line.name});
        }
        // What `learn` makes of a name is what `choose` reads on the next trial, so this goes on until nothing grows.
        Shape result;
        for (grown_ = true; std::exchange(grown_, false);) {
            walk(model_->start, Block::start);
            result = walk(model_->choose, Block::choose);
            walk(model_->learn, Block::learn);
        }
        for (const Statement& line : model_->learn.lines) {
            if (lasting(line.name) == nullptr && index_of(names_of(model_->steps), line.name) < 0)
                model_->steps.push_back({line.name, known_.at(line.name).is_list});
        }
        for (std::size_t index = 0; index < model_->parameters.size(); ++index) {
            const Parameter& parameter = model_->parameters[index];
            if ((result.depends_on >> index & 1) == 0)
                object(parameter.spot,
                       fmt::format("the parameter {} is unused: it has no effect on choose. Use it in a "
                                   "formula that choose depends on, or remove it.",
                                   parameter.name));
            if (parameter.bounded_by == 0 && (scales_ >> index & 1) != 0) model_->scale = static_cast<int>(index);
        }
    }

private:
    [[noreturn]] void object(Spot spot, const std::string& message) const {
        throw ModelFault(model_->file, spot, message);
    }

    Quantity* lasting(std::string_view name) const {
        const auto found = std::ranges::find(model_->lasting, name, &Quantity::name);
        return found == model_->lasting.end() ? nullptr : &*found;
    }

    void check_parameter_name(const Parameter& parameter) const {
        const std::string& name = parameter.name;
        if (!is_identifier(name))
            object(parameter.spot, fmt::format("{} cannot be a name. Use up to 40 letters, digits and _, beginning "
                                               "with a letter.",
                                               name));
        const bool names_an_end = std::ranges::any_of(model_->parameters, [&](const Parameter& other) {
            return name == other.name + "_lower" || name == other.name + "_upper";
        });
        if (vocabulary_->find(name) != nullptr || index_of(vocabulary_->reserved, name) >= 0 || names_an_end)
            object(
                parameter.spot,
                fmt::format("{} is the name of an input, or of a column in the table of fits. Choose another.", name));
    }

    Shape one_number(const Written& written, Block block) {
        block_ = block;
        const Shape shape = shape_of(written.expression);
        if (shape.is_list)
            object(written.expression.spot,
                   fmt::format("this has a number for each {}, where one number is needed. Use sum, mean, largest or "
                               "smallest.",
                               vocabulary_->option));
        return shape;
    }

    void declare(Parameter& parameter) {
        check_parameter_name(parameter);
        known_ = parameters_;
        parameter.bounded_by =
            one_number(parameter.min, Block::bounds).depends_on | one_number(parameter.max, Block::bounds).depends_on;
        for (const Written& end : parameter.usual) one_number(end, Block::bounds);
        const ParameterSet own = 1U << parameters_.size();
        parameters_[parameter.name] = {false, own | parameter.bounded_by, own};
    }

    void check_needs() {
        known_.clear();
        for (const Need& need : model_->needs) one_number(need.test, Block::choose);
    }

    // Returns the shape of its last line.
    Shape walk(const Formulas& formulas, Block block) {
        block_ = block;
        known_ = parameters_;
        for (const Quantity& each : block == Block::start ? std::span<Quantity>() : model_->lasting)
            known_[each.name] = {each.is_list, each.depends_on};
        Shape shape;
        for (const Statement& line : formulas.lines) {
            const bool is_result = block == Block::choose && &line == &formulas.lines.back();
            if (line.name.empty() && !is_result)
                object(line.spot, "this formula's value is kept nowhere. Write NAME = before it.");
            shape = shape_of(line.value);
            if (is_result && model_->ends_in_softmax()) scales_ = shape_of(line.value.arguments[0]).proportional_to;
            if (!is_result) assign(line, shape);
        }
        return shape;
    }

    void assign(const Statement& line, const Shape& shape) {
        if (parameters_.contains(line.name) || vocabulary_->find(line.name) != nullptr || !is_identifier(line.name))
            object(line.spot,
                   fmt::format("{} cannot be set: it is a parameter, an input, an operator or over 40 letters "
                               "long. Choose another name.",
                               line.name));
        known_[line.name] = shape;
        Quantity* kept = lasting(line.name);
        if (kept == nullptr) return;
        grown_ = grown_ || (shape.is_list && !kept->is_list) || (shape.depends_on & ~kept->depends_on) != 0;
        kept->is_list = kept->is_list || shape.is_list;
        kept->depends_on |= shape.depends_on;
    }

    Shape shape_of(const Expression& expression) {
        const Function* function = expression.function;
        if (function == nullptr) return expression.name.empty() ? Shape() : shape_of_name(expression);
        if (function->each == nullptr && block_ == Block::bounds)
            object(expression.spot,
                   fmt::format("{} works on lists, and a bound is one number. Leave it out.", function->name));
        Shape made;
        std::vector<Shape> arguments;
        for (const Expression& argument : expression.arguments) {
            made.is_list = arguments.emplace_back(shape_of(argument)).is_list || made.is_list;
            made.depends_on |= arguments.back().depends_on;
        }
        if (function->each == nullptr) made.is_list = function->share_out != nullptr;
        made.proportional_to = proportional_to(function->name, arguments);
        model_->jumps = model_->jumps || (function->jumps && made.depends_on != 0);
        return made;
    }

    Shape shape_of_name(const Expression& expression) {
        const std::string& name = expression.name;
        if (const auto found = known_.find(name); found != known_.end()) return found->second;
        const Input* input = vocabulary_->find(name);
        if (input != nullptr && input->is == Input::Is::option_place) model_->reads_places = true;
        if (input != nullptr && input->from <= block_) return {input->is_list()};
        if (name.starts_with(data_prefix) && block_ >= Block::choose) {
            const std::string column = name.substr(data_prefix.size());
            if (std::ranges::count(model_->columns, column, &DataColumn::name) == 0)
                model_->columns.push_back({column, expression.spot});
            return {};
        }
        object(expression.spot, why_unknown(name));
    }

    std::string why_unknown(const std::string& name) const {
        const Input* input = vocabulary_->find(name);
        const char* here = block_names.at(static_cast<std::size_t>(block_));
        if (input != nullptr && input->is_list() && block_ == Block::bounds)
            return fmt::format(
                "{} is a list, with a number for each {}, where one number is needed. Use a number, or an "
                "input that is one.",
                name, vocabulary_->option);
        if (input != nullptr || name.starts_with(data_prefix))
            return fmt::format(
                "{} is not known yet in {}. Use it in {}, and keep what is needed in a name that start sets.", name,
                here, block_names.at(static_cast<std::size_t>(input != nullptr ? input->from : Block::choose)));
        if (index_of(names_of(model_->parameters), name) >= 0)
            return block_ == Block::bounds
                       ? fmt::format("a bound can use only earlier parameters. Move {} above this one.", name)
                       : fmt::format("a need is about the data alone. Leave the parameter {} out.", name);
        for (const Formulas* formulas : {&model_->start, &model_->choose, &model_->learn}) {
            if (block_ != Block::bounds && std::ranges::count(formulas->lines, name, &Statement::name) > 0)
                return fmt::format(
                    "{} has no value yet here. Set it above, or in start if it is to last from trial to trial.", name);
        }
        Names usable;
        for (const auto& [known, shape] : known_) usable.push_back(known);
        for (const Input& each : vocabulary_->inputs) {
            if (each.from <= block_) usable.push_back(each.name);
        }
        return fmt::format("{} is an unknown name in {}. {}", name, here, suggest(name, usable));
    }

    Model* model_;
    const Vocabulary* vocabulary_;
    std::map<std::string, Shape> parameters_;
    std::map<std::string, Shape> known_;
    Block block_ = Block::bounds;
    bool grown_ = false;
    ParameterSet scales_ = 0;
};

}  // namespace

void check_names(Model& model) { Checker(model).run(); }

}  // namespace stakes::formula
