#pragma once

#include "engine/core/error.hpp"
#include "engine/formula/functions.hpp"
#include "engine/study/document.hpp"

namespace stakes::formula {

// Limits, far above any published model. docs/formulas.md states them.
constexpr std::size_t most_file_bytes = 65'536;
constexpr std::size_t most_parameters = 16;
constexpr int most_brackets = 40;     // inside each other
constexpr int most_line_terms = 400;  // numbers, names and operations in one formula
constexpr int most_model_terms = 4000;

// A number, a name, or a function of other expressions.
struct Expression {
    Spot spot;
    double number = 0;
    std::string name;
    const Function* function = nullptr;
    std::vector<Expression> arguments;

    bool is_number() const { return function == nullptr && name.empty(); }
    int terms() const;
};

struct Statement {
    Spot spot;
    std::string name;  // empty for a bare expression
    Expression value;
};

// A mistake in a model's file.
struct ModelFault : InputError {
    ModelFault(std::string_view file, Spot spot, std::string_view message)
        : InputError(fmt::format("{}:{}:{}: {}", file, spot.line, spot.column, message)) {}
};

// Reads a text of `file`. Throws ModelFault.
std::vector<Statement> parse(const DocumentNode& text, std::string_view file);

}  // namespace stakes::formula
