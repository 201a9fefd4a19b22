#include "experiments/bandit/record.hpp"

#include <algorithm>

namespace stakes::bandit {
namespace {

constexpr std::array<std::string_view, most_played_decks> option_columns{
    "option_1", "option_2", "option_3", "option_4", "option_5", "option_6", "option_7", "option_8"};
constexpr std::array<std::string_view, most_played_decks> outcome_columns{
    "outcome_1", "outcome_2", "outcome_3", "outcome_4", "outcome_5", "outcome_6", "outcome_7", "outcome_8"};

constexpr std::array<std::string_view, most_played_decks> expected_columns{
    "expected_1", "expected_2", "expected_3", "expected_4", "expected_5", "expected_6", "expected_7", "expected_8"};

}  // namespace

void Record::describe(RecordVisitor& visitor) {
    visitor.column(monitored({"choice", "The deck drawn from; empty if the trial was missed", "", Use::choice}),
                   choice);
    visitor.column({"side", "Where that deck lay: left, middle or right", "", Use::archive}, side);
    visitor.column({"position", "Its place on the screen, in reading order from 1", "", Use::archive}, position);
    visitor.column({"reward", "The card, as shown; empty if it was withheld", "points"}, reward);
    visitor.column(
        {"adjusted_reward", "The card, without the condition's scale and shift, also if it was withheld", "points"},
        adjusted_reward);
    visitor.column({"total", "The running total after this card, as shown", "points", Use::archive}, total);
    visitor.column(monitored({"optimal", "1 if no other deck was a better choice; empty if there was no free choice"}),
                   optimal);
    visitor.column(
        monitored({"rt_ms", "From the decks' first frame on the screen to the press", "ms", Use::response_ms}), rt_ms);
    visitor.column({"decks", "The number of decks in the game"}, decks);
    visitor.column({"reward_min", "The lowest card of the condition's range", "points"}, reward_min);
    visitor.column({"reward_max", "The highest card of the condition's range", "points"}, reward_max);
    visitor.column({"onset_ns", "When the decks' first frame appeared, on the steady clock", "ns", Use::onset_ns},
                   onset_ns);
    visitor.column({"press_ns", "When the key went down, on the steady clock", "ns", Use::archive}, press_ns);
    ending.describe(visitor);
    visitor.rest(particulars);
}

void Particulars::describe(RecordVisitor& visitor) {
    visitor.column({"game", "From 1. Learning starts again in each"}, game);
    visitor.column({"game_trial", "Counts the trials of that game from 1, and then those of the transfer phase"},
                   game_trial);
    visitor.column({"game_kind", "The name of its kind of game"}, game_kind);
    visitor.column({"stage", "From 1 in each game, and one more after each reversal"}, stage);
    visitor.column({"transfer", "1 in the transfer phase"}, transfer);
    visitor.column({"offer", "Names the decks on offer"}, offer);
    visitor.column({"forced", "1 if only one deck could be taken"}, forced);
    visitor.column({"missed", "1 if no choice came before the deadline"}, missed);
    visitor.column({"gain", "What the card gave first, as shown", "points"}, gain);
    visitor.column({"loss", "What it then took away; the reward is the gain less this", "points"}, loss);
    visitor.column({"symbol", "The pattern or picture on the deck drawn from", "", Use::archive}, symbol);
    for (std::size_t at = 0; at < options.size(); ++at)
        visitor.column({option_columns.at(at), "The deck at this place on the screen"}, options.at(at));
    for (std::size_t at = 0; at < outcomes.size(); ++at)
        visitor.column({outcome_columns.at(at), "The card at this place, if it was shown", "points"}, outcomes.at(at));
    for (std::size_t at = 0; at < expected.size(); ++at)
        visitor.column({expected_columns.at(at),
                        "The expected value of this deck of the design's list, which participants are not told",
                        "points", Use::archive},
                       expected.at(at));
}

void Ending::describe(RecordVisitor& visitor) {
    visitor.column(
        late({"feedback_ns", "When the card's face, or the cross of a miss, first appeared", "ns", Use::archive}),
        feedback_ns);
    visitor.column(late({"loss_ns", "When its loss appeared", "ns", Use::archive}), loss_ns);
    visitor.column(
        late({"dropped_frames", "Refreshes lost, and frames never shown, except while a choice had no deadline", "",
              Use::lost_frames}),
        dropped_frames);
}

Uses::Uses(const Design& design)
    : games(design.games > 1 || design.transfer > 0),
      kinds(!design.game_kinds.empty()),
      expected(kinds || design.has(Deck::Kind::normal) || design.drifts() || design.reversal.moves_cards() ||
               std::ranges::any_of(design.decks, &Deck::has_changing_chances)),
      stages(design.reversal.happens()),
      transfer(design.transfer > 0),
      offers(design.on_offer > 0 || !design.offers.empty() || transfer),
      forced(design.has_forced_draws()),
      misses(design.timing.deadline_seconds.has_value()),
      losses(design.has_losses()),
      symbols(design.show.deals_symbols() || !design.decks[0].picture.empty()),
      options(offers || design.sides == "shuffled" || design.has_feedback(Feedback::complete)),
      outcomes(design.has_feedback(Feedback::complete)) {}

bool Design::fills(std::string_view column) const {
    const Uses uses(*this);
    for (int place = 0; place < most_played_decks; ++place) {
        if (column == option_columns.at(place)) return uses.options && place < places();
        if (column == outcome_columns.at(place)) return uses.outcomes && place < places();
        if (column == expected_columns.at(place)) return uses.expected && place < deck_count();
    }
    const std::map<std::string_view, bool> occasional{
        {"game", uses.games},        {"game_trial", uses.games}, {"game_kind", uses.kinds}, {"stage", uses.stages},
        {"transfer", uses.transfer}, {"offer", uses.offers},     {"forced", uses.forced},   {"missed", uses.misses},
        {"gain", uses.losses},       {"loss", uses.losses},      {"loss_ns", uses.losses},  {"symbol", uses.symbols}};
    return !occasional.contains(column) || occasional.at(column);
}

}  // namespace stakes::bandit
