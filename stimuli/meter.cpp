#include "stimuli/meter.hpp"

#include <algorithm>
#include <cmath>

#include "engine/core/strings.hpp"
#include "stimuli/palette.hpp"

namespace stakes {

void draw_meter(Scene& scene, const Meter& meter) {
    constexpr int criterion_slot = 100;
    constexpr int total_slot = 101;
    constexpr int before_slot = 102;
    constexpr float x = 372;
    constexpr float width = 48;
    constexpr float top = -180;
    constexpr float bottom = 290;
    const double lowest = std::min(
        {0.0, 2 * meter.criterion - 1,
         meter.can_lose ? -std::ceil(meter.criterion / 2) : 0});  // a criterion of 0 or less still needs a scale
    const auto level = [&](double points) {
        return bottom + (top - bottom) *
                            static_cast<float>(std::clamp((points - lowest) / (meter.criterion - lowest), 0.0, 1.0));
    };
    const auto fill = [&](float from, float to, Colour colour) {
        if (from != to) scene.boxes.push_back({{x, (from + to) / 2}, width, std::abs(from - to), 0, colour});
    };
    const bool reached = meter.total >= meter.criterion;
    scene.present(plain(meter.criterion, 2), criterion_slot);
    scene.present(plain(meter.total, 2), total_slot);
    scene.present(plain(meter.before, 2), before_slot);
    scene.present(reached ? meter.yes : meter.no);
    const float was = level(meter.before);
    const float now = level(meter.total);

    scene.boxes.push_back({{x, (top + bottom) / 2}, width + 12, bottom - top + 12, 8, palette::panel});
    fill(level(0), level(meter.total > 0 ? std::min(meter.before, meter.total) : meter.total),
         reached ? palette::gain : palette::accent);
    fill(was, now, meter.total > meter.before ? palette::highlight : palette::loss);
    scene.boxes.push_back({{x, top}, width + 28, 3, 1, palette::ink});

    const TextStyle scale{.size = 19, .colour = palette::soft_ink, .weight = 500, .align = Align::start};
    scene.paint(plain(meter.criterion, 2), {x + width / 2 + 22, top}, scale);
    scene.paint(plain(lowest, 2), {x + width / 2 + 22, bottom}, scale);
    if (lowest < 0 && meter.criterion > 0) scene.paint("0", {x + width / 2 + 22, level(0)}, scale);
    scene.paint(plain(meter.total, 2), {x - width / 2 - 20, now},
                {.size = 27, .colour = palette::ink, .weight = 700, .align = Align::end});
    if (meter.before != meter.total) {
        const float apart = meter.total > meter.before ? std::max(was, now + 28) : std::min(was, now - 28);
        scene.paint(plain(meter.before, 2), {x - width / 2 - 20, apart},
                    {.size = 18, .colour = palette::soft_ink, .align = Align::end});
    }

    scene.write(meter.bonus, {x, -296}, {.size = 21, .colour = palette::ink, .weight = 600});
    for (const bool yes : {true, false}) {
        const Point at{x + (yes ? -42.0F : 42.0F), -250};
        const bool lit = yes == reached;
        scene.boxes.push_back({at, 76, 40, 10, !lit ? palette::panel : yes ? palette::gain : palette::soft_ink});
        scene.paint(yes ? meter.yes : meter.no, at,
                    {.size = 19, .colour = lit ? palette::background : palette::faint_ink, .weight = 700});
    }
}

}  // namespace stakes
