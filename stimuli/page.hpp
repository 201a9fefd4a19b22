#pragma once

#include <memory>
#include <string>

#include "engine/core/step.hpp"

namespace stakes {

// Draws a page whose first line is its title.
void draw_page(Scene& scene, std::string_view text, std::string_view footer);
void draw_footer(Scene& scene, std::string_view footer);

// A press meant for the screen before must not turn a page unread.
constexpr double usual_deaf_seconds = 0.25;
inline bool is_deaf(const Tick& tick, double seconds = usual_deaf_seconds) {
    return tick.frame < to_frames(seconds, tick.frame_hz);
}

// A page that waits for Space, or for any button of a game pad.
class Page : public Step {
public:
    Page(std::string text, std::string footer) : text_(std::move(text)), footer_(std::move(footer)) {}

    bool step(const Tick& tick, Attempt& attempt) override;
    void draw(Scene& scene) const override { draw_page(scene, text_, footer_); }
    bool wants(Key key) const override { return answered_by(key); }
    bool answered_by(Key key) const override { return key == Key::space || is_button(key); }

    double deaf_seconds = usual_deaf_seconds;

private:
    std::string text_;
    std::string footer_;
};

// Marks a page as the last before a block of trials, so that any quiz comes first.
inline std::unique_ptr<Step> announcement(std::unique_ptr<Step> page) {
    page->opens_block = true;
    return page;
}

}  // namespace stakes
