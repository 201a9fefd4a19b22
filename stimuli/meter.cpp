#include "stimuli/meter.hpp"

#include <algorithm>
#include <cmath>

#include "engine/core/strings.hpp"
#include "stimuli/palette.hpp"

namespace stakes {
namespace {

constexpr float meter_x = 372;
constexpr float meter_width = 48;
constexpr float meter_top = -180;
constexpr float meter_bottom = 290;

void draw_totals(Scene& scene, const Meter& meter, float was, float now) {
    constexpr float x = meter_x - meter_width / 2 - 20;
    scene.paint(plain(meter.total, 2), {x, now},
                {.size = 27, .colour = palette::ink, .weight = 700, .align = Align::end});
    if (meter.before == meter.total) return;
    const float apart = meter.total > meter.before ? std::max(was, now + 28) : std::min(was, now - 28);
    scene.paint(plain(meter.before, 2), {x, apart}, {.size = 18, .colour = palette::soft_ink, .align = Align::end});
}

}  // namespace

std::pair<double, double> scale_of(const Meter& meter) {
    double lowest = std::min({0.0, meter.start, meter.criterion});
    double highest = std::max({0.0, meter.start, meter.criterion});
    const double margin = std::ceil(std::max(highest - lowest, 1.0) / 2);
    // A criterion to be kept, and not reached, needs room on both sides.
    const bool is_kept = meter.criterion <= meter.start;
    if (is_kept || meter.can_lose) lowest -= margin;
    if (is_kept) highest += margin;
    while (std::min(meter.before, meter.total) < lowest) lowest -= highest - lowest;
    while (is_kept && std::max(meter.before, meter.total) > highest) highest += highest - lowest;
    return {lowest, highest};
}

void draw_meter(Scene& scene, const Meter& meter) {
    constexpr int criterion_slot = 100;
    constexpr int total_slot = 101;
    constexpr int before_slot = 102;
    scene.present(plain(meter.criterion, 2), criterion_slot);
    scene.present(plain(meter.total, 2), total_slot);
    scene.present(plain(meter.before, 2), before_slot);

    const std::pair<double, double> scale = scale_of(meter);
    const auto level = [&](double points) {
        const double share = std::clamp((points - scale.first) / (scale.second - scale.first), 0.0, 1.0);
        return meter_bottom + (meter_top - meter_bottom) * static_cast<float>(share);
    };
    const auto fill = [&](float from, float to, Colour colour) {
        if (from != to)
            scene.boxes.push_back({{meter_x, (from + to) / 2}, meter_width, std::abs(from - to), 0, colour});
    };
    const float was = level(meter.before);
    const float now = level(meter.total);
    const float goal = level(meter.criterion);
    scene.boxes.push_back({{meter_x, (meter_top + meter_bottom) / 2},
                           meter_width + 12,
                           meter_bottom - meter_top + 12,
                           8,
                           palette::panel});
    fill(meter_bottom, std::max(was, now), meter.total >= meter.criterion ? palette::gain : palette::accent);
    fill(was, now, meter.total > meter.before ? palette::highlight : palette::loss);
    scene.boxes.push_back({{meter_x, goal}, meter_width + 28, 3, 1, palette::ink});

    const auto mark = [&](double points) {
        scene.paint(plain(points, 2), {meter_x + meter_width / 2 + 22, level(points)},
                    {.size = 19, .colour = palette::soft_ink, .weight = 500, .align = Align::start});
    };
    const auto is_clear = [](float at, float of) { return std::abs(at - of) > 22; };
    mark(meter.criterion);
    if (is_clear(meter_bottom, goal)) mark(scale.first);
    if (is_clear(level(0), goal) && is_clear(level(0), meter_bottom)) mark(0);
    if (meter.with_numbers) draw_totals(scene, meter, was, now);
}

void draw_bonus_sign(Scene& scene, bool reached, std::string_view title, std::string_view yes, std::string_view no) {
    scene.present(reached ? yes : no);
    scene.write(title, {meter_x, -296}, {.size = 21, .colour = palette::ink, .weight = 600});
    for (const bool is_yes : {true, false}) {
        const Point at{meter_x + (is_yes ? -42.0F : 42.0F), -250};
        const bool lit = is_yes == reached;
        scene.boxes.push_back({at, 76, 40, 10, !lit ? palette::panel : is_yes ? palette::gain : palette::soft_ink});
        scene.paint(is_yes ? yes : no, at,
                    {.size = 19, .colour = lit ? palette::background : palette::faint_ink, .weight = 700});
    }
}

}  // namespace stakes
