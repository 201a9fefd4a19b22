#include <algorithm>
#include <numeric>

#include "experiments/bandit/importing/rivals.hpp"
#include "experiments/bandit/importing/steps.hpp"

namespace stakes::bandit {
namespace {

constexpr std::string_view words_for_decks =
    "left right image img picture pic stim stimulus stimuli symbol shape fractal option card cue chosen choice picked "
    "selected deck arm";
constexpr std::string_view words_for_sides =
    "left right side swap swapped flip flipped position pos location layout order corr ans";

// As when the choice is a key while the decks change sides: as it is read now, it makes next to no sense.
bool replaces_choice(const Rivals& rivals, const Support& other) {
    return other.total() > 3 * std::max(0.0, rivals.present.total()) + rivals.least_lead() &&
           rivals.lead_of(other) > 0 && other.rewards > rivals.present.rewards + clear_loss;
}

struct Positions {
    Names keys;
    Support support{-infinity};

    Flag flag() const { return {positions_flag, {join(keys, ",")}}; }
};

// Tries each way of matching the keys to the places, and keeps the usual one unless another is clearly better.
Positions best_positions(const Rivals& rivals, const Clues& places) {
    const std::map<int, std::string>& texts = rivals.evidence->choice.texts;
    Names keys;
    for (const auto& [label, text] : texts) keys.push_back(text);
    keys = from_left_to_right(keys);
    std::map<int, int> rank;
    for (const auto& [label, text] : texts) rank[label] = index_of(keys, text);
    std::vector<int> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    Positions best;
    do {
        const Support support = rivals.support_if([&](Draw& draw, std::size_t at) {
            draw.chosen = places[order[rank[draw.chosen]]]->labels[at];
            draw.offered.clear();
            for (const Clue* place : places) draw.offered.push_back(place->labels[at]);
        });
        if (support.choices <= best.support.choices + 3) continue;
        best = {keys, support};
        for (std::size_t key = 0; key < keys.size(); ++key) best.keys[order[key]] = keys[key];
    } while (std::ranges::next_permutation(order).found);
    return best;
}

void try_columns_of_places(Rivals& rivals, const Clues& set) {
    const auto could_be_deck = [](const Clue* clue) { return clue->is_unused && !clue->has_word(words_for_cards); };
    if (set.size() != rivals.evidence->choice.texts.size() || !std::ranges::all_of(set, could_be_deck)) return;
    const Positions best = best_positions(rivals, set);
    const double lead = rivals.lead_of(best.support);
    const bool named = set[0]->has_word(words_for_decks) && set[0]->change_rate > 0.2;
    if (!(named && rivals.is_no_worse(best.support)) && lead < rivals.least_lead() &&
        !replaces_choice(rivals, best.support))
        return;
    rivals.add(lead,
               fmt::format("{} seems to be a key or a side, while the decks in {} change places",
                           rivals.evidence->choice.name(), names_text(set, " and ")),
               {{fmt::format("If {} took the deck in {}", best.keys[0], set[0]->name()),
                 {column_flag("options", names_text(set, ",")), best.flag()}}},
               set);
}

// A choice of 1 may be the first option and not the deck called 1, and --positions may be the wrong way round.
void try_options_in_use(Rivals& rivals) {
    const std::vector<Clue>& options = rivals.evidence->options;
    const Names given = rivals.import->reading().words(positions_flag);
    if (options.size() != 2 || options[1].column == nullptr ||
        (given.empty() && rivals.evidence->choice.texts.size() != 2))
        return;
    Positions other;
    if (given.empty()) {
        other = best_positions(rivals, {options.data(), &options[1]});
    } else {
        other = {split(given.back(), ','), rivals.support_if([](Draw& draw, std::size_t) {
                     draw.chosen = draw.offered.front() + draw.offered.back() - draw.chosen;
                 })};
        std::ranges::reverse(other.keys);
    }
    if (!replaces_choice(rivals, other.support)) return;
    rivals.add(rivals.lead_of(other.support),
               fmt::format("{} makes far more sense if {} stands for the option in {}", rivals.evidence->choice.name(),
                           other.keys[0], options[0].name()),
               {{"If it does", {other.flag()}}}, {});
}

// One column may say where all the decks are.
void try_column_of_layouts(Rivals& rivals, const Clue& clue) {
    const Evidence& evidence = *rivals.evidence;
    Names texts;
    for (const auto& [label, text] : clue.texts) texts.push_back(text);
    const std::vector<Names> layouts = layouts_named(texts, evidence.choice.texts.size());
    if (layouts.empty() || !clue.is_shuffled() || is_among(bare(clue.name()), words_for_accuracy)) return;
    std::map<std::string, int> decks;
    std::vector<Clue> places(layouts[0].size());
    Clues set;
    for (Clue& place : places) {
        std::map<int, int> deck_of{{-1, -1}};
        for (std::size_t at = 0; const auto& [label, text] : clue.texts)
            deck_of[label] = decks.emplace(layouts[at++][set.size()], decks.size()).first->second;
        for (const int label : clue.labels) place.labels.push_back(deck_of[label]);
        set.push_back(&place);
    }
    if (decks.size() == layouts.size() * places.size())
        return;  // no deck changes places, so these are contexts at most
    Positions best = best_positions(rivals, set);
    const double lead = rivals.lead_of(best.support);
    const bool named = clue.has_word(words_for_sides);
    if (!(named && lead > clear_lead / 2) && !replaces_choice(rivals, best.support)) return;
    if (clue.has_word("right r") && layouts.size() == 2) std::ranges::reverse(best.keys);
    rivals.add(lead + (named ? rivals.least_lead() : 0),
               fmt::format("{} seems to be a key or a side, while column {} says where the decks are",
                           evidence.choice.name(), clue.name()),
               {{"If the decks change places with it", {column_flag("options", clue.name()), best.flag()}}}, {&clue});
}

void try_as_choice(Rivals& rivals, const Clue& clue) {
    if (clue.change_rate < (clue.has_word(words_for_decks) ? 0.03 : 0.12) ||
        (clue.texts.size() > 12 && !clue.has_word(words_for_decks)))
        return;
    if (rivals.evidence->follows_choice(clue) || rivals.evidence->tells_switch(clue) ||
        (clue.has_word(words_for_cards) && !clue.has_word(words_for_accuracy)))
        return;
    const Support support = rivals.support_if([&](Draw& draw, std::size_t at) { draw.chosen = clue.labels[at]; });
    const bool named = clue.has_word("chosen choice picked selected") &&
                       !clue.has_word("last prev previous next lag") && rivals.lead_of(support) > rivals.least_lead();
    if (!(named || replaces_choice(rivals, support)) || support.rewards <= rivals.present.rewards) return;
    rivals.add(rivals.lead_of(support) + 2 * rivals.least_lead(),
               fmt::format("column {} goes with the rewards far better than {} does", clue.name(),
                           rivals.evidence->choice.name()),
               {{"If it is the deck that was chosen", {column_flag("choice", clue.name())}}}, {&clue});
}

Support support_with(const Rivals& rivals, const Sample& rewards) {
    std::vector<Draw> draws = rivals.evidence->draws;
    give_rewards(draws, rewards);
    return support_for(draws);
}

}  // namespace

void try_positions(Rivals& rivals) {
    if (!rivals.evidence->options.empty()) return try_options_in_use(rivals);
    if (rivals.evidence->choice.texts.size() > 4) return;
    for (const Clues& set : rivals.evidence->option_sets()) try_columns_of_places(rivals, set);
}

void try_other_choices(Rivals& rivals) {
    for (const Clue* clue : rivals.evidence->options.empty() ? rivals.labels() : Clues()) {
        if (rivals.evidence->tells_reward(*clue)) continue;
        try_as_choice(rivals, *clue);
        if (rivals.evidence->choice.texts.size() <= 4) try_column_of_layouts(rivals, *clue);
    }
}

void try_other_rewards(Rivals& rivals) {
    const Evidence& evidence = *rivals.evidence;
    const std::string reward = rivals.import->source->header_of("reward");
    if (reward.empty()) return;
    Clue rewards;
    for (const double each : evidence.rewards) rewards.labels.push_back(each > 0 ? 1 : 0);
    const bool is_accuracy = evidence.follows_choice(rewards);
    for (const Clue& clue : evidence.clues) {
        Sample amounts = clue.amounts;
        if (amounts.empty() || evidence.follows_choice(clue) || evidence.tells_reward(clue) ||
            evidence.tells_switch(clue))
            continue;
        if (const double lead = is_accuracy ? rivals.lead_of(support_with(rivals, amounts)) : 0;
            lead > rivals.least_lead())
            rivals.add(2 * lead,
                       fmt::format(
                           "{} only repeats the choice, as accuracy would, and the choices follow column {} far better",
                           reward, clue.name()),
                       {{"If that is the reward", {column_flag("reward", clue.name())}}}, {&clue});
        const bool now_and_then = 5 * std::ranges::count(amounts, 0) > std::ssize(amounts) && clue.texts.size() > 2 &&
                                  clue.change_rate > 0.15;
        if (!now_and_then || quantile(evidence.rewards, 0) < 0 || clue.has_word(words_for_cards) ||
            rivals.import->reading().names("loss"))
            continue;
        for (std::size_t at = 0; at < amounts.size(); ++at) amounts[at] = evidence.rewards[at] - std::abs(amounts[at]);
        if (const double lead = rivals.lead_of(support_with(rivals, amounts)); lead > rivals.least_lead())
            rivals.add(
                lead, fmt::format("the choices make far more sense if column {} is taken off the rewards", clue.name()),
                {{"If it holds losses", {column_flag("gain", reward), column_flag("loss", clue.name())}}}, {&clue});
    }
}

}  // namespace stakes::bandit
