#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace stakes {

// Scenes are laid out on a canvas of this many points, scaled to fit the screen. The origin is its centre; y runs down.
constexpr float canvas_width = 1024;
constexpr float canvas_height = 768;

struct Point {
    float x = 0;
    float y = 0;

    bool operator==(const Point&) const = default;
};

struct Colour {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;
    std::uint8_t alpha = 255;

    bool operator==(const Colour&) const = default;
};

constexpr Colour rgb(std::uint32_t hex) {
    return {static_cast<std::uint8_t>(hex >> 16), static_cast<std::uint8_t>(hex >> 8), static_cast<std::uint8_t>(hex)};
}

struct Box {
    Point centre;
    float width = 0;
    float height = 0;
    float corner = 0;
    Colour colour;

    bool contains(Point point) const;
    bool operator==(const Box&) const = default;
};

enum class Align : std::int16_t { centre, start, end };

struct TextStyle {
    float size = 24;
    Colour colour = rgb(0xFFFFFF);
    std::int16_t weight = 400;
    Align align = Align::centre;  // which part of the text stands at its point
    float wrap = 0;               // the width of a paragraph; 0 keeps one line
    float most_height = 0;        // a paragraph shrinks to fit this

    bool operator==(const TextStyle&) const = default;
};

struct Label {
    Point at;
    TextStyle style;
    float squeeze = 1;  // horizontal scale, for text on something that turns
    std::uint32_t first = 0;
    std::uint32_t length = 0;

    bool operator==(const Label&) const = default;
};

// One of the study's pictures, as large as fits in its place.
struct Picture {
    std::uint64_t key = 0;  // the hash of its name
    Box place;
    float squeeze = 1;

    bool operator==(const Picture&) const = default;
};

// What a frame means to other equipment.
enum class Event : std::uint8_t { none, onset, switched, response, feedback };

constexpr auto spellings(Event /*event*/) { return std::array{"", "onset", "switch", "response", "feedback"}; }

// One frame as plain data, drawn in this order: dots, boxes, pictures, labels. Refilling it allocates nothing.
struct Scene {
    Colour background;
    std::vector<Box> boxes;
    std::vector<Point> dots;  // in degrees
    float dot_diameter = 0;   // in degrees
    std::vector<Picture> pictures;
    std::vector<Label> labels;
    std::string letters;
    Event event = Event::none;
    bool patch_lit = false;
    std::vector<Box> targets;   // what can be clicked
    std::uint64_t content = 0;  // a hash of what present() was told, in any order

    void clear();
    // Declares something that the participant is given, however it is painted. `slot` tells like things apart.
    void present(std::string_view what, int slot = 0);
    // Text that is only paint, or that present() has declared already.
    void paint(std::string_view text, Point at, const TextStyle& style, float squeeze = 1);
    // Presents and paints.
    void write(std::string_view text, Point at, const TextStyle& style);
    std::string_view text(const Label& label) const {
        return std::string_view(letters).substr(label.first, label.length);
    }
    int target_at(Point point) const;  // from 1; 0 for none

    // Of what the participant is given: the content, the dots and the events. Colours, fonts and layout are left out.
    std::uint32_t digest() const;
    bool operator==(const Scene&) const = default;
};

}  // namespace stakes
