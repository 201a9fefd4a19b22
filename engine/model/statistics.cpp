#include "engine/model/statistics.hpp"

#include <algorithm>

#include <numeric>
#include "engine/model/distributions.hpp"

namespace stakes {
namespace {

Summary moments(std::span<const double> sample) {
    Summary summary;
    double sum = 0;
    for (const double value : sample) {
        if (std::isnan(value)) continue;
        sum += value;
        ++summary.count;
    }
    if (summary.count > 0) summary.mean = sum / summary.count;
    double squares = 0;
    for (const double value : sample)
        squares += std::isnan(value) ? 0 : (value - summary.mean) * (value - summary.mean);
    if (summary.count > 1) summary.sd = std::sqrt(squares / (summary.count - 1));
    return summary;
}

Contrast t_test(double difference, double error, double degrees, double g, double g_variance) {
    const double margin = t_critical(degrees) * error;
    const double g_margin = z_95 * std::sqrt(g_variance);
    return {.difference = difference,
            .lower = difference - margin,
            .upper = difference + margin,
            .t = difference / error,
            .degrees = degrees,
            .p = t_two_tails(difference / error, degrees),
            .g = g,
            .g_lower = g - g_margin,
            .g_upper = g + g_margin};
}

Contrast welch(const Summary& a, const Summary& b) {
    const double a_error = a.sd * a.sd / a.count;
    const double b_error = b.sd * b.sd / b.count;
    const double error = std::sqrt(a_error + b_error);
    if (!(error > 1e-12 * std::abs(a.mean))) return {};
    const double count = a.count + b.count;
    const double pooled = std::sqrt(((a.count - 1) * a.sd * a.sd + (b.count - 1) * b.sd * b.sd) / (count - 2));
    const double g = (a.mean - b.mean) / pooled * (1 - 3 / (4 * count - 9));
    return t_test(a.mean - b.mean, error,
                  std::pow(error, 4) / (a_error * a_error / (a.count - 1) + b_error * b_error / (b.count - 1)), g,
                  1.0 / a.count + 1.0 / b.count + g * g / (2 * count));
}

Contrast paired_t(const Sample& first, const Sample& second) {
    Sample differences(first.size());
    std::ranges::transform(first, second, differences.begin(), std::minus());
    const Summary gap = moments(differences);
    if (!(gap.sd > 1e-12 * std::abs(mean(first)))) return {};
    const double g = gap.mean / gap.sd * (1 - 3.0 / (4 * gap.count - 5));
    return t_test(gap.mean, gap.sd / std::sqrt(gap.count), gap.count - 1, g, (1 + g * g / 2) / gap.count);
}

// From the sums of squares and their degrees of freedom.
Anova f_test(double effect, double error, double between, double within, bool with_interval) {
    if (between <= 0 || within <= 0) return {};
    const double f = effect / between / (error / within);
    const auto eta_at = [&](double share) {
        const double noncentrality = with_interval ? f_noncentrality(f, between, within, share) : missing;
        return noncentrality / (noncentrality + between + within + 1);
    };
    return {f, between, within, f_tail(f, between, within), effect / (effect + error), eta_at(0.975), eta_at(0.025)};
}

}  // namespace

Summary summarise(std::span<const double> sample, Limits limits) {
    Summary summary = moments(sample);
    if (summary.count < 2) return summary;
    const double margin = t_critical(summary.count - 1) * summary.sd / std::sqrt(summary.count);
    const double width = limits.most - limits.least;
    if (std::isinf(width)) {
        summary.lower = std::max(limits.least, summary.mean - margin);
        summary.upper = std::min(limits.most, summary.mean + margin);
        return summary;
    }
    // With everyone at one limit, the sample says nothing of how far off it others may be.
    const double share = (summary.mean - limits.least) / width;
    if (share <= 0 || share >= 1) return summary;
    const double log_odds = std::log(share / (1 - share));
    const double log_odds_margin = margin / width / (share * (1 - share));
    summary.lower = std::lerp(limits.least, limits.most, logistic(log_odds - log_odds_margin));
    summary.upper = std::lerp(limits.least, limits.most, logistic(log_odds + log_odds_margin));
    return summary;
}

double total_of(std::span<const double> values) { return std::accumulate(values.begin(), values.end(), 0.0); }

double mean(std::span<const double> sample) { return moments(sample).mean; }

double quantile(Sample sample, double share) {
    std::erase_if(sample, [](double value) { return std::isnan(value); });
    if (sample.empty()) return missing;
    const double position = share * static_cast<double>(sample.size() - 1);
    const auto below = sample.begin() + static_cast<std::ptrdiff_t>(position);
    std::ranges::nth_element(sample, below);
    const double above = below + 1 == sample.end() ? *below : *std::min_element(below + 1, sample.end());
    return std::lerp(*below, above, position - std::floor(position));
}

double correlation(std::span<const double> x, std::span<const double> y) {
    Sample xs;
    Sample ys;
    for (std::size_t at = 0; at < x.size(); ++at) {
        if (std::isnan(x[at] + y[at])) continue;
        xs.push_back(x[at]);
        ys.push_back(y[at]);
    }
    const Summary a = moments(xs);
    const Summary b = moments(ys);
    double products = 0;
    for (std::size_t at = 0; at < xs.size(); ++at) products += (xs[at] - a.mean) * (ys[at] - b.mean);
    const bool varies = a.sd > 1e-12 * std::abs(a.mean) && b.sd > 1e-12 * std::abs(b.mean);
    return varies ? products / (a.count - 1) / (a.sd * b.sd) : missing;
}

Summary summarise_share(int hits, int count) {
    if (count == 0) return {};
    const double share = static_cast<double>(hits) / count;
    const double pull = z_95 * z_95 / count;
    const double centre = (share + pull / 2) / (1 + pull);
    const double margin = std::sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull);
    return {count, share, std::sqrt(share * (1 - share)), hits == 0 ? 0 : centre - margin,
            hits == count ? 1 : centre + margin};
}

Anova anova(std::span<const Sample> groups, bool with_interval) {
    std::vector<Summary> parts;
    int count = 0;
    double sum = 0;
    for (const Sample& group : groups) {
        const Summary part = moments(group);
        if (part.count == 0) continue;
        parts.push_back(part);
        count += part.count;
        sum += part.count * part.mean;
    }
    double between = 0;
    double within = 0;
    for (const Summary& part : parts) {
        between += part.count * std::pow(part.mean - sum / count, 2);
        within += part.count > 1 ? (part.count - 1) * part.sd * part.sd : 0;
    }
    const auto levels = static_cast<double>(parts.size());
    return within <= 1e-24 * sum * sum / count ? Anova()
                                               : f_test(between, within, levels - 1, count - levels, with_interval);
}

Anova repeated_anova(std::span<const Sample> groups) {
    std::vector<Sample> columns;
    std::ranges::copy_if(groups, std::back_inserter(columns),
                         [](const Sample& group) { return moments(group).count > 0; });
    if (columns.size() < 2) return {};
    const auto levels = static_cast<double>(columns.size());
    // Taking out each person's mean also blanks anyone who lacks a value.
    for (std::size_t person = 0; person < columns[0].size(); ++person) {
        double own = 0;
        for (const Sample& column : columns) own += column[person] / levels;
        for (Sample& column : columns) column[person] -= own;
    }
    double effect = 0;
    for (Sample& column : columns) {
        std::erase_if(column, [](double value) { return std::isnan(value); });
        const double centre = mean(column);
        effect += static_cast<double>(column.size()) * centre * centre;
        for (double& value : column) value -= centre;
    }
    double error = 0;
    double squared_products = 0;
    for (const Sample& first : columns) {
        error += std::inner_product(first.begin(), first.end(), first.begin(), 0.0);
        for (const Sample& second : columns)
            squared_products += std::pow(std::inner_product(first.begin(), first.end(), second.begin(), 0.0), 2);
    }
    if (!(error > 1e-24 * effect)) return {};
    const double degrees = error * error / squared_products;
    return f_test(effect, error, degrees, degrees * static_cast<double>(columns[0].size() - 1), true);
}

namespace {

bool share_anyone(const Sample& first, const Sample& second) {
    return !std::ranges::equal(first, second, [](double one, double other) { return std::isnan(one + other); });
}

}  // namespace

std::vector<Contrast> pairwise(std::span<const Sample> groups, bool paired) {
    std::vector<Contrast> contrasts;
    for (std::size_t first = 0; first < groups.size(); ++first) {
        for (std::size_t second = first + 1; second < groups.size(); ++second) {
            Contrast contrast = paired && share_anyone(groups[first], groups[second])
                                    ? paired_t(groups[first], groups[second])
                                    : welch(moments(groups[first]), moments(groups[second]));
            contrast.first = first;
            contrast.second = second;
            if (!std::isnan(contrast.p)) contrasts.push_back(contrast);
        }
    }
    std::vector<Contrast*> ranked;
    ranked.reserve(contrasts.size());
    for (Contrast& contrast : contrasts) ranked.push_back(&contrast);
    std::ranges::sort(ranked, {}, &Contrast::p);
    double corrected = 0;
    auto left = static_cast<double>(ranked.size());
    for (Contrast* contrast : ranked) contrast->p_holm = corrected = std::clamp(contrast->p * left--, corrected, 1.0);
    return contrasts;
}

}  // namespace stakes
