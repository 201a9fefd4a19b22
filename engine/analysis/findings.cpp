#include "engine/analysis/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace stakes {

void Findings::append(Findings more) {
    std::ranges::move(more.headlines, std::back_inserter(headlines));
    std::ranges::move(more.sections, std::back_inserter(sections));
}

void Findings::stamp(const std::string& label) {
    for (Section& section : sections) {
        for (Figure& figure : section.figures) figure.stamp = label;
    }
}

std::string p_text(double p) {
    return p < 0.001 ? "p < .001" : "p = " + replace_all(fmt::format("{:.3f}", p), "0.", ".");
}

std::string interval_text(double value, double lower, double upper) {
    const double size = std::fmax(std::abs(value), std::fmax(std::abs(lower), std::abs(upper)));
    const int decimals = size > 0 ? static_cast<int>(std::clamp(2 - std::floor(std::log10(size)), 0.0, 6.0)) : 0;
    if (std::isnan(lower + upper)) return plain(value, decimals);
    return fmt::format("{1:.{0}f} [{2:.{0}f}, {3:.{0}f}]", decimals, value, lower, upper);
}

std::string percent(double share) { return plain(100 * share, 0) + "%"; }

}  // namespace stakes
