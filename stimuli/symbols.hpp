#pragma once

#include <optional>
#include <string>

#include "engine/core/scene.hpp"

namespace stakes {

constexpr int pattern_count = 54;

// What a deck is known by. Each can be told from the others of its kind by its shape alone.
struct Symbol {
    enum class Kind { suit, pattern, picture };

    Kind kind = Kind::suit;
    int number = 0;
    std::string name;

    static Symbol suit(int number);  // up to 8
    static Symbol pattern(int number);
    static Symbol picture(std::string file) { return {Kind::picture, 0, std::move(file)}; }

    Colour colour() const;  // of the card
};

// Whether a pattern fills this cell of its 5 × 5.
bool fills_cell(int pattern, int row, int column);

// Within `place`, and in its colour unless it is a picture.
void draw_symbol(Scene& scene, const Symbol& symbol, const Box& place, float squeeze);

enum class Mood { sad, neutral, happy };

void draw_mood(Scene& scene, Mood mood, Point centre, float size, float squeeze);

}  // namespace stakes
