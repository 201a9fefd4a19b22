#include "stimuli/page.hpp"

#include "engine/core/strings.hpp"
#include "stimuli/palette.hpp"

namespace stakes {

void draw_page(Scene& scene, std::string_view text, std::string_view footer) {
    text = trim(text);
    const std::size_t title_end = std::min(text.find('\n'), text.size());
    scene.present(text);
    scene.background = palette::background;
    scene.paint(text.substr(0, title_end), {0, -262},
                {.size = 40, .colour = palette::ink, .weight = 600, .wrap = 860, .most_height = 104});
    scene.boxes.push_back({{0, -200}, 56, 4, 2, palette::accent});
    scene.paint(trim(text.substr(title_end)), {0, 40},
                {.size = 24, .colour = palette::ink, .wrap = 780, .most_height = 440});
    draw_footer(scene, footer);
}

void draw_footer(Scene& scene, std::string_view footer) {
    scene.write(footer, {0, 322},
                {.size = 19, .colour = palette::soft_ink, .weight = 500, .wrap = 680, .most_height = 60});
}

bool Page::step(const Tick& tick, Attempt& attempt) {
    for (const Press& press : tick.presses) {
        if (is_deaf(tick, deaf_seconds) || !answered_by(press.key)) continue;
        attempt.accept(press);
        return false;
    }
    return true;
}

}  // namespace stakes
