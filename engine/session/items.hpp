#pragma once

#include "engine/session/forms.hpp"

namespace stakes {

// The outcome of an item that was left for the one before.
constexpr std::string_view went_back = "went_back";

// What the screen of one item needs. An index past the last item is the page that ends the questionnaire.
struct ItemSetup {
    const Questionnaire* questionnaire;
    std::size_t index;
    Answer earlier;  // from before going back
    const SessionWords* words;
    std::string turn_page;
};

std::unique_ptr<Step> item_screen(ItemSetup setup);

}  // namespace stakes
