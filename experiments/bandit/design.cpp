#include "experiments/bandit/design.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "experiments/bandit/schedule.hpp"

namespace stakes::bandit {
namespace {

constexpr double most_points = 1e9;
constexpr int most_trials_by_draw = 500;  // with listed cards, planning takes more than linear time

bool is_whole(double number) { return std::abs(number - std::round(number)) < 1e-7; }

}  // namespace

int Deck::size() const {
    return static_cast<int>(cards.empty() ? std::accumulate(lengths.begin(), lengths.end(), 0.0)
                                          : static_cast<double>(cards.size()));
}

void Deck::describe(SettingVisitor& visitor) {
    visitor.field({"name", "Names the deck in the data. Participants see only a colour and a symbol."}, &name);
    visitor.field({"means", "The mean of each segment. Every segment averages its mean exactly.", "points",
                   -most_points, most_points},
                  &means);
    visitor.field({"lengths", "The number of cards in each segment.", "cards", 1, 10'000}, &lengths);
    visitor.field({"cards", "In place of segments: every card, in order.", "points", -most_points, most_points},
                  &cards);
}

void FitSettings::describe(SettingVisitor& visitor) {
    visitor.field(one_of("start", "Every deck's value before its first card.", {"midpoint", "first-card", "value"}),
                  &start);
    visitor.field({"start_value", "That value, if start is \"value\". It is not scaled or shifted.", "points",
                   -most_points, most_points},
                  &start_value);
    visitor.field({"alpha_min", "The least learning rate.", "", 0, 1}, &alpha_min);
    visitor.field({"alpha_max", "The greatest learning rate.", "", 0, 1}, &alpha_max);
    visitor.field(
        {"gamma_min", "The least gamma, times the reward range (for matching, times ln(max / min)).", "", 0, 1000},
        &gamma_min);
    visitor.field({"gamma_max", "The greatest gamma, on the same scale.", "", 0.01, 1000}, &gamma_max);
    visitor.field({"beta_max", "The greatest beta, as a share of alpha / (decks - 1).", "", 0, 1}, &beta_max);
    if (alpha_min > alpha_max) visitor.object("alpha_min", "is above alpha_max");
    if (gamma_min > gamma_max) visitor.object("gamma_min", "is above gamma_max");
    if (start_value != 0 && start != "value") visitor.object("start_value", "has no effect unless start = \"value\"");
}

void Words::describe(SettingVisitor& visitor) {
    const Names facts{"trials", "decks", "min", "max", "keys", "criterion", "bonus", "total"};
    visitor.field(pages("instructions", "Pages before the task.", facts), &instructions);
    visitor.field(
        wording("point_pay",
                "Added to the last of them, if points pay. {money} is what 100 more points, as shown, add.", {"money"}),
        &point_pay);
    visitor.field(wording("before_practice", "The page before the practice.", facts), &before_practice);
    visitor.field(wording("before_main", "The page after it.", facts), &before_main);
    visitor.field(wording("prompt", "Above the decks."), &prompt);
    visitor.field(wording("progress", "Below them.", {"trial", "trials"}), &progress);
    visitor.field(wording("practice", "The same, in the practice.", {"trial", "trials"}), &practice);
    visitor.field(wording("key_separator", "Between the keys in a list of them."), &key_separator);
    visitor.field(wording("bonus", "Above the bonus sign."), &bonus);
    visitor.field(wording("yes", "On the sign."), &yes);
    visitor.field(wording("no", "On the sign."), &no);
    visitor.field(wording("won", "On the closing screen, with the bonus.", facts), &won);
    visitor.field(wording("missed", "On the closing screen, without it.", facts), &missed);
    visitor.field(wording("earned", "Added to either, if points pay.", {"money"}), &earned);
}

void Design::describe(SettingVisitor& visitor) {
    visitor.field({"trials", "How many cards a participant draws.", "", 1, 10'000}, &trials);
    visitor.field(
        one_of("schedule", "Whether a deck's cards follow the trial, or the draws from that deck.", {"trial", "draw"}),
        &schedule);
    visitor.field({"reward_min", "The lowest card. All points in this task are as before scale and shift.", "points",
                   -most_points, most_points},
                  &reward_min);
    visitor.field({"reward_max", "The highest card.", "points", -most_points, most_points}, &reward_max);
    visitor.field({"spread", "Cards lie this far either side of their segment's mean, or as far as the range allows.",
                   "points", 0, 1e6},
                  &spread);
    visitor.field({"scale", "Every card, and the criterion, is multiplied by this.", "", 0.001, 1e6}, &scale);
    visitor.field({"shift", "Then this is added to every card, and the criterion moves with it.", "points", -1e6, 1e6},
                  &shift);
    visitor.field({"criterion", "The total that wins the bonus.", "points", -most_points, most_points}, &criterion);
    visitor.field({"bonus", "What reaching the criterion pays.", "money", 0, 1e6}, &bonus);
    visitor.field({"money_per_point", "What each point pays besides.", "money", 0, 1e6}, &money_per_point);
    visitor.field({"practice_trials", "Draws from unrelated decks before the game.", "", 0, 1000}, &practice_trials);
    visitor.field(
        one_of("keys", "A key for each deck, from the left. Empty gives F and J for two decks, and 1 to 8 for more.",
               bindable_key_names()),
        &keys);
    visitor.field({"mouse", "Whether a click on a deck draws from it too."}, &mouse);
    visitor.field({"reveal_seconds", "How long a card stays face up.", "seconds", 0.2, 10}, &reveal_seconds);
    if (reward_min >= reward_max) visitor.object("reward_min", "must be below reward_max");
    if (by_draw() && trials > most_trials_by_draw)
        visitor.object("trials", fmt::format("can be at most {} in a schedule by draw", most_trials_by_draw));
    visitor.items(
        {"deck", "A deck. Its side is counterbalanced.", "", 2, most_played_decks}, decks.size(),
        [&](std::size_t count) { decks.assign(count, {}); },
        [&](SettingVisitor& inner, std::size_t index) {
            if (decks[index].name.empty()) decks[index].name = static_cast<char>('A' + index);
            decks[index].describe(inner);
            if (inner.sound()) check_deck(inner, index);
        });
    if (!keys.empty() && keys.size() != decks.size())
        visitor.object("keys", fmt::format("needs one key for each of the {} decks", decks.size()));
    for (const std::string& key : keys) {
        if (std::ranges::count(keys, key) > 1) visitor.object("keys", fmt::format("has {} twice", key));
    }
    visitor.part({"fit", "How the learning models are fitted."}, fit);
    visitor.part(aside({"words", "What participants read. A page's first line is its title."}), words);
}

void Design::check_deck(SettingVisitor& visitor, std::size_t index) const {
    const Deck& deck = decks[index];
    if (!is_plain_name(deck.name)) visitor.object("name", "must be 1 to 40 letters, digits, - or _");
    for (std::size_t other = 0; other < index; ++other) {
        if (fold(decks[other].name) == fold(deck.name))
            visitor.object("name", fmt::format("{} is taken. Choose another.", deck.name));
    }
    const bool listed = !deck.cards.empty();
    if (listed && !deck.means.empty())
        visitor.object("cards", "and means are both given. Keep one, and make the other [].");
    if (deck.means.size() != deck.lengths.size())
        return visitor.object("lengths", fmt::format("needs one length for each of the {} means", deck.means.size()));
    if (deck.size() < trials || deck.size() > 100'000) {
        visitor.object(listed ? "cards" : "lengths",
                       fmt::format("gives deck {} {} cards, but {}", deck.name, deck.size(),
                                   deck.size() < trials ? fmt::format("it needs {}, one for each trial", trials)
                                                        : "the limit is 100,000"));
    }
    const double least = listed ? reward_min : std::ceil(reward_min);
    const double most = listed ? reward_max : std::floor(reward_max);
    for (const double points : listed ? deck.cards : deck.means) {
        if (points >= least && points <= most) continue;
        visitor.object(listed ? "cards" : "means",
                       fmt::format("has {}, outside the range {} to {}. Change it, or reward_min and reward_max.",
                                   points, least, most));
    }
    for (std::size_t at = 0; at < deck.means.size(); ++at) {
        if (!is_whole(deck.lengths[at])) visitor.object("lengths", "must be whole numbers");
        if (is_whole(deck.means[at] * deck.lengths[at])) continue;
        visitor.object("means",
                       fmt::format("has {}, which {} whole cards cannot average. Make mean × length a whole number.",
                                   deck.means[at], deck.lengths[at]));
    }
}

// Rounded, so that 3 × 0.1 is 0.3 on the screen and in the data.
double Design::shown(double adjusted, int cards) const {
    return std::round((adjusted * scale + shift * cards) * 1e6) / 1e6;
}

double Design::money(double adjusted_total, bool finished) const {
    return adjusted_total * money_per_point +
           (finished && shown(adjusted_total, trials) >= shown(criterion, trials) ? bonus : 0);
}

std::vector<Key> Design::deck_keys() const {
    Names names = keys;
    if (names.empty() && decks.size() == 2) names = {"F", "J"};
    while (names.size() < decks.size()) names.push_back(std::to_string(names.size() + 1));
    std::vector<Key> found;
    std::ranges::transform(names, std::back_inserter(found), key_named);
    return found;
}

Outline Design::outline(std::uint64_t seed) const {
    const Schedule cards(*this, seed);
    const double best = cards.best_total();
    const std::string by_means = plain(shown(cards.best_expected_total(), trials));
    constexpr double thinking_seconds = 0.9;
    constexpr double minutes_a_page = 0.15;
    Outline outline{.trials = trials,
                    .minutes = (trials + practice_trials) * (thinking_seconds + reveal_seconds) / 60 +
                               minutes_a_page * static_cast<double>(words.instructions.size() + 1),
                    .least_pay = money(cards.worst_total(), true),
                    .most_pay = money(best, true),
                    .keys = deck_keys()};
    if (mouse) outline.keys.push_back(Key::click);
    for (int position = 0; position < deck_count(); ++position) outline.keys.push_back(button_key(position));
    outline.description.push_back(
        fmt::format("{} from {} decks, by {}; cards from {} to {}; bonus at {}, where the best play earns {}",
                    counted(trials, "draw"), decks.size(), schedule, plain(shown(reward_min)), plain(shown(reward_max)),
                    plain(shown(criterion, trials)), plain(shown(best, trials))));
    if (by_means != plain(shown(best, trials)))
        outline.description[0] += fmt::format(" on the cards dealt, and {} on their means", by_means);
    for (const Deck& deck : decks) {
        Names segments;
        for (std::size_t at = 0; at < deck.means.size(); ++at)
            segments.push_back(fmt::format("{} ({})", plain(shown(deck.means[at])), deck.lengths[at]));
        outline.description.push_back(fmt::format(
            "deck {}: {}", deck.name,
            deck.cards.empty() ? "means (length) " + join(segments) : counted(deck.cards.size(), "listed card")));
    }
    return outline;
}

}  // namespace stakes::bandit
