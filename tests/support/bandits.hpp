#pragma once

#include "experiments/bandit/design.hpp"
#include "tests/support/fake_display.hpp"

namespace stakes {

// A study of one bandit with these settings, and no pages or practice.
std::string bandit_toml(const std::string& settings);
bandit::Design bandit_design(const std::string& settings);
bandit::Design preset_design(const std::string& preset);

// Draws a square picture of one colour, as a PNG file's bytes.
std::string picture_of(std::uint32_t colour, int side = 16);

// Answers each trial on its 20th frame with the first key that it takes, and each other step as FakeDisplay does.
void take_any_card(FakeDisplay& display);

}  // namespace stakes
