#include "engine/analysis/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace stakes {

Comparison::Comparison(Names groups)
    : conditions_(std::move(groups)),
      means_({"measure", "condition", "n", "mean", "sd", "lower", "upper"}),
      anovas_({"measure", "F", "df_between", "df_within", "p", "eta_squared", "lower", "upper"}),
      pairs_({"measure", "first", "second", "difference", "lower", "upper", "t", "df", "p_holm", "hedges_g", "g_lower",
              "g_upper"}) {}

Comparison::Comparison(const Dataset& data) : Comparison(data.condition_labels()) {
    subject_ = "conditions";
    preposition_ = "in";
    if (data.individuals() == data.people.size()) return;
    whose_.resize(conditions_.size());
    std::unordered_map<std::string_view, std::size_t> numbers;
    std::set<std::size_t> in_several;
    for (const Person& person : data.people) {
        const auto [entry, fresh] = numbers.emplace(person.participant, numbers.size());
        if (fresh) first_conditions_.push_back(person.condition);
        if (first_conditions_[entry->second] != person.condition) in_several.insert(entry->second);
        whose_[person.condition].push_back(entry->second);
    }
    paired_ = 2 * in_several.size() > numbers.size();
    std::map<std::size_t, std::size_t> conditions_of;  // by individual: how many
    std::size_t played = 0;
    for (const std::vector<std::size_t>& own : whose_) {
        for (const std::size_t individual : std::set(own.begin(), own.end())) ++conditions_of[individual];
        played += own.empty() ? 0 : 1;
    }
    is_mixed_ =
        paired_ && std::ranges::none_of(conditions_of, [&](const auto& entry) { return entry.second == played; });
}

// Visits to one condition are averaged. Between groups, someone who was in several counts in their first.
std::vector<Sample> Comparison::by_individual(std::span<const Sample> samples) const {
    std::vector<Sample> means(samples.size(), Sample(first_conditions_.size(), missing));
    for (int condition = 0; condition < std::ssize(samples); ++condition) {
        std::map<std::size_t, Sample> own;
        for (std::size_t at = 0; at < samples[condition].size(); ++at)
            own[whose_[condition][at]].push_back(samples[condition][at]);
        for (const auto& [individual, values] : own) {
            if (paired_ || first_conditions_[individual] == condition) means[condition][individual] = mean(values);
        }
    }
    return means;
}

std::string Comparison::add(const std::string& measure, std::span<const Sample> samples, Limits limits) {
    const std::vector<Sample> once_each = whose_.empty() ? std::vector<Sample>() : by_individual(samples);
    if (!whose_.empty()) samples = once_each;
    std::vector<Summary> summaries;
    Names parts;
    bool any_interval = false;
    for (std::size_t at = 0; at < samples.size(); ++at) {
        const Summary& each = summaries.emplace_back(summarise(samples[at], limits));
        if (each.count == 0) continue;
        any_interval = any_interval || !std::isnan(each.lower);
        parts.push_back(interval_text(each.mean, each.lower, each.upper) +
                        (conditions_.size() > 1 ? fmt::format(" {} {}", preposition_, conditions_[at]) : ""));
    }
    if (parts.empty()) return {};
    for (std::size_t at = 0; at < samples.size(); ++at) {
        const Summary& each = summaries[at];
        means_.add({measure, conditions_[at], each.count, each.mean, each.sd, each.lower, each.upper});
    }
    std::string sentence =
        fmt::format("{}{}: {}.", measure, any_interval ? " (mean and 95% interval)" : "", join(parts));
    const Anova test = paired_ ? repeated_anova(samples) : anova(samples);
    if (std::isnan(test.p) && !is_mixed_) return sentence;
    if (is_mixed_) {
        sentence += " Only some of the conditions share participants, so they are compared two at a time.";
    } else {
        anovas_.add(
            {measure, test.f, test.between, test.within, test.p, test.eta_squared, test.eta_lower, test.eta_upper});
        sentence += fmt::format(" The {} {}, F({}, {}) = {:.2f}, {}, {}η² = {:.2f}.", subject_,
                                test.p < 0.05 ? "differ" : "do not differ reliably", plain(test.between, 2),
                                plain(test.within, 2), test.f, p_text(test.p),
                                paired_ ? "within participants, partial " : "", test.eta_squared);
    }
    Names reliable;
    const double widest = limits.most - limits.least;
    for (const Contrast& pair : pairwise(samples, paired_)) {
        const std::string& first = conditions_[pair.first];
        const std::string& second = conditions_[pair.second];
        pairs_.add({measure, first, second, pair.difference, std::max(pair.lower, -widest),
                    std::min(pair.upper, widest), pair.t, pair.degrees, pair.p_holm, pair.g, pair.g_lower,
                    pair.g_upper});
        if (pair.p_holm < 0.05)
            reliable.push_back(fmt::format("{} is {} {} ({})", first, pair.difference > 0 ? "above" : "below", second,
                                           p_text(pair.p_holm)));
    }
    if (is_mixed_ && (reliable.empty() || reliable.size() > 6))
        return fmt::format("{} After correction, {} differ.", sentence, counted(reliable.size(), "pair"));
    return reliable.empty() || reliable.size() > 6
               ? sentence
               : fmt::format("{} After correction, {}.", sentence, join(reliable, "; "));
}

void Comparison::finish(Section& section, const std::string& name, const std::string& subject) {
    const auto offer = [&](const std::string& ending, const std::string& caption, Table& table) {
        if (table.rows() > 0) section.tables.push_back({name + ending, caption, std::move(table)});
    };
    offer("", subject + " by condition, with 95% intervals of the mean.", means_);
    offer("_anova",
          subject + (paired_ ? ": repeated-measures ANOVA of those with a value in every condition, with the "
                               "Greenhouse-Geisser correction, and partial η² with its 95% interval."
                             : ": one-way ANOVA, with η² and its 95% interval."),
          anovas_);
    offer("_pairwise",
          subject + fmt::format(": {} tests with Holm's correction within each measure, and Hedges' g{}. The 95% "
                                "intervals are uncorrected.",
                                is_mixed_ ? "paired t tests where conditions share participants, and otherwise Welch's"
                                : paired_ ? "paired t"
                                          : "Welch's",
                                is_mixed_ ? " (of the differences, where paired)"
                                : paired_ ? " of the differences"
                                          : ""),
          pairs_);
}

}  // namespace stakes
