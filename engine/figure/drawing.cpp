#include "engine/figure/drawing.hpp"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <pango/pangocairo.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "engine/figure/scale.hpp"
#include "engine/text/typesetter.hpp"

namespace stakes {
namespace {

constexpr double full_width = 482;  // points
constexpr double legend_height = 16;
constexpr double stamp_width = 76;
constexpr std::size_t most_points = 600;  // of one mark; more would only make a blot and a large file

Colour colour_of(int series) {
    // Okabe and Ito's palette, with a darker yellow.
    constexpr std::array palette{0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00,
                                 0x56B4E9, 0x7A5195, 0x8C6D31, 0x44535F};
    return rgb(series == ink ? 0x1C2128 : series == grey ? 0x9AA3AE : palette[series % palette.size()]);
}

struct Layouts {
    int columns;
    int legend_columns;
    double panel_width;
    double panel_height;
    double top;
    double height;
};

Layouts lay_out(const Figure& figure, double page_width = full_width) {
    const int panels = std::max(1, static_cast<int>(figure.panels.size()));
    const int columns = std::clamp(std::min(figure.columns, static_cast<int>(page_width / 115)), 1, panels);
    const double width = columns == 1 && figure.aspect > 0.5 ? std::min(page_width, 300.0) : page_width / columns;
    std::size_t longest = 4;
    for (const std::string& name : figure.legend) longest = std::max(longest, name.size());
    const int legend_columns =
        std::max(1, static_cast<int>((page_width - stamp_width) / (26 + 4.4 * static_cast<double>(longest))));
    const int legend_rows = (static_cast<int>(figure.legend.size()) + legend_columns - 1) / legend_columns;
    const double top = legend_height * std::max(legend_rows, figure.stamp.empty() ? 0 : 1);
    const double height = std::max(105.0, width * figure.aspect);
    const int rows = (panels + columns - 1) / columns;
    return {columns, legend_columns, width, height, top, std::ceil(top + height * rows + 2)};
}

class Artist {
public:
    explicit Artist(cairo_surface_t* surface, double scale = 1) : cairo_(cairo_create(surface)) {
        cairo_scale(cairo_, scale, scale);
        cairo_set_line_join(cairo_, CAIRO_LINE_JOIN_ROUND);
    }
    Artist(const Artist&) = delete;
    Artist& operator=(const Artist&) = delete;
    ~Artist() { cairo_destroy(cairo_); }

    void draw(const Figure& figure, double page_width = full_width) {
        const Layouts layout = lay_out(figure, page_width);
        paint(rgb(0xFFFFFF));
        cairo_paint(cairo_);
        for (int series = 0; series < std::ssize(figure.legend); ++series) {
            const auto [row, column] = std::div(series, layout.legend_columns);
            const double x = 10 + column * (page_width - stamp_width) / layout.legend_columns;
            paint(colour_of(series));
            cairo_rectangle(cairo_, x, legend_height * row + 5, 10, 6);
            cairo_fill(cairo_);
            write(figure.legend[series], x + 14, legend_height * row + 8, {.size = 7.5, .align = Align::start});
        }
        write(figure.stamp, page_width - 4, 8,
              {.size = 7.5, .colour = rgb(0xB3400A), .weight = 600, .align = Align::end});
        const double indent = (page_width - layout.columns * layout.panel_width) / 2;
        for (int index = 0; index < std::ssize(figure.panels); ++index) {
            const auto [row, column] = std::div(index, layout.columns);
            draw(figure.panels[index], indent + column * layout.panel_width, layout.top + row * layout.panel_height,
                 layout.panel_width, layout.panel_height);
        }
    }

private:
    void paint(Colour colour, double alpha = 1) {
        cairo_set_source_rgba(cairo_, colour.red / 255.0, colour.green / 255.0, colour.blue / 255.0, alpha);
    }

    // Returns the text's width. Laid out large and scaled down, because Pango rounds at small sizes.
    double write(std::string_view text, double x, double y, const TextStyle& style, double angle = 0,
                 bool only_measure = false) {
        constexpr double enlarged = 4;
        const Layout layout = typesetter_.lay_out(text, style, enlarged);
        PangoRectangle box;
        pango_layout_get_pixel_extents(layout.get(), nullptr, &box);
        if (only_measure || text.empty()) return box.width / enlarged;
        cairo_save(cairo_);
        paint(style.colour.blue == 255 ? colour_of(ink) : style.colour);
        cairo_translate(cairo_, x, y);
        cairo_rotate(cairo_, angle);
        cairo_scale(cairo_, 1 / enlarged, 1 / enlarged);
        cairo_move_to(cairo_,
                      -box.x - box.width * (style.align == Align::start ? 0
                                            : style.align == Align::end ? 1
                                                                        : 0.5),
                      -box.height / 2.0);
        pango_cairo_show_layout(cairo_, layout.get());
        cairo_restore(cairo_);
        cairo_new_path(cairo_);
        return box.width / enlarged;
    }

    double widest(const Names& labels) {
        double width = 0;
        for (const std::string& label : labels) width = std::max(width, write(label, 0, 0, {.size = 7}, 0, true));
        return width;
    }

    void segment(double x0, double y0, double x1, double y1, double width) {
        cairo_set_line_width(cairo_, width);
        cairo_move_to(cairo_, x0, y0);
        cairo_line_to(cairo_, x1, y1);
        cairo_stroke(cairo_);
    }

    double x_of(double value) const { return left_ + (right_ - left_) * x_.share(value); }
    double y_of(double value) const { return bottom_ + (top_ - bottom_) * std::clamp(y_.share(value), -10.0, 10.0); }

    void draw(const Panel& panel, double left, double top, double width, double height) {
        x_ = x_scale(panel, width > 300 ? 9 : width > 150 ? 6 : 4);
        y_ = y_scale(panel, height > 130 ? 6 : 4);
        left_ = left + 10 + (panel.y.label.empty() ? 0 : 12) + std::max(14.0, widest(y_.labels));
        right_ = left + width - 8;
        const double label_width = std::min(60.0, widest(x_.labels));
        const bool slanted =
            !panel.x.categories.empty() && (label_width + 2) * static_cast<double>(x_.labels.size()) > right_ - left_;
        const Names title = split(panel.title, '\n');
        top_ = top + (title.empty() ? 6 : title.size() == 1 ? 20 : 28);
        bottom_ = top + height - (panel.x.label.empty() ? 20 : 31) - (slanted ? label_width * 0.55 : 0);
        const auto room = [](double extent) { return static_cast<float>(extent); };
        if (!title.empty())
            write(title[0], left_, top + 10,
                  {.size = 8.5,
                   .weight = 600,
                   .align = Align::start,
                   .wrap = room(right_ - left_ + 6),
                   .most_height = 12});
        if (title.size() > 1)
            write(title[1], left_, top + 20,
                  {.size = 7, .align = Align::start, .wrap = room(right_ - left_ + 12), .most_height = 10});
        write(panel.x.label, (left_ + right_) / 2, top + height - 11,
              {.size = 8, .wrap = room(width - 14), .most_height = 11});
        write(panel.y.label, left + 9, (top_ + bottom_) / 2, {.size = 8, .wrap = room(height - 8), .most_height = 11},
              -std::numbers::pi / 2);
        draw_axes(slanted);

        cairo_save(cairo_);
        cairo_rectangle(cairo_, left_, top_, right_ - left_, bottom_ - top_);
        cairo_clip(cairo_);
        if (!std::isnan(panel.rule))
            draw(Mark{Mark::Kind::dashes, grey, {x_.least, x_.most}, {panel.rule, panel.rule}});
        if (panel.diagonal) draw(Mark{Mark::Kind::dashes, grey, {x_.least, x_.most}, {x_.least, x_.most}});
        thinned_ = false;
        for (const Mark& mark : panel.marks) draw(mark);
        cairo_restore(cairo_);
        if (thinned_)
            write("a sample of the points", right_, top_ + 4,
                  {.size = 6, .colour = rgb(0x59626E), .align = Align::end});
    }

    void draw_axes(bool slanted) {
        constexpr Colour soft = rgb(0x4A525D);
        for (std::size_t at = 0; at < y_.ticks.size(); ++at) {
            const double y = y_of(y_.ticks[at]);
            paint(rgb(0xE8EBEF));
            segment(left_, y, right_, y, 0.5);
            write(y_.labels[at], left_ - 4, y, {.size = 7, .colour = soft, .align = Align::end});
        }
        for (std::size_t at = 0; at < x_.ticks.size(); ++at) {
            const double x = x_of(x_.ticks[at]);
            paint(soft);
            segment(x, bottom_, x, bottom_ + 2.5, 0.5);
            write(x_.labels[at], x, bottom_ + (slanted ? 7 : 9),
                  {.size = 7, .colour = soft, .align = slanted ? Align::end : Align::centre}, slanted ? -0.6 : 0);
        }
        paint(soft);
        segment(left_, bottom_, right_, bottom_, 0.6);
    }

    void draw_points(const Mark& mark) {
        const bool means = mark.kind == Mark::Kind::means;
        const std::size_t stride = 1 + mark.x.size() / (most_points + 1);
        thinned_ = thinned_ || stride > 1;
        const bool crowded = mark.x.size() > 100;
        paint(colour_of(mark.series), means ? 1 : crowded ? 0.35 : 0.62);
        for (std::size_t at = 0; at < mark.x.size(); at += stride) {
            if (!std::isfinite(mark.x[at] + mark.y[at])) continue;
            const double x = x_of(mark.x[at]);
            if (!mark.high.empty() && std::isfinite(mark.low[at] + mark.high[at]))
                segment(x, y_of(mark.low[at]), x, y_of(mark.high[at]), means ? 1.1 : 0.4);
            cairo_arc(cairo_, x, y_of(mark.y[at]), means ? 2.4 : crowded ? 1.3 : 1.9, 0, 2 * std::numbers::pi);
            cairo_fill(cairo_);
        }
    }

    void trace(const Sample& x, const Sample& y, bool steps) {
        bool drawing = false;
        for (std::size_t at = 0; at < x.size(); ++at) {
            const bool was = std::exchange(drawing, std::isfinite(x[at] + y[at]));
            const bool level = was && at + 1 < y.size() && y[at - 1] == y[at] && y[at] == y[at + 1];
            if (!drawing || level) continue;
            if (was && steps) cairo_line_to(cairo_, x_of(x[at]), y_of(y[at - 1]));
            (was ? cairo_line_to : cairo_move_to)(cairo_, x_of(x[at]), y_of(y[at]));
        }
    }

    void draw(const Mark& mark) {
        paint(colour_of(mark.series), mark.kind == Mark::Kind::band ? 0.2 : 1);
        switch (mark.kind) {
            case Mark::Kind::points:
            case Mark::Kind::means: return draw_points(mark);
            case Mark::Kind::bars:
                for (std::size_t at = 0; at < mark.x.size(); ++at) {
                    if (std::isnan(mark.y[at])) continue;
                    const double base = y_of(mark.low.empty() ? 0 : mark.low[at]);
                    cairo_rectangle(cairo_, x_of(mark.x[at] - 0.34), base, x_of(0.68) - x_of(0),
                                    y_of(mark.y[at]) - base);
                }
                return cairo_fill(cairo_);
            case Mark::Kind::band: {
                Sample x = mark.x;
                Sample y = mark.low;
                x.insert(x.end(), mark.x.rbegin(), mark.x.rend());
                y.insert(y.end(), mark.high.rbegin(), mark.high.rend());
                trace(x, y, false);
                return cairo_fill(cairo_);
            }
            default: {
                constexpr std::array dash{3.0, 2.0};
                trace(mark.x, mark.y, mark.kind == Mark::Kind::steps);
                cairo_set_line_width(cairo_, mark.series == grey ? 0.7 : 1.15);
                cairo_set_dash(cairo_, dash.data(), mark.kind == Mark::Kind::dashes ? dash.size() : 0, 0);
                cairo_stroke(cairo_);
                cairo_set_dash(cairo_, nullptr, 0, 0);
            }
        }
    }

    cairo_t* cairo_;
    Typesetter typesetter_;
    Scale x_;
    Scale y_;
    double left_ = 0;
    double right_ = 0;
    double top_ = 0;
    double bottom_ = 0;
    bool thinned_ = false;
};

cairo_status_t append(void* out, const unsigned char* bytes, unsigned size) {
    static_cast<std::string*>(out)->append(reinterpret_cast<const char*>(bytes), size);
    return CAIRO_STATUS_SUCCESS;
}

cairo_surface_t* surface_over(Bitmap& bitmap) {
    return cairo_image_surface_create_for_data(reinterpret_cast<unsigned char*>(bitmap.pixels.data()),
                                               CAIRO_FORMAT_RGB24, bitmap.width, bitmap.height, bitmap.width * 4);
}

}  // namespace

std::string to_svg(const Figure& figure) {
    std::string out;
    cairo_surface_t* surface = cairo_svg_surface_create_for_stream(append, &out, full_width, lay_out(figure).height);
    Artist(surface).draw(figure);
    cairo_surface_destroy(surface);
    // cairo numbers its surfaces as it makes them, which would make the file depend on the order of threads.
    if (const auto id = out.find("<g id=\"surface"); id != std::string::npos)
        out.replace(id, out.find('>', id) - id, "<g");
    return out;
}

std::string to_pdf(const Figure& figure) {
    std::string out;
    cairo_surface_t* surface = cairo_pdf_surface_create_for_stream(append, &out, full_width, lay_out(figure).height);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, figure.name.c_str());
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, "");
    Artist(surface).draw(figure);
    cairo_surface_destroy(surface);
    return out;
}

Bitmap to_bitmap(const Figure& figure, int width_px, double least_pixels_per_point) {
    const double page_width = std::clamp(width_px / least_pixels_per_point, 200.0, full_width);
    const double scale = width_px / page_width;
    Bitmap bitmap{width_px, std::min(16'000, static_cast<int>(lay_out(figure, page_width).height * scale))};
    bitmap.pixels.resize(static_cast<std::size_t>(bitmap.width) * bitmap.height);
    cairo_surface_t* surface = surface_over(bitmap);
    Artist(surface, scale).draw(figure, page_width);
    cairo_surface_destroy(surface);
    return bitmap;
}

std::string to_png(Bitmap bitmap) {
    std::string out;
    cairo_surface_t* surface = surface_over(bitmap);
    cairo_surface_write_to_png_stream(surface, append, &out);
    cairo_surface_destroy(surface);
    return out;
}

}  // namespace stakes
