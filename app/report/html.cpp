#include <fmt/core.h>
#include <glib.h>

#include <algorithm>

#include "app/report/report.hpp"
#include "engine/core/hash.hpp"
#include "engine/figure/drawing.hpp"
#include "engine/table/writing.hpp"

namespace stakes {
namespace {

constexpr std::size_t most_rows = 150;

constexpr std::string_view page_head =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src "
    "'unsafe-inline'\">\n";

std::string seal_of(std::string_view rest) {
    return fmt::format("<meta name=\"generator\" content=\"Stakes {}\">\n", fingerprint(rest));
}

using GlibText = std::unique_ptr<char, decltype(&g_free)>;

std::string escaped(std::string_view text) {
    return GlibText(g_markup_escape_text(text.empty() ? "" : text.data(), std::ssize(text)), g_free).get();
}

// As an image, so that the ids inside one figure cannot collide with another's.
std::string data_url(const Figure& figure) {
    const std::string svg = to_svg(figure);
    return std::string("data:image/svg+xml;base64,") +
           GlibText(g_base64_encode(reinterpret_cast<const guchar*>(svg.data()), svg.size()), g_free).get();
}

class Page {
public:
    Page(const Report& report, const Work& work) {
        std::vector<const Figure*> figures;
        for (const Chapter& chapter : report.chapters) {
            for (const Section& section : chapter.findings.sections) {
                for (const Figure& figure : section.figures) figures.push_back(&figure);
            }
        }
        pictures_.resize(figures.size());
        parallel_for(work, "Drawing figures", figures.size(),
                     [&](std::size_t at) { pictures_[at] = data_url(*figures[at]); });

        html += fmt::format("<title>{0}</title>\n<style>\n{1}</style>\n<h1>{0}</h1>\n", escaped(report.title),
                            asset("report.css"));
        if (!report.stamp.empty()) html += fmt::format("<p class=\"stamp\">{}</p>\n", report.stamp);
        html += fmt::format("<p class=\"notes\">{}</p>\n<nav>", escaped(join(report.notes, " ")));
        for (std::size_t at = 0; at < report.chapters.size(); ++at)
            html += fmt::format("<a href=\"#c{}\">{}</a> ", at, escaped(report.chapters[at].heading()));
        html += "</nav>\n";
        findings(report);
        for (std::size_t at = 0; at < report.chapters.size(); ++at) {
            html += fmt::format("<h2 id=\"c{}\">{}</h2>\n", at, escaped(report.chapters[at].heading()));
            for (const Section& each : report.chapters[at].findings.sections) section(each);
        }
        html += "</html>\n";
    }

    std::string html;

private:
    void findings(const Report& report) {
        const auto has_any = [](const Chapter& chapter) { return !chapter.findings.headlines.empty(); };
        if (std::ranges::any_of(report.chapters, has_any)) html += "<h2>Findings</h2>\n";
        for (const Chapter& chapter : report.chapters) {
            if (!has_any(chapter)) continue;
            if (std::ranges::count_if(report.chapters, has_any) > 1)
                html += fmt::format("<h3>{}</h3>\n", escaped(chapter.prefix));
            html += "<ul>\n";
            for (const std::string& headline : chapter.findings.headlines)
                html += fmt::format("<li>{}</li>\n", escaped(headline));
            html += "</ul>\n";
        }
    }

    void section(const Section& section) {
        if (!section.title.empty()) html += fmt::format("<h3>{}</h3>\n", escaped(section.title));
        for (const std::string& paragraph : section.paragraphs) html += fmt::format("<p>{}</p>\n", escaped(paragraph));
        if (!section.listing.empty()) html += fmt::format("<pre>{}</pre>\n", escaped(section.listing));
        for (const Figure& figure : section.figures) {
            html += fmt::format(
                "<figure><img alt=\"{0}\" src=\"{1}\">\n<figcaption><b>Figure {2}.</b> {0}</figcaption></figure>\n",
                escaped(figure.caption), pictures_[figures_], figures_ + 1);
            pictures_[figures_++] = {};
        }
        for (const Exhibit& each : section.tables) exhibit(each);
    }

    void exhibit(const Exhibit& exhibit) {
        const std::size_t rows = exhibit.table.rows();
        if (exhibit.bulky && rows > most_rows) return;
        const bool folded = exhibit.bulky || rows > 45;
        if (folded) html += fmt::format("<details><summary>{}</summary>\n", escaped(exhibit.caption));
        html += fmt::format("<div class=\"table{}\"><table>\n", rows < 20 ? " short" : "");
        if (!folded && !exhibit.caption.empty())
            html += fmt::format("<caption><b>Table {}.</b> {}</caption>\n", ++tables_, escaped(exhibit.caption));
        const std::vector<const Column*> columns = filled_columns(exhibit.table);
        const auto cell = [&](const char* tag, const Column& column, const std::string& text) {
            html +=
                fmt::format("<{0}{1}>{2}</{0}>", tag, column.type() == Type::text ? "" : " class=\"n\"", escaped(text));
        };
        html += "<thead><tr>";
        for (const Column* column : columns) cell("th", *column, replace_all(column->name, "_", " "));
        html += "</tr></thead>\n<tbody>\n";
        for (std::size_t row = 0; row < std::min(rows, most_rows); ++row) {
            html += "<tr>";
            for (const Column* column : columns) cell("td", *column, readable(*column, row));
            html += "</tr>\n";
        }
        html += "</tbody></table></div>\n";
        if (rows > most_rows)
            html += fmt::format(
                "<p class=\"notes\">The first {} of {} rows. <code>stakes report --exhibits DIR</code> writes them "
                "all.</p>\n",
                most_rows, rows);
        if (folded) html += "</details>\n";
    }

    Names pictures_;
    std::size_t figures_ = 0;
    int tables_ = 0;
};

}  // namespace

std::string to_html(const Report& report, const Work& work) {
    std::string html = std::move(Page(report, work).html);
    html.insert(0, std::string(page_head) + seal_of(html));
    return html;
}

// A page from before there was a seal goes straight on to its title.
bool is_own_page(std::string_view html) {
    if (!html.starts_with(page_head)) return false;
    html.remove_prefix(page_head.size());
    return html.starts_with("<title>") || html.starts_with(seal_of(html.substr(html.find('\n') + 1)));
}

}  // namespace stakes
