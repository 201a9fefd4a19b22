#pragma once

#include "engine/core/scene.hpp"

namespace stakes {

struct Meter {
    double criterion = 1;
    double start = 0;
    double before = 0;  // the total before the last card
    double total = 0;
    bool can_lose = false;
    bool with_numbers = true;  // the totals beside it
};

// The lowest and highest points of its scale, which hold the start, the criterion and any total below them.
std::pair<double, double> scale_of(const Meter& meter);

// An upright meter, with a line at the criterion and the last card's step.
void draw_meter(Scene& scene, const Meter& meter);

void draw_bonus_sign(Scene& scene, bool reached, std::string_view title, std::string_view yes, std::string_view no);

}  // namespace stakes
