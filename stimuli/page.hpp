#pragma once

#include <memory>
#include <string>

#include "engine/core/step.hpp"

namespace stakes {

// Draws a page whose first line is its title.
void draw_page(Scene& scene, std::string_view text, std::string_view footer);
void draw_footer(Scene& scene, std::string_view footer);

// A page that waits for Space, or for any button of a game pad.
class Page : public Step {
public:
    Page(std::string text, std::string footer) : text_(std::move(text)), footer_(std::move(footer)) {}

    bool step(const Tick& tick, Attempt& attempt) override;
    void draw(Scene& scene) const override { draw_page(scene, text_, footer_); }
    bool wants(Key key) const override { return answered_by(key); }
    bool answered_by(Key key) const override { return key == Key::space || is_button(key); }

    // A press meant for the screen before must not turn this page unread.
    int deaf_frames = 15;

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
