#include "stimuli/symbols.hpp"

#include <array>

#include "engine/core/hash.hpp"
#include "stimuli/palette.hpp"

namespace stakes {
namespace {

struct Suit {
    Colour colour;
    std::string_view letter;
    const char* name;
};

constexpr std::array<Suit, 8> suits{{
    {rgb(0x1F6FB2), "●", "disc"},
    {rgb(0xC4561D), "▲", "triangle"},
    {rgb(0x148462), "■", "square"},
    {rgb(0xA8558A), "◆", "diamond"},
    {rgb(0x9A7B12), "★", "star"},
    {rgb(0x5B57B8), "♥", "heart"},
    {rgb(0x2A8291), "▼", "wedge"},
    {rgb(0x6E7683), "○", "ring"},
}};

// Three bits for each row, which is mirrored. Each is in one piece, and any two differ in at least 8 of the 25 cells.
constexpr std::array<std::uint16_t, pattern_count> patterns{
    0x79E2, 0x2476, 0x6E4B, 0x12EC, 0x62B3, 0x67E4, 0x7789, 0x5AD1, 0x2755, 0x366E, 0x1D2F, 0x55BE, 0x2D9C, 0x17B3,
    0x4CF7, 0x465C, 0x44A9, 0x74D4, 0x293F, 0x3895, 0x5AAF, 0x6BD6, 0x3F12, 0x2B7C, 0x56E2, 0x688B, 0x64EA, 0x3D49,
    0x3531, 0x4FCE, 0x6727, 0x55D9, 0x5552, 0x23EB, 0x7AA4, 0x74A3, 0x4F3B, 0x1B9A, 0x7279, 0x4955, 0x4ABC, 0x7B2A,
    0x6C7D, 0x5734, 0x1276, 0x1D64, 0x576D, 0x78ED, 0x48DA, 0x3B67, 0x4F95, 0x795E, 0x2EA2, 0x496B};

void draw_pattern(Scene& scene, int pattern, const Box& place, float squeeze) {
    const float cell = place.width * 0.16F;
    for (int row = 0; row < 5; ++row) {
        for (int column = 0; column < 5; ++column) {
            if (!fills_cell(pattern, row, column)) continue;
            const Point at{place.centre.x + static_cast<float>(column - 2) * cell * squeeze,
                           place.centre.y + static_cast<float>(row - 2) * cell};
            // They overlap a little, or seams would show.
            scene.boxes.push_back({at, (cell + 1) * squeeze, cell + 1, 0, place.colour});
        }
    }
}

}  // namespace

Symbol Symbol::suit(int number) { return {Kind::suit, number, suits.at(number).name}; }

Symbol Symbol::pattern(int number) { return {Kind::pattern, number, "pattern " + std::to_string(number + 1)}; }

Colour Symbol::colour() const { return kind == Kind::suit ? suits.at(number).colour : rgb(0x46505F); }

bool fills_cell(int pattern, int row, int column) {
    return (patterns.at(pattern) >> (3 * row + std::min(column, 4 - column)) & 1) != 0;
}

void draw_symbol(Scene& scene, const Symbol& symbol, const Box& place, float squeeze) {
    switch (symbol.kind) {
        case Symbol::Kind::suit:
            return scene.paint(suits.at(symbol.number).letter, place.centre,
                               {.size = place.width * 0.42F, .colour = place.colour}, squeeze);
        case Symbol::Kind::pattern: return draw_pattern(scene, symbol.number, place, squeeze);
        case Symbol::Kind::picture: return scene.pictures.push_back({hash(symbol.name), place, squeeze});
    }
}

void draw_mood(Scene& scene, Mood mood, Point centre, float size, float squeeze) {
    const auto disc = [&](float x, float y, float diameter, Colour colour) {
        const float height = diameter * size;
        scene.boxes.push_back({{centre.x + x * size * squeeze, centre.y + y * size},
                               height * squeeze,
                               height,
                               height * squeeze / 2,
                               colour});
    };
    constexpr std::array colours{palette::loss, palette::soft_ink, palette::gain};
    disc(0, 0, 1, colours.at(static_cast<std::size_t>(mood)));
    for (const float x : {-0.17F, 0.17F}) disc(x, -0.13F, 0.13F, palette::background);
    const auto smile = static_cast<float>(static_cast<int>(mood) - 1);
    for (int step = -12; step <= 12; ++step) {
        const float along = static_cast<float>(step) / 12;
        disc(0.25F * along, 0.21F + smile * 0.15F * (0.5F - along * along), 0.075F, palette::background);
    }
}

}  // namespace stakes
