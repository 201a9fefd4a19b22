#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/files.hpp"
#include "engine/core/scene.hpp"

using PangoContext = struct _PangoContext;  // NOLINT(bugprone-reserved-identifier): Pango's own name
using PangoLayout = struct _PangoLayout;    // NOLINT(bugprone-reserved-identifier)

namespace stakes {

constexpr const char* typeface = "Inter";

// One byte of coverage a pixel, in rows of `width`.
struct TextImage {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> coverage;
};

struct Unref {
    void operator()(void* object) const;
};
using Layout = std::unique_ptr<PangoLayout, Unref>;

// Shapes text in any script and direction. Text is never markup. Use each one on a single thread.
class Typesetter {
public:
    Typesetter();

    // `scale` is pixels per point.
    Layout lay_out(std::string_view text, const TextStyle& style, double scale) const;
    TextImage rasterise(std::string_view text, const TextStyle& style, double scale) const;
    // The characters that no installed font can draw.
    std::string missing_glyphs(std::string_view text) const;

private:
    std::unique_ptr<PangoContext, Unref> context_;
};

// The typeface's file at a CSS weight, for Dear ImGui, which finds no fonts by itself.
Path font_file(int weight);

}  // namespace stakes
