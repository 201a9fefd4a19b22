#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stakes {

// A place in a file, from 1. Columns count characters.
struct Spot {
    int line = 1;
    int column = 1;

    auto operator<=>(const Spot&) const = default;
};

// A TOML value as plain data, for a file whose keys are the user's own and whose order matters.
struct DocumentNode {
    enum class Kind { number, text, list, table, other };

    std::string key;
    Spot key_spot;
    Spot spot;
    Kind kind = Kind::other;
    double number = 0;
    std::string text;
    std::vector<Spot> lines;             // where each line of the text begins
    std::vector<DocumentNode> children;  // in the file's order

    const DocumentNode* find(std::string_view name) const;
};

// Throws InputError with the file, line and column.
DocumentNode read_document(std::string_view text, std::string_view file);

}  // namespace stakes
