#include <fmt/core.h>

#include <algorithm>

#include "experiments/bandit/analysis/analysis.hpp"

namespace stakes::bandit {

Names methods(const Dataset& data) {
    const Design& design = design_of(*data.people[0].design);
    const FitSettings& fit = design.fit;
    Names paragraphs;
    if (!data.imported) {
        Names conditions;
        for (int condition = 0; condition < std::ssize(data.conditions); ++condition) {
            const Person* person = data.anyone_in(condition);
            if (person != nullptr)
                conditions.push_back(fmt::format(
                    "{}{}.",
                    data.conditions.size() > 1 ? "In " + data.condition_label(condition) + ": " : "The game had ",
                    join(person->design->outline(person->seed).description, "; ")));
        }
        const auto dealt_otherwise = [&](const Person& person) { return person.seed != data.people[0].seed; };
        const char* who = std::ranges::any_of(data.people, dealt_otherwise)
                              ? "Cards were dealt anew for later visits or designs, and"
                              : "Everyone saw the same cards, which";
        paragraphs.push_back(
            fmt::format("Participants drew cards to reach a criterion and win a bonus, as in Worthy, Maddox and "
                        "Markman's slides. {} {} lay "
                        "within {} adjusted points of their segment's mean and averaged it exactly. The decks' sides "
                        "were counterbalanced, each card stayed face up for {} s, "
                        "and {} on unrelated decks came first.",
                        join(conditions, " "), who, design.spread, design.reveal_seconds,
                        counted(design.practice_trials, "practice trial")));
    }
    paragraphs.push_back(
        fmt::format("Learning models were fitted to each participant by maximum likelihood, with 95% "
                    "profile-likelihood intervals. Values started at {}. Learning rates were "
                    "bounded by {} and {}, gamma by {} and {} divided by the reward range (for matching, by the log of "
                    "its ratio), and beta by {} × alpha / (decks − 1). "
                    "Gaps under 2 AIC counted as ties.",
                    fit.start == "value"      ? plain(fit.start_value) + " points"
                    : fit.start == "midpoint" ? "the midpoint of the reward range"
                                              : "the first card",
                    fit.alpha_min, fit.alpha_max, fit.gamma_min, fit.gamma_max, fit.beta_max));
    paragraphs.push_back(fmt::format(
        "These choices are Stakes's or this study's, and not the slides': the start value and the bounds on gamma and "
        "beta{}.",
        data.imported ? ""
                      : "; the spread of the cards; stating their range in the instructions; the practice; "
                        "counterbalancing the sides; the timing; and any "
                        "schedule or criterion other than Experiment 1's, since the slides print no other in full"));
    paragraphs.emplace_back(
        "Reference: Worthy, D. A., with Maddox, W. T., and Markman, A. B. Processing expected reward in "
        "decision-making tasks. Slides, University of Texas at Austin.");
    return paragraphs;
}

}  // namespace stakes::bandit
