#pragma once

#include "experiments/bandit/importing/evidence.hpp"
#include "experiments/bandit/importing/games.hpp"

// The steps by which imported trials become a study's. Those that doubt throw Doubt, and change nothing.

namespace stakes::bandit {

constexpr int most_decks = 256;  // in one game
constexpr const char* range_flag = "--reward-range";
constexpr const char* rare_flag = "--rare-reward";
constexpr const char* positions_flag = "--positions";
constexpr const char* opening_flag = "--forced-draws";
constexpr const char* decks_flag = "--decks";

// rewards.cpp
// Makes the reward from a gain and a loss if there is none. Afterwards `gain` is filled only where the reward is that
// gain less a loss.
void settle_gains(Import& import);
// Where no row has both, each choice takes the reward of the row after it.
void join_feedback_rows(Import& import);

// reward_signs.cpp: a running total, or gains without their losses.
void doubt_rewards(const Import& import, const Evidence& evidence);

// reward_range.cpp
void doubt_stray_rewards(const Import& import);
void settle_ranges(Import& import);

// choices.cpp: responses that are no free choice of a deck.
void doubt_other_records(const Import& import);

void doubt_repeated_trials(const Import& import, const Evidence& evidence);
void doubt_coded_misses(const Import& import);
void doubt_stray_choices(const Import& import, const Games& games);

// forced.cpp
// Afterwards `forced` holds 0 and 1, and those trials have no response time.
void settle_forced(Import& import);
// The reading in which those labels mark forced trials.
Fix forced_fix(const Clue& clue, const std::set<int>& forced);
void doubt_forced_trials(const Import& import, const Evidence& evidence);

// offers.cpp
// Afterwards the choice is one of its trial's options, if columns name those, and is spelt as they are.
void settle_options(Import& import);
// From left to right, as far as the names of keys and sides tell.
Names from_left_to_right(Names positions);
// The decks in each of that many places, for texts such as AB or fox-owl. Two texts that do not split stand for the
// first place's deck. Empty if they are neither.
std::vector<Names> layouts_named(const Names& texts, std::size_t places);
// Afterwards each context's decks are options of their own.
void settle_contexts(Import& import, const Games& games);

// decks.cpp
bool decks_are_stated(const Import& import);
// Fills `decks` with each game's number of them.
Games settle_decks(Import& import);
void refuse_too_many_decks(const Import& import, std::size_t decks);
void describe_decks(Import& import, const Games& games);

// offer_signs.cpp: fewer decks on offer than were ever chosen.
void doubt_decks_on_offer(const Import& import, const Evidence& evidence);

}  // namespace stakes::bandit
