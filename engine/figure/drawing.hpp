#pragma once

#include "engine/core/bitmap.hpp"
#include "engine/figure/figure.hpp"

namespace stakes {

// Figures are 170 mm wide, a journal's full page, with text of 7 to 9 points.
std::string to_svg(const Figure& figure);
std::string to_pdf(const Figure& figure);

// A narrow bitmap is laid out for a narrow page, so that a point takes at least this many pixels and text stays
// legible.
Bitmap to_bitmap(const Figure& figure, int width_px, double least_pixels_per_point);
std::string to_png(Bitmap bitmap);

}  // namespace stakes
