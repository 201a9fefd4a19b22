#include <set>

#include "engine/analysis/comparison.hpp"
#include "experiments/bandit/analysis/analysis.hpp"
#include "experiments/bandit/analysis/curve.hpp"

namespace stakes::bandit {
namespace {

constexpr int block_trials = 20;
constexpr int trials_after_swap = 10;

Axis share_axis(std::string label) { return bounded_axis(std::move(label), share_limits); }

// One for each condition that anyone played.
std::vector<const Design*> designs_in(const Dataset& data) {
    std::vector<const Design*> designs;
    for (int condition = 0; !data.imported && condition < std::ssize(data.conditions); ++condition) {
        if (const Person* person = data.anyone_in(condition)) designs.push_back(&design_of(*person->design));
    }
    return designs;
}

bool has_good_and_bad_decks(const Design& design) {
    Sample means;
    for (const Deck& deck : design.decks) means.push_back(deck.steady_mean());
    const bool is_steady =
        !std::isnan(total_of(means)) && !design.drifts() && !design.reversal.moves_cards() && design.game_kinds.empty();
    return is_steady && design.games == 1 && !design.offers_subsets() && (design.by_draw() || design.has_losses()) &&
           std::ranges::min(means) < std::ranges::max(means);
}

bool only_wins_and_loses(const Design& design) {
    std::set<double> cards;
    for (const Deck& deck : design.decks) {
        if (!deck.means.empty()) return false;
        for (const Card& card : deck.listed()) cards.insert(card.net);
    }
    return cards.size() == 2 && !design.offers_subsets();
}

// By trial: 1 for a free draw from a deck whose expected value is above the decks' average, and -1 below it.
Sample net_draws(const Dataset& data, const Person& person) {
    const Design& design = design_of(*person.design);
    Sample draws(person.count, missing);
    if (!has_good_and_bad_decks(design)) return draws;
    Sample means;
    for (const Deck& deck : design.decks) means.push_back(deck.steady_mean());
    const Column& choice = data.trials["choice"];
    Sample signs;
    for (const std::string& name : choice.levels()) {
        const int deck = design.deck_named(name);
        const double above = deck < 0 ? 0 : means[deck] - mean(means);
        signs.push_back(above > 1e-9 ? 1 : above < -1e-9 ? -1 : 0);
    }
    const Sample optimal = data.numbers(person, "optimal");
    const Sample transfer = data.numbers(person, "transfer");
    for (std::size_t at = 0; at < person.count; ++at) {
        if (transfer[at] != 1) draws[at] = std::isnan(optimal[at]) ? 0 : signs[choice.level(person.first + at)];
    }
    return draws;
}

// The share of wins, or of losses, after which the next choice was free and the same.
double staying(const Dataset& data, const Person& person, bool after_wins) {
    const Design& design = design_of(*person.design);
    if (!only_wins_and_loses(design)) return missing;
    double winning = -infinity;
    for (const Deck& deck : design.decks)
        winning = std::max(winning, std::ranges::max(deck.listed(), {}, &Card::net).net);
    const Column& choice = data.trials["choice"];
    const Sample reward = data.numbers(person, "reward");
    const Sample optimal = data.numbers(person, "optimal");
    const Sample trial = data.numbers(person, "game_trial");
    Sample stays;
    for (std::size_t at = 1; at < person.count; ++at) {
        if (std::isnan(reward[at - 1]) || std::isnan(optimal[at]) || trial[at] == 1 ||
            (reward[at - 1] == design.shown(winning)) != after_wins)
            continue;
        stays.push_back(choice.level(person.first + at) == choice.level(person.first + at - 1) ? 1 : 0);
    }
    return mean(stays);
}

// For each stage after a reversal, whether each of its trials was optimal.
std::vector<Sample> stages_after_reversals(const Dataset& data, const Person& person) {
    const Sample stage = data.numbers(person, "stage");
    const Sample optimal = data.numbers(person, "optimal");
    const Sample transfer = data.numbers(person, "transfer");
    std::vector<Sample> stages;
    for (std::size_t at = 1; at < person.count; ++at) {
        if (!(stage[at] > 1) || transfer[at] == 1) continue;
        if (stage[at] != stage[at - 1] || stages.empty()) stages.emplace_back();
        stages.back().push_back(optimal[at]);
    }
    return stages;
}

// After set trials: wrong choices in runs of two or more. After a criterion: those before the first right one.
double perseverative_errors(const Dataset& data, const Person& person) {
    const bool by_criterion = !design_of(*person.design).reversal.correct.empty();
    std::vector<Sample> stages = stages_after_reversals(data, person);
    double errors = stages.empty() ? missing : 0;
    for (Sample& stage : stages) {
        std::erase_if(stage, [](double optimal) { return std::isnan(optimal); });
        const auto first_right = static_cast<std::size_t>(std::ranges::find(stage, 1) - stage.begin());
        const auto is_wrong = [&](std::size_t at) { return at < stage.size() && stage[at] == 0; };
        for (std::size_t at = 0; at < stage.size(); ++at) {
            if (by_criterion ? at < first_right : is_wrong(at) && (is_wrong(at - 1) || is_wrong(at + 1))) ++errors;
        }
    }
    return errors;
}

Names free_offers(std::span<const Design* const> designs) {
    Names names;
    for (const Design* design : designs) {
        for (const Offer& offer : design->offers) {
            if (offer.forced.empty() && design->offers_subsets()) add_missing(names, {offer.name});
        }
    }
    return names;
}

// None unless there are several to compare.
Names game_kinds(std::span<const Design* const> designs) {
    constexpr std::size_t most_compared = 8;
    Names names;
    for (const Design* design : designs) add_missing(names, names_of(design->game_kinds));
    return names.size() > 1 && names.size() <= most_compared ? names : Names();
}

// Calls `take(part, its earlier trials in this game, optimal)` for each trial on which `column` has one of those parts.
void each_trial_of(const Dataset& data, const Person& person, const char* column, const Names& parts,
                   const Curve::Add& take) {
    const Column& part = data.trials[column];
    std::vector<int> places;
    for (const std::string& name : part.levels()) places.push_back(index_of(parts, name));
    const Sample optimal = data.numbers(person, "optimal");
    const Sample trial = data.numbers(person, "game_trial");
    const Sample transfer = data.numbers(person, "transfer");
    std::vector<int> seen(parts.size());
    for (std::size_t at = 0; at < person.count; ++at) {
        if (trial[at] == 1) std::ranges::fill(seen, 0);
        const int place = part.empty(person.first + at) ? -1 : places[part.level(person.first + at)];
        if (place >= 0 && transfer[at] != 1) take(place, seen[place]++, optimal[at]);
    }
}

Measure correct_in(const Dataset& data, const char* column, const std::string& part) {
    return {"correct_" + part, share_axis("Correct in " + part), [&data, column, part](const Person& person) {
                Sample correct;
                each_trial_of(data, person, column, {part},
                              [&](int, int, double optimal) { correct.push_back(optimal); });
                return mean(correct);
            }};
}

Curve net_score_curve(const Dataset& data) {
    const auto gather = [&data](const Person& person, const Curve::Add& add) {
        const Sample draws = net_draws(data, person);
        for (int block = 0; (block + 1) * block_trials <= std::ssize(draws); ++block)
            add(0, block,
                total_of(std::span(draws).subspan(static_cast<std::size_t>(block) * block_trials, block_trials)));
    };
    return {"net_score",
            "The net score: draws from the decks whose expected value is above the average, less those from the decks "
            "below it.",
            {fmt::format("Block of {} trials", block_trials)},
            {"Net score"},
            gather,
            "block",
            {},
            0};
}

Curve learning_curve(const Dataset& data) {
    const auto gather = [&data](const Person& person, const Curve::Add& add) {
        const Sample optimal = data.numbers(person, "optimal");
        const Sample trial = data.numbers(person, "game_trial");
        const Sample transfer = data.numbers(person, "transfer");
        for (std::size_t at = 0; at < person.count; ++at) {
            if (transfer[at] != 1)
                add(0, static_cast<int>(std::isnan(trial[at]) ? static_cast<double>(at) : trial[at] - 1), optimal[at]);
        }
    };
    return {"learning_curve",
            "Choices of the deck with the highest expected value, by trial.",
            {"Trial of the game"},
            share_axis("Share of optimal choices"),
            gather};
}

Curve reversal_curve(const Dataset& data) {
    const auto gather = [&data](const Person& person, const Curve::Add& add) {
        for (const Sample& stage : stages_after_reversals(data, person)) {
            for (int at = 0; at < std::min<int>(trials_after_swap, std::ssize(stage)); ++at) add(0, at, stage[at]);
        }
    };
    return {"after_reversal",
            "Choices of the deck that has become the best.",
            {"Trial after the reversal"},
            share_axis("Share of optimal choices"),
            gather};
}

Curve curve_by(const Dataset& data, const char* column, const Names& parts, const std::string& noun,
               std::string trials) {
    const auto gather = [&data, column, parts](const Person& person, const Curve::Add& add) {
        each_trial_of(data, person, column, parts, add);
    };
    return {std::string("by_") + column,
            fmt::format("Choices of the best deck in each {}.", noun),
            {std::move(trials)},
            share_axis("Share of correct choices"),
            gather,
            "trial",
            parts};
}

Curve transfer_curve(const Dataset& data, const Names& decks) {
    const auto gather = [&data, decks](const Person& person, const Curve::Add& add) {
        const Sample transfer = data.numbers(person, "transfer");
        const Column& choice = data.trials["choice"];
        for (std::size_t at = 0, row = person.first; at < person.count; ++at, ++row) {
            if (transfer[at] != 1 || choice.empty(row)) continue;
            for (const char* column : {"option_1", "option_2"}) {
                const std::string deck = data.trials[column].text(row);
                add(0, index_of(decks, deck), deck == choice.text(row) ? 1 : 0);
            }
        }
    };
    return {"transfer",
            "How often each deck was chosen in the transfer phase, when it was on offer.",
            {.label = "Deck", .categories = decks},
            share_axis("Choice rate"),
            gather,
            "deck",
            {},
            0.5};
}

std::vector<Curve> customary_curves(const Dataset& data) {
    const std::vector<const Design*> designs = designs_in(data);
    const auto any = [&](auto test) {
        return std::ranges::any_of(designs, [&](const Design* design) { return test(*design); });
    };
    std::vector<Curve> curves;
    if (any(has_good_and_bad_decks)) curves.push_back(net_score_curve(data));
    const Names offers = free_offers(designs);
    if (!offers.empty()) curves.push_back(curve_by(data, "offer", offers, "offer", "Trial of that offer in the game"));
    const Names kinds = game_kinds(designs);
    if (!kinds.empty()) curves.push_back(curve_by(data, "game_kind", kinds, "kind of game", "Trial of the game"));
    const auto learns_by_trial = [](const Design& design) {
        return design.reversal.correct.empty() &&
               (design.games > 1 || design.reversal.happens() || design.drifts() || design.on_offer > 0);
    };
    if (offers.empty() && kinds.empty() && any(learns_by_trial)) curves.push_back(learning_curve(data));
    if (any([](const Design& design) { return !design.reversal.correct.empty() || design.reversal.after.size() > 1; }))
        curves.push_back(reversal_curve(data));
    Names tested;
    for (const Design* design : designs) add_missing(tested, design->transfer > 0 ? names_of(design->decks) : Names());
    if (!tested.empty()) curves.push_back(transfer_curve(data, tested));
    return curves;
}

}  // namespace

std::vector<Measure> customary_measures(const Dataset& data) {
    const std::vector<const Design*> designs = designs_in(data);
    const auto any = [&](auto test) {
        return std::ranges::any_of(designs, [&](const Design* design) { return test(*design); });
    };
    std::vector<Measure> measures;
    if (any(has_good_and_bad_decks)) {
        measures.push_back({"net_score", {"Net score"}, [&data](const Person& person) {
                                Sample draws = net_draws(data, person);
                                std::erase_if(draws, [](double draw) { return std::isnan(draw); });
                                return draws.empty() ? missing : total_of(draws);
                            }});
    }
    if (any(only_wins_and_loses)) {
        measures.push_back({"win_stay", share_axis("Win-stay"),
                            [&data](const Person& person) { return staying(data, person, true); }});
        measures.push_back({"lose_shift", share_axis("Lose-shift"),
                            [&data](const Person& person) { return 1 - staying(data, person, false); }});
    }
    if (any([](const Design& design) { return design.reversal.happens() && !design.offers_subsets(); }))
        measures.push_back({"perseverative_errors", bounded_axis("Perseverative errors", not_negative),
                            [&data](const Person& person) { return perseverative_errors(data, person); }});
    if (any([](const Design& design) { return !design.reversal.correct.empty(); }))
        measures.push_back({"reversals", bounded_axis("Reversals met", not_negative), [&data](const Person& person) {
                                return static_cast<double>(stages_after_reversals(data, person).size());
                            }});
    for (const std::string& offer : free_offers(designs)) measures.push_back(correct_in(data, "offer", offer));
    for (const std::string& kind : game_kinds(designs)) {
        if (index_of(names_of(measures), "correct_" + kind) < 0)
            measures.push_back(correct_in(data, "game_kind", kind));
    }
    if (!designs.empty() && data.trials.find("missed") != nullptr)
        measures.push_back({"missed", share_axis("Share of trials missed"),
                            [&data](const Person& person) { return mean(data.numbers(person, "missed")); }});
    return measures;
}

Findings customary_findings(const Dataset& data) {
    Findings findings;
    Section section{"The design's customary measures"};
    for (const Curve& curve : customary_curves(data)) add_curve(section, data, curve);
    Figure figure{"measures", "Each point is a participant; black marks the mean and its 95% interval."};
    Comparison comparison(data);
    for (const Measure& measure : customary_measures(data)) {
        const std::vector<Sample> samples =
            data.by_condition([&](std::size_t person) { return measure.of(data.people[person]); });
        const std::string sentence = comparison.add(measure.axis.label, samples, measure.axis.limits);
        if (sentence.empty()) continue;
        findings.headlines.push_back(sentence);
        figure.panels.push_back(strip_panel("", measure.axis, data.condition_labels(), samples));
    }
    if (!figure.panels.empty()) section.figures.push_back(std::move(figure));
    comparison.finish(section, "measures", "These measures");
    if (!section.figures.empty()) findings.sections.push_back(std::move(section));
    return findings;
}

}  // namespace stakes::bandit
