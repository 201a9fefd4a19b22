#pragma once

#include "engine/core/scene.hpp"
#include "stimuli/symbols.hpp"

namespace stakes {

// Where the middle of the decks lies if there is a meter on the right.
constexpr float beside_meter = -110;

// Where the deck at `position` of `count` lies.
Box deck_box(int position, int count, float middle = beside_meter);

// What a card's face shows. A mood is drawn in place of the text, which still says what it means.
struct Face {
    std::string_view text;
    std::string_view loss;  // under it
    std::optional<Mood> mood;
};

struct DeckView {
    int position = 0;
    int count = 2;
    float middle = beside_meter;
    const Symbol* symbol = nullptr;
    std::string_view key_label;  // empty if it cannot be drawn from
    float turn = 0;              // from 0 (face down) through 0.5 (edge on) to 1 (showing `face`)
    Face face;
    bool marked = false;  // as the one that was chosen
};

// Draw decks in the order of their positions, which number the scene's targets.
void draw_deck(Scene& scene, const DeckView& view);

}  // namespace stakes
