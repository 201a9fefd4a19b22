#pragma once

#include <optional>

#include "engine/core/strings.hpp"
#include "engine/model/statistics.hpp"

namespace stakes {

// Series are coloured by number, from a palette that colour-blind readers can tell apart. These two stand outside it.
constexpr int ink = -1;
constexpr int grey = -2;

// A NaN breaks a line and leaves out a point.
struct Mark {
    enum class Kind { points, means, line, dashes, steps, band, bars };

    Kind kind = Kind::points;
    int series = 0;
    Sample x;
    Sample y;
    Sample low;   // of an interval, a band, or a stacked bar
    Sample high;  // of an interval or a band
};

struct Axis {
    std::string label;
    double least = missing;  // the axis reaches at least this far
    double most = missing;
    Names categories;  // at 0, 1, 2 …
    Limits limits;     // of what it measures
};

inline Axis bounded_axis(std::string label, Limits limits) {
    const auto reach = [](double limit) { return std::isinf(limit) ? missing : limit; };
    return {std::move(label), reach(limits.least), reach(limits.most), {}, limits};
}

struct Panel {
    std::string title;  // a second line is a subtitle
    Axis x;
    Axis y;
    std::vector<Mark> marks;
    double rule = missing;  // a horizontal line of reference
    bool diagonal = false;
};

struct Figure {
    std::string name;  // of its file
    std::string caption;
    std::vector<Panel> panels;
    Names legend;  // by series
    int columns = 2;
    double aspect = 0.72;  // of a panel
    std::string stamp;     // such as "Simulated data"
};

// Individual points beside their mean and its 95% interval, for each category.
Panel strip_panel(std::string title, const Axis& y, const Names& categories, std::span<const Sample> samples);
void add_strip(Panel& panel, double x, const Sample& sample, int series, double width = 1);

Sample counting(std::size_t count, double from = 1);

}  // namespace stakes
