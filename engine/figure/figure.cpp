#include "engine/figure/figure.hpp"

#include <numeric>

namespace stakes {

void add_strip(Panel& panel, double x, const Sample& sample, int series, double width) {
    Mark points{Mark::Kind::points, series, {}, sample};
    // The golden ratio spreads the points evenly, and the same way every time.
    for (std::size_t at = 0; at < sample.size(); ++at)
        points.x.push_back(x + width * (0.24 * std::fmod(0.5 + 0.618034 * static_cast<double>(at), 1) - 0.22));
    panel.marks.push_back(std::move(points));
    const Summary summary = summarise(sample, panel.y.limits);
    panel.marks.push_back(
        {Mark::Kind::means, ink, {x + 0.14 * width}, {summary.mean}, {summary.lower}, {summary.upper}});
}

Panel strip_panel(std::string title, const Axis& y, const Names& categories, std::span<const Sample> samples) {
    Panel panel{std::move(title), {.categories = categories.size() == 1 ? Names{"All"} : categories}, y};
    for (int at = 0; at < std::ssize(samples); ++at) add_strip(panel, at, samples[at], at);
    return panel;
}

Sample counting(std::size_t count, double from) {
    Sample numbers(count);
    std::iota(numbers.begin(), numbers.end(), from);
    return numbers;
}

}  // namespace stakes
