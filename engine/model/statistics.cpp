#include "engine/model/statistics.hpp"

#include <algorithm>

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

Contrast welch(const Summary& a, const Summary& b) {
    Contrast contrast;
    const double a_error = a.sd * a.sd / a.count;
    const double b_error = b.sd * b.sd / b.count;
    const double error = std::sqrt(a_error + b_error);
    if (!(error > 1e-12 * std::abs(a.mean))) return contrast;
    contrast.difference = a.mean - b.mean;
    contrast.t = contrast.difference / error;
    contrast.degrees = std::pow(error, 4) / (a_error * a_error / (a.count - 1) + b_error * b_error / (b.count - 1));
    contrast.p = t_two_tails(contrast.t, contrast.degrees);
    const double margin = t_critical(contrast.degrees) * error;
    contrast.lower = contrast.difference - margin;
    contrast.upper = contrast.difference + margin;
    const double count = a.count + b.count;
    const double pooled = std::sqrt(((a.count - 1) * a.sd * a.sd + (b.count - 1) * b.sd * b.sd) / (count - 2));
    contrast.g = contrast.difference / pooled * (1 - 3 / (4 * count - 9));
    const double g_margin = z_95 * std::sqrt(1.0 / a.count + 1.0 / b.count + contrast.g * contrast.g / (2 * count));
    contrast.g_lower = contrast.g - g_margin;
    contrast.g_upper = contrast.g + g_margin;
    return contrast;
}

}  // namespace

Summary summarise(std::span<const double> sample) {
    Summary summary = moments(sample);
    if (summary.count < 2) return summary;
    const double margin = t_critical(summary.count - 1) * summary.sd / std::sqrt(summary.count);
    summary.lower = summary.mean - margin;
    summary.upper = summary.mean + margin;
    return summary;
}

double mean(std::span<const double> sample) { return moments(sample).mean; }

double quantile(Sample sample, double share) {
    std::erase_if(sample, [](double value) { return std::isnan(value); });
    if (sample.empty()) return missing;
    std::ranges::sort(sample);
    const double position = share * static_cast<double>(sample.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    return std::lerp(sample[below], sample[std::min(below + 1, sample.size() - 1)], position - std::floor(position));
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
    Anova result{.between = static_cast<int>(parts.size()) - 1, .within = count - static_cast<int>(parts.size())};
    if (result.between < 1 || result.within < 1 || within <= 1e-24 * sum * sum / count) return result;
    result.f = between / result.between / (within / result.within);
    result.p = f_tail(result.f, result.between, result.within);
    result.eta_squared = between / (between + within);
    const auto eta_at = [&](double share) {
        const double noncentrality = f_noncentrality(result.f, result.between, result.within, share);
        return noncentrality / (noncentrality + count);
    };
    if (with_interval) {
        result.eta_lower = eta_at(0.975);
        result.eta_upper = eta_at(0.025);
    }
    return result;
}

std::vector<Contrast> pairwise(std::span<const Sample> groups) {
    std::vector<Contrast> contrasts;
    for (std::size_t first = 0; first < groups.size(); ++first) {
        for (std::size_t second = first + 1; second < groups.size(); ++second) {
            Contrast contrast = welch(moments(groups[first]), moments(groups[second]));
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
