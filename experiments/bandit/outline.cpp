// A design in words, with its duration and pay.
#include <fmt/format.h>

#include <algorithm>

#include "engine/model/statistics.hpp"
#include "experiments/bandit/reach.hpp"

namespace stakes::bandit {
namespace {

std::string span_text(const Numbers& span) {
    return span.front() == span.back() ? plain(span.front()) : plain(span.front()) + " to " + plain(span.back());
}

double middle_of(const Numbers& span, double otherwise) {
    return span.empty() ? otherwise : (span.front() + span.back()) / 2;
}

std::string deck_text(const Design& design, const Deck& deck) {
    Names parts;
    for (std::size_t at = 0; at < deck.means.size(); ++at)
        parts.push_back(fmt::format("{} ({})", plain(design.shown(deck.means[at])),
                                    deck.lengths.empty() ? design.trials : deck.lengths[at]));
    const std::vector<Card> listed = deck.listed();
    for (std::size_t stretch = 0; !deck.chances.empty() && stretch < deck.stretches(); ++stretch) {
        Names cards;
        for (const double chance : deck.chances_in(stretch))
            cards.push_back(fmt::format("{} ({})", plain(design.shown(listed[cards.size()].net)), chance));
        parts.push_back(join(cards) +
                        (deck.lengths.empty() ? "" : fmt::format(" for {} cards", deck.lengths[stretch])));
    }
    if (!design.game_kinds.empty() && std::ranges::none_of(design.game_kinds, &Numbers::empty, &GameKind::means))
        return deck.sd > 0 ? "normal cards about each game's mean, with an SD of " + plain(deck.sd * design.scale)
                           : "two cards, whose chances give each game's mean";
    const double mean = deck.steady_mean();
    const std::string expected = std::isnan(mean) ? "" : ", with an expected value of " + plain(design.shown(mean), 3);
    switch (deck.kind()) {
        case Deck::Kind::segments: return "means (length) " + join(parts);
        case Deck::Kind::normal:
            return fmt::format(
                "means (length) {}{}, and normal cards with an SD of {}", join(parts),
                deck.mean_sd == 0 ? "" : ", moved in each game with an SD of " + plain(deck.mean_sd * design.scale),
                plain(deck.sd * design.scale));
        case Deck::Kind::listed:
            return counted(listed.size(), "listed card") + (deck.gains.empty() ? "" : " of a gain and a loss") +
                   expected;
        default:
            return "cards (chance) " + join(parts, ", then ") +
                   (deck.exact_in == 0 ? "" : fmt::format(", exactly so in every {}", deck.exact_in)) + expected;
    }
}

void add_offer_lines(Names& lines, const Design& design) {
    constexpr std::array feedback_words{"the chosen card is shown", "every card on offer is shown", "no card is shown"};
    const auto feedback_of = [&](const Offering& offering) {
        return feedback_words.at(static_cast<std::size_t>(offering.feedback));
    };
    const std::vector<Offering> offerings = design.offerings();
    for (std::size_t at = 0; at < design.offers.size(); ++at) {
        const Offer& offer = design.offers[at];
        lines.push_back(fmt::format("offer {}: {}{}{}; {}", offer.name, join(offer.decks, " and "),
                                    offer.times == 1 ? "" : fmt::format(", {} times a round", offer.times),
                                    offer.forced.empty() ? "" : ", with " + offer.forced + " forced",
                                    feedback_of(offerings[at])));
    }
    if (design.on_offer > 0)
        lines.push_back(fmt::format("{} of the decks are on offer, in rounds of every such set", design.on_offer));
    if (design.offers.empty() && offerings[0].feedback != Feedback::chosen)
        lines.emplace_back(feedback_of(offerings[0]));
    if (design.sides != Design().sides)
        lines.emplace_back(design.sides == "fixed" ? "the decks lie as listed"
                                                   : "the decks' sides are shuffled on every trial");
    if (design.transfer > 0)
        lines.push_back(fmt::format("at the end, each pair of decks is offered {} without feedback",
                                    counted(design.transfer, "time")));
}

void add_change_lines(Names& lines, const Design& design) {
    const Reversal& reversal = design.reversal;
    constexpr std::size_t most_listed = 12;
    for (const GameKind& kind : std::span(design.game_kinds).first(std::min(most_listed, design.game_kinds.size()))) {
        Names means;
        for (const double mean : kind.means) means.push_back(plain(design.shown(mean)));
        lines.push_back(
            fmt::format("game {}: {} draws{}{}", kind.name, kind.trials.value_or(design.trials),
                        kind.forced.empty() ? "" : ", of which the first are forced (" + join(kind.forced) + ")",
                        means.empty() ? "" : ", with the means " + join(means)));
    }
    if (design.game_kinds.size() > most_listed)
        lines.push_back(fmt::format("and {} more kinds of game", design.game_kinds.size() - most_listed));
    if (design.drifts())
        lines.push_back(fmt::format(
            "after each card, a mean goes {} of the way back to its deck's, and takes a normal step with an SD of {}",
            design.drift.pull, plain(design.drift.sd * design.scale)));
    if (!reversal.after.empty())
        lines.push_back(fmt::format("the decks trade their cards after trial {}", fmt::join(reversal.after, ", ")));
    if (!reversal.correct.empty())
        lines.push_back(fmt::format(
            "the decks trade their cards after {} optimal choices{}{}{}", span_text(reversal.correct),
            reversal.in_a_row ? " in a row" : "",
            reversal.misleading.empty() ? ""
                                        : ", of which " + span_text(reversal.misleading) + " get the worst deck's card",
            reversal.stages == 0 ? "" : ", and a game ends after " + counted(reversal.stages, "stage")));
    if (reversal.first_choice_is_best) lines.emplace_back("the deck chosen first starts as the best");
    if (design.dealt == "own")
        lines.emplace_back("each person's cards are dealt anew, and the totals above are those of one deal");
}

void add_timing_line(Names& lines, const Timing& timing) {
    Names parts;
    if (timing.deadline_seconds) parts.push_back(fmt::format("a deadline of {} s", *timing.deadline_seconds));
    if (!timing.wait_seconds.empty())
        parts.push_back(span_text(timing.wait_seconds) + " s from the choice to the card");
    if (timing.trial_seconds) parts.push_back(fmt::format("trials of {} s", *timing.trial_seconds));
    if (!timing.gap_seconds.empty()) parts.push_back(span_text(timing.gap_seconds) + " s between trials");
    if (timing.break_every > 0) parts.push_back(fmt::format("a break after every {} trials", timing.break_every));
    if (!parts.empty()) lines.push_back(join(parts));
}

void add_symbol_line(Names& lines, const Design& design) {
    if (!design.show.pictures.empty()) {
        lines.push_back("the decks show pictures, dealt at random from " + some_of(design.show.pictures));
    } else if (design.show.symbols != Show().symbols) {
        lines.emplace_back("the decks show grey patterns, dealt at random");
    }
}

std::string reach_text(const Design& design, const Reach& reach) {
    const std::string best = plain(design.shown(reach.best.total, reach.best.cards));
    if (!reach.best_expected) return "no play earns more than " + best;
    const std::string by_means = plain(design.shown(*reach.best_expected, reach.best.cards), design.drifts() ? 0 : 6);
    return "the best play earns " + best +
           (by_means == best ? "" : " on the cards dealt, and " + by_means + " on their means");
}

Names description_of(const Design& design, const Reach& reach) {
    Names lines{fmt::format(
        "{}{} from {} decks, by {}; cards from {} to {}; {}{}{}",
        design.games > 1 ? counted(design.games, "game") + " of " : "",
        (design.reversal.ends_games() || !design.game_kinds.empty() ? "at most " : "") + counted(design.trials, "draw"),
        design.decks.size(), design.schedule, plain(design.shown(design.reward_min)),
        plain(design.shown(design.reward_max)),
        design.start_total == 0 ? "" : "a total that starts at " + plain(design.shown(design.start_total, 0)) + "; ",
        design.bonus == 0 ? ""
                          : "bonus at " + plain(design.shown(design.criterion, design.planned_cards())) + ", where ",
        reach_text(design, reach))};
    for (const Deck& deck : design.decks)
        lines.push_back(fmt::format("deck {}{}: {}", deck.name, deck.picture.empty() ? "" : " (" + deck.picture + ")",
                                    deck_text(design, deck)));
    add_symbol_line(lines, design);
    add_change_lines(lines, design);
    add_offer_lines(lines, design);
    add_timing_line(lines, design.timing);
    return lines;
}

double minutes_of(const Design& design, int trials) {
    constexpr double thinking_seconds = 0.9;
    constexpr double minutes_a_page = 0.15;
    constexpr double share_with_loss = 0.3;
    const Timing& timing = design.timing;
    const double card = design.reveal_seconds * (design.has_losses() ? 1 + share_with_loss : 1);
    const double seconds = timing.trial_seconds.value_or(thinking_seconds + middle_of(timing.wait_seconds, 0) + card) +
                           middle_of(timing.gap_seconds, 0);
    const int breaks = timing.break_every == 0 ? 0 : design.games * ((design.trials - 1) / timing.break_every);
    return (trials + design.practice_trials) * seconds / 60 +
           minutes_a_page * static_cast<double>(design.words.instructions.size() + 1) + 0.05 * (design.games - 1) +
           0.5 * breaks;
}

}  // namespace

Outline Design::outline(std::uint64_t seed) const {
    constexpr double slower_than_best = 1.4;  // how many more trials people take to pass the stages
    constexpr int example_deals = 12;
    const Reach reach = reach_of(*this, seed);
    const int most_trials = planned_cards() + transfer * deck_count() * (deck_count() - 1) / 2;
    const int usual_trials = !reversal.ends_games()
                                 ? most_trials
                                 : std::min(most_trials, static_cast<int>(slower_than_best * reach.fewest_trials));
    Outline outline{.trials = most_trials,
                    .minutes = minutes_of(*this, usual_trials),
                    .least_pay = money_for(*this, reach.worst, true),
                    .most_pay = money_for(*this, reach.best, true),
                    .keys = deck_keys(),
                    .description = description_of(*this, reach),
                    .any_rate = true};
    for (int deal = 1; dealt == "own" && (bonus > 0 || money_per_point > 0) && deal < example_deals; ++deal) {
        const Reach other = reach_of(*this, seed + deal);
        outline.least_pay = std::min(outline.least_pay, money_for(*this, other.worst, true));
        outline.most_pay = std::max(outline.most_pay, money_for(*this, other.best, true));
    }
    if (mouse) outline.keys.push_back(Key::click);
    for (int position = 0; position < places(); ++position) outline.keys.push_back(button_key(position));
    return outline;
}

}  // namespace stakes::bandit
