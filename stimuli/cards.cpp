#include "stimuli/cards.hpp"

#include <algorithm>
#include <array>

#include "stimuli/palette.hpp"

namespace stakes {
namespace {

struct Back {
    Colour colour;
    std::string_view symbol;
};

constexpr std::array<Back, 8> backs{{
    {rgb(0x1F6FB2), "●"},
    {rgb(0xC4561D), "▲"},
    {rgb(0x148462), "■"},
    {rgb(0xA8558A), "◆"},
    {rgb(0x9A7B12), "★"},
    {rgb(0x5B57B8), "♥"},
    {rgb(0x2A8291), "▼"},
    {rgb(0x6E7683), "○"},
}};

Colour shaded(Colour colour, int percent) {
    const auto part = [&](int value) { return static_cast<std::uint8_t>(std::min(255, value * percent / 100)); };
    return {part(colour.red), part(colour.green), part(colour.blue)};
}

}  // namespace

Box deck_box(int position, int count) {
    const int columns = count <= 4 ? count : (count + 1) / 2;
    const bool two_rows = count > 4;
    const float width = two_rows ? 122.0F : std::min(220.0F, 560.0F / static_cast<float>(columns));
    const float pitch = std::min(300.0F, 700.0F / static_cast<float>(columns));
    const float x = -110 + pitch * (static_cast<float>(position % columns) - static_cast<float>(columns - 1) / 2);
    const float y = !two_rows ? 0.0F : position < columns ? -120.0F : 150.0F;
    return {{x, y}, width, width * 1.42F, width * 0.07F, backs.at(position).colour};
}

void draw_deck(Scene& scene, int position, int count, std::string_view key_label, float turn, std::string_view face) {
    const Box deck = deck_box(position, count);
    for (int depth = 2; depth >= 1; --depth) {
        Box under = deck;
        under.centre.x += 5 * static_cast<float>(depth);
        under.centre.y += 5 * static_cast<float>(depth);
        under.colour = shaded(deck.colour, 90 - 22 * depth);
        scene.boxes.push_back(under);
    }

    // A parabola stands in for the cosine, whose last bit differs between machines.
    const float from_flat = 2 * std::min(turn, 1 - turn);
    const float squeeze = 1 - from_flat * from_flat;
    const bool face_up = turn > 0.5F;
    scene.present(face_up ? face : "face down", position + 1);
    scene.present(key_label, -(position + 1));
    scene.targets.push_back(deck);
    const auto layer = [&](float inset, Colour colour) {
        const float width = (deck.width - 2 * inset) * squeeze;
        scene.boxes.push_back(
            {deck.centre, width, deck.height - 2 * inset, std::min(deck.corner - inset / 2, width / 2), colour});
    };
    const float border = deck.width * 0.05F;
    layer(0, face_up ? palette::paper : deck.colour);
    layer(border, face_up ? deck.colour : shaded(deck.colour, 135));
    layer(border + 2, face_up ? palette::paper : deck.colour);
    if (face_up) {
        const float size = deck.width * std::min(0.42F, 1.2F / static_cast<float>(face.size()));
        scene.paint(face, deck.centre, {.size = size, .colour = palette::background, .weight = 700}, squeeze);
    } else {
        scene.paint(backs.at(position).symbol, deck.centre, {.size = deck.width * 0.36F, .colour = palette::paper},
                    squeeze);
    }

    const Point key{deck.centre.x, deck.centre.y + deck.height / 2 + 46};
    scene.boxes.push_back({key, 32 + 12 * static_cast<float>(key_label.size()), 42, 9, palette::panel});
    scene.paint(key_label, key, {.size = 21, .colour = palette::ink, .weight = 600});
}

}  // namespace stakes
