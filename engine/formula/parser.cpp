#include <algorithm>
#include <tao/pegtl.hpp>
#include <tao/pegtl/contrib/parse_tree.hpp>

#include "engine/formula/syntax.hpp"

namespace stakes::formula {
namespace {

namespace peg = tao::pegtl;

namespace grammar {

using peg::must, peg::one, peg::opt, peg::seq, peg::sor, peg::star;

// Line breaks inside brackets, and comments, are blanked out beforehand.
struct Space : star<one<' ', '\t', '\r'>> {};
struct Or : TAO_PEGTL_KEYWORD("or") {};
struct And : TAO_PEGTL_KEYWORD("and") {};
struct Not : TAO_PEGTL_KEYWORD("not") {};
struct Relation : sor<seq<one<'<', '>'>, opt<one<'='>>>, seq<one<'=', '!'>, one<'='>>> {};
struct PlusMinus : one<'+', '-'> {};
struct TimesOver : one<'*', '/'> {};
struct Caret : one<'^'> {};
struct Minus : one<'-'> {};

struct Digits : peg::plus<peg::digit> {};
struct Number : seq<sor<seq<Digits, opt<one<'.'>, star<peg::digit>>>, seq<one<'.'>, Digits>>,
                    opt<one<'e', 'E'>, opt<one<'+', '-'>>, Digits>> {};
struct Name : seq<peg::not_at<sor<Or, And, Not>>, peg::identifier, star<one<'.'>, peg::plus<peg::identifier_other>>> {};

struct Formula;
struct Close : one<')'> {};
struct Call : seq<Name, Space, one<'('>, Space, must<Formula>, star<one<','>, Space, must<Formula>>, must<Close>> {};
struct Atom : seq<sor<Number, Call, Name, seq<one<'('>, Space, must<Formula, Close>>>, Space> {};

// Operators are read as flat runs, so that only brackets deepen the parser's stack.
template <class Operand, class Operator>
struct Run : seq<Operand, star<Operator, Space, must<Operand>>> {};
template <class Operator, class Operand>
struct Prefixed : sor<seq<peg::plus<Operator, Space>, must<Operand>>, Operand> {};
struct Powers : Run<Prefixed<Minus, Atom>, Caret> {};
struct Product : Run<Powers, TimesOver> {};
struct Sum : Run<Product, PlusMinus> {};
struct Comparison : Run<Sum, Relation> {};
struct Negation : Prefixed<Not, Comparison> {};
struct Conjunction : Run<Negation, And> {};
struct Formula : Run<Conjunction, Or> {};

struct Target : peg::identifier {};
struct Line : sor<seq<Target, Space, one<'='>, peg::not_at<one<'='>>, Space, must<Formula>>, Formula> {};
struct End : sor<one<'\n'>, peg::eof> {};
struct Lines : peg::until<peg::eof, Space, sor<End, must<Line, End>>> {};

template <class Rule>
using Kept = peg::parse_tree::selector<
    Rule,
    peg::parse_tree::store_content::on<Or, And, Not, Relation, PlusMinus, TimesOver, Caret, Minus, Number, Name, Call,
                                       Target, Line>,
    peg::parse_tree::fold_one::on<Powers, Product, Sum, Comparison, Negation, Conjunction, Formula>>;

struct Stuck {
    std::size_t offset;
    std::string_view wanted;
};

template <class Rule>
struct Control : peg::normal<Rule> {
    template <class Input, class... States>
    [[noreturn]] static void raise(const Input& input, States&&... /*states*/) {
        throw Stuck{input.byte(), std::is_same_v<Rule, Close> ? "an operator or a closing bracket"
                                  : std::is_same_v<Rule, End> ? "an operator or the end of the line"
                                                              : "a number, a name or an opening bracket"};
    }
};

}  // namespace grammar

using Parsed = peg::parse_tree::node;
using Parts = std::span<const std::unique_ptr<Parsed>>;

// What people bring from other languages.
std::string_view habit_at(std::string_view before, std::string_view rest) {
    if (before.ends_with('*') && rest.starts_with('*')) return " Write a power as a^b.";
    if (rest.starts_with('[')) return " There are no indices: multiply by an input that is 1 for one option, and sum.";
    if (rest.starts_with('=') && before.find_last_of("+-*/") + 1 == before.size() && !before.empty())
        return " Write x += y as x = x + y.";
    if (rest.starts_with('=')) return " Compare with ==, and set one name on each line.";
    if (rest.starts_with('&') || rest.starts_with('|') || rest.starts_with('!')) return " Write and, or and not.";
    if (rest.starts_with(',')) return " Numbers need a decimal point.";
    return rest.empty() || rest[0] == '\n' ? " To go on in the next line, put the formula in brackets." : "";
}

class FormulaReader {
public:
    FormulaReader(const DocumentNode& node, std::string_view file) : node_(&node), file_(file), text_(node.text) {}

    std::vector<Statement> read() {
        blank_comments_and_inner_breaks();
        peg::memory_input<peg::tracking_mode::eager> input(text_, "");
        std::unique_ptr<Parsed> tree;
        try {
            tree = peg::parse_tree::parse<grammar::Lines, grammar::Kept, peg::nothing, grammar::Control>(input);
        } catch (const grammar::Stuck& stuck) {
            const std::string_view text = text_;
            object(stuck.offset, fmt::format("expected {} here.{}", stuck.wanted,
                                             habit_at(text.substr(0, stuck.offset), text.substr(stuck.offset))));
        }
        std::vector<Statement> statements;
        for (const auto& line : tree->children) {
            terms_ = 0;
            statements.push_back({spot_at(line->begin().byte),
                                  line->children.size() > 1 ? line->children[0]->string() : "",
                                  expression(*line->children.back())});
        }
        return statements;
    }

private:
    Spot spot_at(std::size_t offset) const {
        const auto line = std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin() - 1;
        const Spot start = line < std::ssize(node_->lines) ? node_->lines[line] : node_->spot;
        return {start.line, start.column + static_cast<int>(offset - line_starts_[line])};
    }

    [[noreturn]] void object(std::size_t offset, const std::string& message) const {
        throw ModelFault(file_, spot_at(offset), message);
    }

    void blank_comments_and_inner_breaks() {
        std::vector<std::size_t> open;
        bool in_comment = false;
        for (std::size_t at = 0; at < text_.size(); ++at) {
            char& letter = text_[at];
            if (letter == '\n') line_starts_.push_back(at + 1);
            in_comment = letter != '\n' && (in_comment || letter == '#');
            if (in_comment || (letter == '\n' && !open.empty())) letter = ' ';
            if (letter == '(') open.push_back(at);
            if (letter == ')' && open.empty()) object(at, "this bracket closes none. Remove it, or open one before.");
            if (letter == ')') open.pop_back();
            if (std::ssize(open) > most_brackets)
                object(at, fmt::format("more than {} brackets are open. Name some of the parts.", most_brackets));
        }
        if (!open.empty()) object(open.back(), "this bracket is never closed. Add a ) where it ends.");
    }

    Expression term(const Parsed& parsed) {
        if (++terms_ > most_line_terms)
            object(parsed.begin().byte, fmt::format("this formula has more than {} numbers, names and operations. Name "
                                                    "some of its parts.",
                                                    most_line_terms));
        return {spot_at(parsed.begin().byte)};
    }

    template <class... Arguments>
    static Expression applied(Expression made, const Parsed& sign, Arguments... arguments) {
        made.function = find_function(sign.string_view(), sizeof...(arguments));
        (made.arguments.push_back(std::move(arguments)), ...);
        return made;
    }

    Expression call(const Parsed& parsed) {
        Expression made = term(parsed);
        const std::string name = parsed.children[0]->string();
        const Function* function = made.function = find_function(name);
        if (function == nullptr)
            object(parsed.begin().byte,
                   fmt::format("there is no function {}. {}", name, suggest(name, function_names())));
        if (const auto given = std::ssize(parsed.children) - 1; given != function->arguments) {
            const bool meant_across = given == 1 && (name == "min" || name == "max");
            object(parsed.begin().byte,
                   fmt::format("{} takes {}, and has {} here.{}", name, counted(function->arguments, "argument"), given,
                               meant_across ? " For one number out of a list, use smallest or largest." : ""));
        }
        for (const auto& argument : Parts(parsed.children).subspan(1)) made.arguments.push_back(expression(*argument));
        return made;
    }

    // From the right. A prefix takes in every power that follows it, so -a^b is -(a^b).
    Expression from_the_right(Parts parts) {
        if (parts.size() == 1) return expression(*parts[0]);
        if (parts[0]->is_type<grammar::Minus>() || parts[0]->is_type<grammar::Not>()) {
            Expression made = term(*parts[0]);
            return applied(std::move(made), *parts[0], from_the_right(parts.subspan(1)));
        }
        Expression made = term(*parts[1]);
        Expression base = expression(*parts[0]);
        return applied(std::move(made), *parts[1], std::move(base), from_the_right(parts.subspan(2)));
    }

    Expression expression(const Parsed& parsed) {
        const Parts parts = parsed.children;
        if (parsed.is_type<grammar::Call>()) return call(parsed);
        if (parsed.is_type<grammar::Powers>() || parsed.is_type<grammar::Negation>()) return from_the_right(parts);
        if (parsed.is_type<grammar::Comparison>() && parts.size() > 3)
            object(parts[3]->begin().byte, "comparisons cannot be chained. Write a < b and b < c.");
        if (parts.empty()) return leaf(parsed);
        Expression left = expression(*parts[0]);
        for (std::size_t at = 1; at < parts.size(); at += 2) {
            Expression made = term(*parts[at]);
            left = applied(std::move(made), *parts[at], std::move(left), expression(*parts[at + 1]));
        }
        return left;
    }

    Expression leaf(const Parsed& parsed) {
        Expression made = term(parsed);
        if (parsed.is_type<grammar::Name>()) {
            made.name = parsed.string();
        } else if (const auto number = to_number(parsed.string_view())) {
            made.number = *number;
        } else {
            object(parsed.begin().byte, "this number is out of range. Keep its exponent within ±300.");
        }
        return made;
    }

    const DocumentNode* node_;
    std::string_view file_;
    std::string text_;
    std::vector<std::size_t> line_starts_{0};
    int terms_ = 0;
};

}  // namespace

int Expression::terms() const {
    int count = 1;
    for (const Expression& argument : arguments) count += argument.terms();
    return count;
}

std::vector<Statement> parse(const DocumentNode& text, std::string_view file) {
    return FormulaReader(text, file).read();
}

}  // namespace stakes::formula
