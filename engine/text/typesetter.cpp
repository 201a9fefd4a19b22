#include "engine/text/typesetter.hpp"

#include <fontconfig/fontconfig.h>
#include <pango/pangocairo.h>

#include <algorithm>

#include "engine/core/error.hpp"

namespace stakes {

void Unref::operator()(void* object) const { g_object_unref(object); }

Typesetter::Typesetter() : context_(pango_font_map_create_context(pango_cairo_font_map_get_default())) {
    // Unhinted, so that lines break in the same places at every resolution.
    cairo_font_options_t* options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    pango_cairo_context_set_font_options(context_.get(), options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(context_.get(), FALSE);
}

Layout Typesetter::lay_out(std::string_view text, const TextStyle& style, double scale) const {
    Layout layout(pango_layout_new(context_.get()));
    pango_layout_set_text(layout.get(), text.empty() ? "" : text.data(), static_cast<int>(text.size()));
    pango_layout_set_alignment(layout.get(), style.align == Align::centre ? PANGO_ALIGN_CENTER : PANGO_ALIGN_LEFT);
    if (style.wrap > 0) {
        pango_layout_set_width(layout.get(), pango_units_from_double(style.wrap * scale));
        pango_layout_set_wrap(layout.get(), PANGO_WRAP_WORD_CHAR);
    }
    PangoFontDescription* font = pango_font_description_new();
    pango_font_description_set_family(font, typeface);
    pango_font_description_set_weight(font, static_cast<PangoWeight>(style.weight));
    for (double size = style.size * scale;; size *= 0.92) {
        pango_font_description_set_absolute_size(font, size * PANGO_SCALE);
        pango_layout_set_font_description(layout.get(), font);
        pango_layout_set_spacing(layout.get(), pango_units_from_double(size * 0.2));
        int height = 0;
        pango_layout_get_pixel_size(layout.get(), nullptr, &height);
        if (style.most_height == 0 || height <= style.most_height * scale || size < 4) break;
    }
    pango_font_description_free(font);
    return layout;
}

TextImage Typesetter::rasterise(std::string_view text, const TextStyle& style, double scale) const {
    const Layout layout = lay_out(text, style, scale);
    PangoRectangle box;
    pango_layout_get_pixel_extents(layout.get(), nullptr, &box);
    const int margin = 1 + static_cast<int>(style.size * scale / 8);  // for ink that overhangs its box
    constexpr int largest = 8192;
    TextImage image;
    image.width = cairo_format_stride_for_width(CAIRO_FORMAT_A8, std::min(largest, box.width + 2 * margin));
    image.height = std::min(largest, box.height + 2 * margin);
    image.coverage.resize(static_cast<std::size_t>(image.width) * image.height);
    cairo_surface_t* surface = cairo_image_surface_create_for_data(image.coverage.data(), CAIRO_FORMAT_A8, image.width,
                                                                   image.height, image.width);
    cairo_t* cairo = cairo_create(surface);
    cairo_move_to(cairo, (image.width - box.width) / 2.0 - box.x, margin - box.y);
    pango_cairo_show_layout(cairo, layout.get());
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    return image;
}

std::string Typesetter::missing_glyphs(std::string_view text) const {
    const auto lacking = [&](std::string_view part) {
        return pango_layout_get_unknown_glyphs_count(lay_out(part, {}, 1).get()) > 0;
    };
    std::string missing;
    if (!lacking(text)) return missing;
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view letter = text.substr(at, g_utf8_skip[static_cast<unsigned char>(text[at])]);
        if (missing.find(letter) == std::string::npos && lacking(letter)) missing += letter;
        at += letter.size();
    }
    return missing;
}

Path font_file(int weight) {
    FcPattern* wanted = FcPatternBuild(nullptr, FC_FAMILY, FcTypeString, typeface, FC_WEIGHT, FcTypeInteger,
                                       FcWeightFromOpenType(weight), nullptr);
    FcConfigSubstitute(nullptr, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result{};
    FcPattern* found = FcFontMatch(nullptr, wanted, &result);
    FcPatternDestroy(wanted);
    FcChar8* name = nullptr;
    if (found == nullptr || FcPatternGetString(found, FC_FILE, 0, &name) != FcResultMatch)
        fail("no font is installed. Install fonts-inter.");
    Path file = reinterpret_cast<const char*>(name);
    FcPatternDestroy(found);
    return file;
}

}  // namespace stakes
