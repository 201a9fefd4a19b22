#include "experiments/bandit/deck.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/model/statistics.hpp"

namespace stakes::bandit {
namespace {

void check_lists(SettingVisitor& visitor, const Deck& deck) {
    const bool lists = !deck.cards.empty() || !deck.gains.empty();
    if (!deck.cards.empty() && !deck.gains.empty()) visitor.object("gains", "and cards are both given. Keep one.");
    if (lists && !deck.means.empty())
        visitor.object(deck.cards.empty() ? "gains" : "cards",
                       "and means are both given. Keep one, and make the other [].");
    if (!lists && deck.means.empty() && !deck.losses.empty())
        visitor.object("losses", "needs gains too. For none, write gains = [0].");
    if (!lists && deck.means.empty())
        visitor.object("means", fmt::format("is missing: deck {} needs means, cards, or gains and losses. In a "
                                            "condition or a level, too, a list of decks stands whole.",
                                            deck.name));
    if (deck.gains.size() > 1 && deck.losses.size() > 1 && deck.gains.size() != deck.losses.size())
        visitor.object("losses",
                       fmt::format("needs one loss for each of the {} gains, or one for all", deck.gains.size()));
    if (deck.means.size() > 1 ? deck.means.size() != deck.lengths.size() : !lists && deck.lengths.size() > 1)
        visitor.object("lengths", fmt::format("needs one length for each of the {} means", deck.means.size()));
    if (!std::ranges::all_of(deck.lengths, is_whole)) visitor.object("lengths", "must be whole numbers");
    if (deck.sd > 0 && deck.sd < 0.5)
        visitor.object("sd", "is too small for cards that are whole numbers. Count in smaller points, and set scale.");
}

void check_chances(SettingVisitor& visitor, const Deck& deck) {
    if (deck.chances.size() != deck.listed().size() * deck.stretches())
        return visitor.object("chances",
                              fmt::format("needs one chance for each of the {} cards{}", deck.listed().size(),
                                          deck.lengths.empty() ? ". For a set of them in each stretch, give lengths"
                                                               : ", for each of the lengths in turn"));
    for (std::size_t stretch = 0; stretch < deck.stretches(); ++stretch) {
        if (const double sum = total_of(deck.chances_in(stretch)); std::abs(sum - 1) > 1e-6)
            visitor.object("chances", fmt::format("sum to {}, and not to 1", plain(sum)));
    }
    for (const double length : deck.lengths) {
        if (deck.exact_in > 0 && !is_whole(length / deck.exact_in))
            visitor.object("lengths", "must be multiples of exact_in");
    }
    for (const double chance : deck.chances) {
        if (!is_whole(chance * deck.exact_in))
            visitor.object("exact_in", fmt::format("is {}, and a share of {} of that is no whole number of cards",
                                                   deck.exact_in, chance));
    }
}

}  // namespace

Deck::Kind Deck::kind() const {
    if (!means.empty()) return sd > 0 ? Kind::normal : Kind::segments;
    return chances.empty() ? Kind::listed : Kind::chance;
}

std::vector<Card> Deck::listed() const {
    std::vector<Card> all;
    for (const double card : cards) all.push_back({card});
    for (std::size_t at = 0; !gains.empty() && at < std::max(gains.size(), losses.size()); ++at) {
        const double loss = losses.empty() ? 0 : losses[at % losses.size()];
        all.push_back({gains[at % gains.size()] - loss, loss});
    }
    return all;
}

int Deck::size(int needed) const {
    if (kind() == Kind::listed)
        return static_cast<int>(std::max({cards.size(), gains.size(), gains.empty() ? 0 : losses.size()}));
    return lengths.empty() ? needed : static_cast<int>(total_of(lengths));
}

double Deck::steady_mean() const {
    if (!means.empty())
        return mean_sd == 0 && std::ranges::count(means, means[0]) == std::ssize(means) ? means[0] : missing;
    if (lengths.size() > (chances.empty() ? 0 : 1)) return missing;
    if (!chances.empty()) return mean_by_chance(0);
    Sample nets;
    for (const Card& card : listed()) nets.push_back(card.net);
    return mean(nets);
}

Deck Deck::with_mean(double mean) const {
    Deck moved = *this;
    if (kind() == Kind::normal) {
        moved.means = {mean};
    } else {
        const std::vector<Card> two = listed();
        const double first = (mean - two[1].net) / (two[0].net - two[1].net);
        moved.chances = {first, 1 - first};
    }
    return moved;
}

std::span<const double> Deck::chances_in(std::size_t stretch) const {
    const std::size_t count = chances.size() / stretches();
    return std::span(chances).subspan(stretch * count, count);
}

double Deck::mean_by_chance(std::size_t stretch) const {
    double sum = 0;
    for (std::size_t at = 0; const Card& card : listed()) sum += card.net * chances_in(stretch)[at++];
    return sum;
}

void Deck::describe(SettingVisitor& visitor) {
    visitor.field({"name", "Names the deck in the data. Participants see only its symbol."}, &name);
    visitor.field({"means", "The mean of each segment. Without an sd, every segment averages its mean exactly.",
                   "points", -most_points, most_points},
                  &means);
    visitor.field({"lengths",
                   "The number of cards in each segment; a single mean needs none. For listed cards: the stretches "
                   "over which their expected value holds, in turn, if not the whole list.",
                   "cards", 1, 10'000},
                  &lengths);
    visitor.field(
        {"sd", "Above 0, cards are drawn from a normal distribution about the mean, rounded, and kept in the range.",
         "points", 0, 1e6},
        &sd);
    visitor.field({"mean_sd", "Each game then moves the means by a normal draw with this SD.", "points", 0, 1e6},
                  &mean_sd);
    visitor.field({"cards", "In place of means: the cards, in order.", "points", -most_points, most_points}, &cards);
    visitor.field({"gains", "In place of those: what each card gives first. One number serves for all.", "points", 0,
                   most_points},
                  &gains);
    visitor.field({"losses", "What each then takes away.", "points", 0, most_points}, &losses);
    visitor.field({"chances",
                   "Listed cards are drawn with these probabilities, and not in order. With lengths, list a set for "
                   "each in turn.",
                   "", 0, 1},
                  &chances);
    visitor.field({"exact_in", "Each run of this many cards holds exactly those shares. 0 draws each card alone.",
                   "cards", 0, 10'000},
                  &exact_in);
    visitor.field(file_names("picture", "A PNG or JPEG file in the study's folder that stands for this deck."),
                  &picture);
    if (visitor.sound()) check_lists(visitor, *this);
    if (means.empty() && cards.empty() && gains.empty()) return;
    if (!means.empty()) visitor.idle({"cards", "gains", "chances"}, "in a deck of means");
    if (means.empty()) visitor.idle({"means", "sd"}, "on listed cards");
    if (kind() != Kind::normal) visitor.idle({"mean_sd"}, "without an sd");
    if (gains.empty()) visitor.idle({"losses"}, "without gains");
    if (!cards.empty()) visitor.idle({"gains"}, "beside cards");
    if (!gains.empty()) visitor.idle({"cards"}, "beside gains");
    if (kind() != Kind::chance) visitor.idle({"exact_in"}, "without chances");
    if (kind() == Kind::chance && visitor.sound()) check_chances(visitor, *this);
}

}  // namespace stakes::bandit
