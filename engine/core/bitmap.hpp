#pragma once

#include <cstdint>
#include <vector>

namespace stakes {

// Rows from the top, each pixel 0xAARRGGBB. Only pictures have an alpha.
struct Bitmap {
    int width = 0;
    int height = 0;
    std::vector<std::uint32_t> pixels;
};

}  // namespace stakes
