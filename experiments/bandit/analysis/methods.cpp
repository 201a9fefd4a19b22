#include <fmt/core.h>

#include <algorithm>

#include "engine/formula/model.hpp"
#include "experiments/bandit/analysis/analysis.hpp"

namespace stakes::bandit {

namespace {

std::string designs_text(const Dataset& data) {
    Names conditions;
    for (int condition = 0; condition < std::ssize(data.conditions); ++condition) {
        const Person* person = data.anyone_in(condition);
        if (person == nullptr) continue;
        conditions.push_back(fmt::format(
            "{}{}.", data.conditions.size() > 1 ? "In " + data.condition_label(condition) + ": " : "The game had ",
            join(person->design->outline(person->seed).description, "; ")));
    }
    return join(conditions, " ");
}

std::string dealing_text(const Dataset& data, const Design& design) {
    const auto dealt_otherwise = [&](const Person& person) { return person.seed != data.people[0].seed; };
    const auto is_listed = [](const Deck& deck) { return deck.kind() == Deck::Kind::listed; };
    if (std::ranges::all_of(design.decks, is_listed)) return "Each deck's cards came in their listed order.";
    const bool shared = design.dealt != "own" && std::ranges::none_of(data.people, dealt_otherwise);
    const char* who = shared                  ? "Everyone saw the same cards"
                      : design.dealt == "own" ? "Cards were dealt anew for each person"
                                              : "Cards were dealt anew for later visits or designs";
    if (!design.has(Deck::Kind::segments)) return fmt::format("{}.", who);
    return fmt::format("{}, {} lay within {} adjusted points of their segment's mean and averaged it exactly.", who,
                       shared ? "which" : "and", design.spread);
}

std::string task_paragraph(const Dataset& data, const Design& design) {
    const char* aim = design.bonus > 0 ? "to reach a criterion and win a bonus" : "for points";
    return fmt::format("Participants drew cards {}{}. {} {} {} card stayed face up for {} s, and {}.", aim,
                       design.source.empty() ? ", as in Worthy, Maddox and Markman's slides"
                                             : ", in a design based on the reference below",
                       designs_text(data), dealing_text(data, design),
                       design.sides != Design().sides ? "Each"
                       : design.games > 1             ? "The decks' sides were shuffled for each game, each"
                                                      : "The decks' sides were counterbalanced, each",
                       design.reveal_seconds,
                       design.practice_trials == 0
                           ? "there was no practice"
                           : counted(design.practice_trials, "practice trial") + " on unrelated decks came first");
}

bool any_model_takes_settings(const Dataset& data) {
    return std::ranges::any_of(data.models, [](const ModelInfo& model) {
        return std::ranges::any_of(model.formulas->parameters,
                                   [](const formula::Parameter& parameter) { return !parameter.setting.empty(); });
    });
}

std::string settings_text(const FitSettings& fit) {
    return fmt::format(
        " Values started at {}. Learning rates were bounded by {} and {}, gamma by {} and {} divided by the reward "
        "range (for matching, by the log of its ratio), and beta by {} × alpha / (decks − 1).",
        fit.start == "value"      ? plain(fit.start_value) + " points"
        : fit.start == "midpoint" ? "the midpoint of the reward range"
                                  : "the first card",
        fit.alpha_min, fit.alpha_max, fit.gamma_min, fit.gamma_max, fit.beta_max);
}

}  // namespace

Names methods(const Dataset& data) {
    const Design& design = design_of(*data.people[0].design);
    Names paragraphs;
    if (!data.imported) paragraphs.push_back(task_paragraph(data, design));
    paragraphs.push_back(
        fmt::format("Learning models were fitted to each participant by maximum likelihood, with 95% "
                    "profile-likelihood intervals.{} Gaps under 2 AIC counted as ties.",
                    any_model_takes_settings(data) ? settings_text(design.fit)
                                                   : " Their start values and bounds are given with each model."));
    if (!design.source.empty()) {
        paragraphs.push_back("Reference: " + design.source);
        return paragraphs;
    }
    paragraphs.push_back(
        fmt::format("These choices are Stakes's or this study's, and not the slides': the start value and the bounds "
                    "on gamma and beta{}.",
                    data.imported ? ""
                                  : "; the spread of the cards; stating their range in the instructions; the practice; "
                                    "counterbalancing the sides; the timing; and any schedule or criterion other than "
                                    "Experiment 1's, since the slides print no other in full"));
    paragraphs.emplace_back(
        "Reference: Worthy, D. A., with Maddox, W. T., and Markman, A. B. Processing expected reward in "
        "decision-making tasks. Slides, University of Texas at Austin.");
    return paragraphs;
}

}  // namespace stakes::bandit
