#pragma once

#include "engine/core/scene.hpp"

namespace stakes::palette {

constexpr Colour black = rgb(0x000000);
constexpr Colour background = rgb(0x14171C);
constexpr Colour panel = rgb(0x252A33);
constexpr Colour ink = rgb(0xF2F4F7);
constexpr Colour soft_ink = rgb(0xA5AEBC);
constexpr Colour faint_ink = rgb(0x5E6775);
constexpr Colour paper = rgb(0xF7F5EF);
constexpr Colour accent = rgb(0x56B4E9);
constexpr Colour gain = rgb(0x2FBF91);
constexpr Colour highlight = rgb(0xF0C94A);
constexpr Colour loss = rgb(0xF08A4B);

}  // namespace stakes::palette
