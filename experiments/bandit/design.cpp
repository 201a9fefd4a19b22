#include "experiments/bandit/design.hpp"

#include <algorithm>
#include <numeric>

namespace stakes::bandit {
namespace {

// Every set of `size` decks.
void add_subsets(std::vector<Offering>& all, const std::vector<Deck>& decks, int size, const Offering& like) {
    std::vector<bool> taken(decks.size());
    std::fill_n(taken.begin(), size, true);
    do {
        Offering& offering = all.emplace_back(like);
        for (int deck = 0; deck < std::ssize(decks); ++deck) {
            if (!taken[deck]) continue;
            offering.name += (offering.decks.empty() ? "" : "-") + decks[deck].name;
            offering.decks.push_back(deck);
        }
    } while (std::prev_permutation(taken.begin(), taken.end()));
}

}  // namespace

bool Design::has(Deck::Kind kind) const { return std::ranges::find(decks, kind, &Deck::kind) != decks.end(); }

bool Design::has_losses() const {
    return std::ranges::any_of(decks, [](const Deck& deck) { return !deck.gains.empty(); });
}

bool Design::drifts() const { return drift.sd > 0 && std::ranges::any_of(decks, &Deck::can_drift); }

bool Design::has_feedback(Feedback kind) const {
    if (offers.empty()) return feedback == name_of(kind);
    return std::ranges::any_of(offers, [&](const Offer& offer) {
        return (offer.feedback.empty() ? feedback : offer.feedback) == name_of(kind);
    });
}

bool Design::has_forced_draws() const {
    const auto forces = [](const auto& part) { return !part.forced.empty(); };
    return std::ranges::any_of(offers, forces) || std::ranges::any_of(game_kinds, forces);
}

bool Design::offers_subsets() const {
    return on_offer > 0 ||
           std::ranges::any_of(offers, [&](const Offer& offer) { return offer.decks.size() < decks.size(); });
}

int Design::places() const {
    int most = on_offer;
    for (const Offer& offer : offers) most = std::max(most, static_cast<int>(offer.decks.size()));
    return most == 0 ? deck_count() : most;
}

int Design::planned_cards() const {
    int round = 0;
    for (const GameKind& kind : game_kinds) round += static_cast<int>(kind.trials.value_or(trials));
    return game_kinds.empty() ? games * trials : games / static_cast<int>(game_kinds.size()) * round;
}

std::vector<Offering> Design::offerings() const {
    const Feedback usual = named<Feedback>(feedback).value_or(Feedback::chosen);
    std::vector<Offering> all;
    for (const Offer& offer : offers) {
        Offering& own = all.emplace_back(Offering{
            offer.name, {}, offer.times, named<Feedback>(offer.feedback).value_or(usual), deck_named(offer.forced)});
        for (const std::string& name : offer.decks) own.decks.push_back(deck_named(name));
    }
    if (offers.empty()) add_subsets(all, decks, places(), {.feedback = usual});
    if (transfer > 0) add_subsets(all, decks, 2, {.feedback = Feedback::none, .transfer = true});
    return all;
}

// Rounded, so that 3 × 0.1 is 0.3 on the screen and in the data.
double Design::shown(double adjusted, int cards) const {
    return std::round((adjusted * scale + shift * cards) * 1e6) / 1e6;
}

std::vector<Key> Design::deck_keys() const {
    Names names = keys;
    if (names.empty() && places() == 2) names = {"F", "J"};
    while (std::ssize(names) < places()) names.push_back(std::to_string(names.size() + 1));
    std::vector<Key> found;
    std::ranges::transform(names, std::back_inserter(found), key_named);
    return found;
}

}  // namespace stakes::bandit
