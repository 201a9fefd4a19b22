#include "engine/figure/scale.hpp"

#include <algorithm>

namespace stakes {
namespace {

Scale fitted(const Axis& axis, const std::vector<const Sample*>& samples, int most_ticks) {
    if (!axis.categories.empty())
        return {-0.55, static_cast<double>(axis.categories.size()) - 0.45, counting(axis.categories.size(), 0),
                axis.categories};
    double least = axis.least;
    double most = axis.most;
    for (const Sample* sample : samples) {
        for (const double value : *sample) {
            if (!std::isfinite(value)) continue;
            least = std::fmin(least, value);
            most = std::fmax(most, value);
        }
    }
    least = std::isnan(least) ? 0 : least;
    if (!(most - least > 1e-9 * std::abs(least))) {
        const double room = least == 0 ? 1 : std::abs(least) / 10;
        most = least + room;
        least -= least == 0 ? 0 : room;
    }
    const double margin = (most - least) * 0.045;
    Scale scale{least - margin, most + margin};
    const double rough = (most - least) / most_ticks;
    const double power = std::pow(10, std::floor(std::log10(rough)));
    const double step = power * (rough <= power                       ? 1
                                 : rough <= 2 * power                 ? 2
                                 : rough <= 2.5 * power && power != 1 ? 2.5
                                 : rough <= 5 * power                 ? 5
                                                                      : 10);
    const double first = std::ceil(scale.least / step);
    for (int tick = 0; (first + tick) * step <= scale.most && tick < 50; ++tick) {
        scale.ticks.push_back((first + tick) * step);
        scale.labels.push_back(replace_all(plain(scale.ticks.back()), "-", "−"));
    }
    return scale;
}

}  // namespace

Scale x_scale(const Panel& panel, int most_ticks) {
    std::vector<const Sample*> samples;
    samples.reserve(panel.marks.size());
    for (const Mark& mark : panel.marks) samples.push_back(&mark.x);
    return fitted(panel.x, samples, most_ticks);
}

Scale y_scale(const Panel& panel, int most_ticks) {
    const Sample rule{panel.rule};
    std::vector<const Sample*> samples{&rule};
    // Beside individual points, a mean's interval is cut off and does not flatten them.
    const bool has_points = std::ranges::count(panel.marks, Mark::Kind::points, &Mark::kind) > 0;
    for (const Mark& mark : panel.marks) {
        samples.push_back(&mark.y);
        if (mark.kind != Mark::Kind::means || !has_points) samples.insert(samples.end(), {&mark.low, &mark.high});
    }
    return fitted(panel.y, samples, most_ticks);
}

}  // namespace stakes
