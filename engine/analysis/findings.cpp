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

Comparison::Comparison(Names conditions)
    : conditions_(std::move(conditions)),
      means_({"measure", "condition", "n", "mean", "sd", "lower", "upper"}),
      anovas_({"measure", "F", "df_between", "df_within", "p", "eta_squared", "lower", "upper"}),
      pairs_({"measure", "first", "second", "difference", "lower", "upper", "t", "df", "p_holm", "hedges_g", "g_lower",
              "g_upper"}) {}

std::string Comparison::add(const std::string& measure, std::span<const Sample> samples) {
    std::vector<Summary> summaries;
    Names parts;
    bool any_interval = false;
    for (std::size_t at = 0; at < samples.size(); ++at) {
        const Summary& each = summaries.emplace_back(summarise(samples[at]));
        if (each.count == 0) continue;
        any_interval = any_interval || each.count > 1;
        parts.push_back(interval_text(each.mean, each.lower, each.upper) +
                        (conditions_.size() > 1 ? " in " + conditions_[at] : ""));
    }
    if (parts.empty()) return {};
    for (std::size_t at = 0; at < samples.size(); ++at) {
        const Summary& each = summaries[at];
        means_.add({measure, conditions_[at], each.count, each.mean, each.sd, each.lower, each.upper});
    }
    std::string sentence =
        fmt::format("{}{}: {}.", measure, any_interval ? " (mean and 95% interval)" : "", join(parts));
    const Anova test = anova(samples);
    if (std::isnan(test.p)) return sentence;
    anovas_.add({measure, test.f, test.between, test.within, test.p, test.eta_squared, test.eta_lower, test.eta_upper});
    sentence += fmt::format(" {}, F({}, {}) = {:.2f}, {}, η² = {:.2f}.",
                            test.p < 0.05 ? "The conditions differ" : "The conditions do not differ reliably",
                            test.between, test.within, test.f, p_text(test.p), test.eta_squared);
    Names reliable;
    for (const Contrast& pair : pairwise(samples)) {
        const std::string& first = conditions_[pair.first];
        const std::string& second = conditions_[pair.second];
        pairs_.add({measure, first, second, pair.difference, pair.lower, pair.upper, pair.t, pair.degrees, pair.p_holm,
                    pair.g, pair.g_lower, pair.g_upper});
        if (pair.p_holm < 0.05)
            reliable.push_back(fmt::format("{} is {} {} ({})", first, pair.difference > 0 ? "above" : "below", second,
                                           p_text(pair.p_holm)));
    }
    return reliable.empty() || reliable.size() > 6
               ? sentence
               : fmt::format("{} After correction, {}.", sentence, join(reliable, "; "));
}

void Comparison::finish(Section& section, const std::string& name, const std::string& subject) {
    const auto offer = [&](const std::string& ending, const std::string& caption, Table& table) {
        if (table.rows() > 0) section.tables.push_back({name + ending, caption, std::move(table)});
    };
    offer("", subject + " by condition, with 95% intervals of the mean.", means_);
    offer("_anova", subject + ": one-way ANOVA, with η² and its 95% interval.", anovas_);
    offer("_pairwise",
          subject +
              ": Welch's tests with Holm's correction within each measure, and Hedges' g. The 95% intervals are "
              "uncorrected.",
          pairs_);
}

}  // namespace stakes
