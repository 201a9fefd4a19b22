#pragma once

#include <string_view>

#include "engine/core/scene.hpp"

namespace stakes {

// Where the deck at `position` of `count` lies, leaving room for the meter on the right.
Box deck_box(int position, int count);

// Draw decks in the order of their positions, which number the scene's targets.
// A deck's colour and symbol go with its position, so counterbalancing sides counterbalances them too.
// `turn` runs from 0 (face down) through 0.5 (edge on) to 1 (showing `face`).
void draw_deck(Scene& scene, int position, int count, std::string_view key_label, float turn, std::string_view face);

}  // namespace stakes
