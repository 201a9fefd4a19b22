#include <algorithm>

#include "engine/formula/checking.hpp"
#include "engine/formula/program.hpp"

namespace stakes::formula {
namespace {

using Kind = DocumentNode::Kind;

class ModelReader {
public:
    explicit ModelReader(Model& model) : model_(&model) {}

    void read(const DocumentNode& top) {
        only_keys(top, {"about", "source", "made_for", "needs", "parameters", "formulas"});
        model_->about = text_in(top, "about");
        model_->source = text_in(top, "source");
        model_->made_for = text_in(top, "made_for");
        for (const DocumentNode& each : section(top, "parameters")) add_parameter(each);
        for (const DocumentNode& each : section(top, "needs")) model_->needs.push_back({each.key, written(each)});
        const DocumentNode* formulas = top.find("formulas");
        if (formulas == nullptr || formulas->find("choose") == nullptr)
            object(formulas == nullptr ? Spot() : formulas->spot,
                   "a model needs a section [formulas] with choose = \"...\". `stakes models` has examples.");
        only_keys(*formulas, {"start", "choose", "learn"});
        model_->start = block(*formulas, "start");
        model_->choose = block(*formulas, "choose");
        model_->learn = block(*formulas, "learn");
        const std::vector<Statement>& lines = model_->choose.lines;
        if (lines.empty() || !lines.back().name.empty())
            object(lines.empty() ? formulas->find("choose")->spot : lines.back().spot,
                   "the last line of choose must be the probabilities, with no name and = before them.");
    }

private:
    [[noreturn]] void object(Spot spot, const std::string& message) const {
        throw ModelFault(model_->file, spot, message);
    }

    void only_keys(const DocumentNode& table, const Names& known) const {
        for (const DocumentNode& child : table.children) {
            if (index_of(known, child.key) < 0)
                object(child.key_spot, fmt::format("{} is no key here. {}", child.key, suggest(child.key, known)));
        }
    }

    std::span<const DocumentNode> section(const DocumentNode& top, std::string_view key) const {
        const DocumentNode* node = top.find(key);
        if (node == nullptr) return {};
        if (node->kind != Kind::table) object(node->spot, fmt::format("{0} must be a section, headed [{0}].", key));
        return node->children;
    }

    std::string text_in(const DocumentNode& table, std::string_view key) const {
        const DocumentNode* node = table.find(key);
        if (node != nullptr && node->kind != Kind::text)
            object(node->spot, fmt::format("{} must be text in quotes.", key));
        return node == nullptr ? "" : node->text;
    }

    std::string one_of(const DocumentNode& table, std::string_view key, const Names& choices) const {
        std::string text = text_in(table, key);
        if (table.find(key) != nullptr && index_of(choices, text) < 0)
            object(table.find(key)->spot, fmt::format("{} cannot be \"{}\". {}", key, text, suggest(text, choices)));
        return text;
    }

    std::vector<Statement> counted_lines(const DocumentNode& node) {
        std::vector<Statement> lines = parse(node, model_->file);
        for (const Statement& line : lines) {
            if ((model_->terms += line.value.terms()) > most_model_terms)
                object(line.spot, fmt::format("a model may have {} numbers, names and operations in all. Shorten it.",
                                              most_model_terms));
        }
        return lines;
    }

    Formulas block(const DocumentNode& formulas, std::string_view key) {
        const std::string text = text_in(formulas, key);
        if (text.empty()) return {};
        return {std::string(trim(text)), counted_lines(*formulas.find(key))};
    }

    Written written(const DocumentNode& node) {
        if (node.kind == Kind::number && std::isfinite(node.number))
            return {Value(node.number).text(), {node.spot, node.number}};
        if (node.kind == Kind::list)
            object(node.spot, "this is a list, where one number is needed. Take away the square brackets.");
        if (node.kind != Kind::text) object(node.spot, "this must be a finite number, or a formula in quotes.");
        std::vector<Statement> lines = counted_lines(node);
        if (lines.size() != 1 || !lines[0].name.empty())
            object(node.spot, "this must be one formula, with no name and = before it.");
        return {node.text, std::move(lines[0].value)};
    }

    Prior prior(const DocumentNode& parameter, std::string_view key) const {
        if (parameter.find(key) == nullptr) return {};
        const std::string text(trim(text_in(parameter, key)));
        const std::size_t open = std::min(text.find('('), text.size());
        const auto family = named<Prior::Family>(trim(text.substr(0, open)));
        const Names numbers =
            family && text.ends_with(')') ? split(text.substr(open + 1, text.size() - open - 2), ',') : Names();
        const auto number = [&](std::size_t at) {
            return numbers.size() == 2 ? to_number(numbers[at]).value_or(missing) : missing;
        };
        constexpr double largest = 1e6;
        if (!(std::abs(number(0)) <= largest && number(1) >= 1 / largest && number(1) <= largest))
            object(
                parameter.find(key)->spot,
                fmt::format("write {} as \"normal(centre, scale)\" or \"cauchy(centre, scale)\", with a scale above 0 "
                            "and neither beyond a million.",
                            key));
        return {*family, number(0), number(1)};
    }

    void add_parameter(const DocumentNode& node) {
        if (model_->parameters.size() == most_parameters)
            object(node.key_spot, fmt::format("a model may have {} parameters. Fix some as numbers in its formulas.",
                                              most_parameters));
        if (node.kind == Kind::table)
            only_keys(node, {"min", "max", "about", "link", "group_mean", "group_sd", "usual", "setting"});
        if (node.kind != Kind::table || node.find("min") == nullptr || node.find("max") == nullptr)
            object(node.spot, fmt::format("{0} needs both bounds, as in {0} = {{ min = 0, max = 1 }}.", node.key));
        const auto links = spellings(Link());
        Parameter parameter{
            .name = node.key,
            .spot = node.key_spot,
            .about = text_in(node, "about"),
            .min = written(*node.find("min")),
            .max = written(*node.find("max")),
            .link = named<Link>(one_of(node, "link", {links.begin(), links.end()})).value_or(Link::probit),
            .group_mean = prior(node, "group_mean"),
            .group_sd = prior(node, "group_sd"),
            .setting = one_of(node, "setting", model_->vocabulary->settings)};
        if (const DocumentNode* usual = node.find("usual")) {
            if (usual->kind != Kind::list || usual->children.size() != 2)
                object(usual->spot, "usual must be a list of two numbers or formulas, as in usual = [0.1, 0.8].");
            for (const DocumentNode& end : usual->children) parameter.usual.push_back(written(end));
        }
        model_->parameters.push_back(std::move(parameter));
    }

    Model* model_;
};

}  // namespace

const Input* Vocabulary::find(std::string_view name) const {
    const auto found = std::ranges::find(inputs, name, &Input::name);
    return found == inputs.end() ? nullptr : &*found;
}

Sample Vocabulary::examples(Input::Is numbers) const {
    Sample found;
    for (const Input& input : inputs) {
        if (input.is == numbers) found.push_back(input.example);
    }
    return found;
}

std::string Prior::text() const { return fmt::format("{}({}, {})", name_of(family), centre, scale); }

bool Model::ends_in_softmax() const { return probabilities().function == find_function("softmax"); }

Model read_model(std::string name, std::string_view text, std::string file, const Vocabulary& vocabulary) {
    if (text.size() > most_file_bytes)
        throw ModelFault(file, {}, fmt::format("a model's file may have {} bytes. Shorten it.", most_file_bytes));
    Model model{.name = std::move(name), .file = std::move(file), .vocabulary = &vocabulary};
    ModelReader(model).read(read_document(text, model.file));
    check_names(model);
    model.programs = std::make_shared<ProgramCache>();
    check_on_examples(model);
    return model;
}

}  // namespace stakes::formula
