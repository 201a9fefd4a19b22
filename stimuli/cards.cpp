#include "stimuli/cards.hpp"

#include <algorithm>

#include "stimuli/palette.hpp"

namespace stakes {
namespace {

// Each deck's slots are these plus its position.
enum Slot { face_slot = 1, symbol_slot = 20, loss_slot = 40, mark_slot = 60 };

Colour shaded(Colour colour, int percent) {
    const auto part = [&](int value) { return static_cast<std::uint8_t>(std::min(255, value * percent / 100)); };
    return {part(colour.red), part(colour.green), part(colour.blue)};
}

void present_deck(Scene& scene, const DeckView& view, bool face_up) {
    scene.present(face_up ? view.face.text : "face down", face_slot + view.position);
    scene.present(face_up ? view.face.loss : "", loss_slot + view.position);
    scene.present(view.key_label, -(face_slot + view.position));
    scene.present(view.marked ? "chosen" : "", mark_slot + view.position);
    // A suit that goes with its position says nothing more.
    if (view.symbol->kind != Symbol::Kind::suit || view.symbol->number != view.position)
        scene.present(view.symbol->name, symbol_slot + view.position);
}

void draw_face(Scene& scene, const DeckView& view, const Box& deck, float squeeze) {
    const Face& face = view.face;
    const auto below_middle = [&](float widths) { return Point{deck.centre.x, deck.centre.y + widths * deck.width}; };
    const auto write = [&](std::string_view text, float at, float largest, Colour colour) {
        const float size = deck.width * std::min(largest, 1.2F / static_cast<float>(text.size()));
        scene.paint(text, below_middle(at), {.size = size, .colour = colour, .weight = 700}, squeeze);
    };
    // Where decks move, the symbol is all that the card can be remembered by.
    const bool with_symbol = view.symbol->kind != Symbol::Kind::suit;
    if (with_symbol)
        draw_symbol(scene, *view.symbol, {below_middle(-0.42F), deck.width * 0.36F, deck.width * 0.36F, 0, deck.colour},
                    squeeze);
    const float middle = with_symbol ? 0.1F : 0.0F;
    if (face.mood) return draw_mood(scene, *face.mood, below_middle(middle * 1.6F), deck.width * 0.64F, squeeze);
    write(face.text, middle, face.text.starts_with('+') ? 0.3F : 0.42F, palette::background);
    if (!face.loss.empty()) write(face.loss, middle + 0.33F, 0.3F, rgb(0xB3261E));
}

}  // namespace

Box deck_box(int position, int count, float middle) {
    const int columns = count <= 4 ? count : (count + 1) / 2;
    const bool two_rows = count > 4;
    const float room = middle == 0 ? 900 : 700;
    const float width = two_rows ? 122.0F : std::min(220.0F, 0.8F * room / static_cast<float>(columns));
    const float pitch = std::min(300.0F, room / static_cast<float>(columns));
    const float x = middle + pitch * (static_cast<float>(position % columns) - static_cast<float>(columns - 1) / 2);
    const float y = !two_rows ? 0.0F : position < columns ? -120.0F : 150.0F;
    return {{x, y}, width, width * 1.42F, width * 0.07F};
}

void draw_deck(Scene& scene, const DeckView& view) {
    const bool barred = view.key_label.empty();
    Box deck = deck_box(view.position, view.count, view.middle);
    deck.colour = shaded(view.symbol->colour(), barred ? 40 : 100);
    const bool face_up = view.turn > 0.5F;
    present_deck(scene, view, face_up);
    scene.targets.push_back(deck);

    for (const auto& [margin, colour] : {std::pair{34.0F, palette::highlight}, {24.0F, palette::background}}) {
        if (view.marked)
            scene.boxes.push_back({{deck.centre.x + 5, deck.centre.y + 5},
                                   deck.width + margin,
                                   deck.height + margin,
                                   deck.corner + margin / 4,
                                   colour});
    }
    for (int depth = 2; depth >= 1; --depth) {
        Box under = deck;
        under.centre.x += 5 * static_cast<float>(depth);
        under.centre.y += 5 * static_cast<float>(depth);
        under.colour = shaded(deck.colour, 90 - 22 * depth);
        scene.boxes.push_back(under);
    }
    // A parabola stands in for the cosine, whose last bit differs between machines.
    const float from_flat = 2 * std::min(view.turn, 1 - view.turn);
    const float squeeze = 1 - from_flat * from_flat;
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
        draw_face(scene, view, deck, squeeze);
    } else {
        Colour ink = palette::paper;
        ink.alpha = barred ? 90 : 255;
        draw_symbol(scene, *view.symbol, {deck.centre, deck.width - 3 * border, deck.height - 3 * border, 0, ink},
                    squeeze);
    }
    if (barred) return;
    const Point key{deck.centre.x, deck.centre.y + deck.height / 2 + 46};
    scene.boxes.push_back({key, 32 + 12 * static_cast<float>(view.key_label.size()), 42, 9, palette::panel});
    scene.paint(view.key_label, key, {.size = 21, .colour = palette::ink, .weight = 600});
}

}  // namespace stakes
