#include "app/report/methods.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace stakes {

std::string sample_paragraph(const Selection& selection, const Dataset& data, const Qualities& qualities) {
    Names counts;
    for (int condition = 0; condition < std::ssize(data.conditions); ++condition) {
        counts.push_back(fmt::format("{} in {}", std::ranges::count(data.people, condition, &Person::condition),
                                     data.conditions[condition]));
    }
    std::string text = fmt::format(
        "The analysis included {}{}.",
        counted(data.individuals(), selection.stamp().empty() ? "participant" : selection.kind + " participant"),
        counts.size() > 1 ? " (" + join(counts) + ")" : "");
    text += selection.left_out_counts();
    Sample rates;
    Sample jitters;
    Sample damaged;
    std::size_t unlocked = 0;
    for (const Person& person : data.imported ? std::span<const Person>() : std::span(data.people)) {
        const Quality& quality = qualities.at(person.session);
        rates.push_back(quality.refresh_hz);
        jitters.push_back(quality.jitter_ms);
        damaged.push_back(quality.display.empty() ? missing : assess(data, person, {}).damaged_share);
        unlocked += quality.display == "unfit" ? 1 : 0;
    }
    if (summarise(rates).count > 0) {
        text += fmt::format(
            " The display's refresh was measured at {:.2f} to {:.2f} Hz, with a jitter of at most {:.2f} ms.",
            quantile(rates, 0), quantile(rates, 1), quantile(jitters, 1));
    }
    if (unlocked > 0) text += fmt::format(" {} ran on a timer, not locked to a display.", counted(unlocked, "session"));
    if (summarise(damaged).count > 0)
        text += fmt::format(" On average {:.1f}% of trials lost a frame or the keyboard's focus.", 100 * mean(damaged));
    return text + fmt::format(" The data were {} with Stakes {}.",
                              data.imported                       ? "analysed"
                              : selection.kind == kind::simulated ? "simulated and analysed"
                                                                  : "collected and analysed",
                              STAKES_VERSION);
}

std::string rules_sentence(const ExclusionRules& rules) {
    Names parts;
    if (rules.most_damaged_share)
        parts.push_back(fmt::format("more than {} of trials damaged", percent(*rules.most_damaged_share)));
    if (rules.most_fast_share)
        parts.push_back(
            fmt::format("more than {} of answers under {} ms", percent(*rules.most_fast_share), rules.fastest_rt_ms));
    if (rules.most_same_choice_share)
        parts.push_back(fmt::format("more than {} of draws from one deck", percent(*rules.most_same_choice_share)));
    if (rules.most_quiz_errors) parts.push_back(fmt::format("more than {} quiz errors", *rules.most_quiz_errors));
    return parts.empty()
               ? ""
               : fmt::format(" Results are given with and without participants who had {}.", join(parts, ", or "));
}

}  // namespace stakes
