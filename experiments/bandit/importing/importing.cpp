#include "experiments/bandit/importing/importing.hpp"

#include "engine/importing/assigning.hpp"
#include "experiments/bandit/importing/rivals.hpp"
#include "experiments/bandit/importing/steps.hpp"

namespace stakes::bandit {
namespace {

void check_optimal(const Import& import) {
    const Column* optimal = import.data.trials.find("optimal");
    for (std::size_t row = 0; optimal != nullptr && row < optimal->size(); ++row) {
        if (optimal->empty(row) || optimal->number(row) == 0 || optimal->number(row) == 1) continue;
        doubt({{"If the column means something else", {column_flag("optimal", "")}}},
              "{}: optimal is {}, but must be 1 if the choice was optimal and 0 if not.", import.place(row),
              optimal->text(row));
    }
}

// In an order by which each doubt can be judged once those before it are settled.
void weigh_evidence(const Import& import, const Games& games) {
    const Evidence evidence(import);
    if (evidence.draws.empty()) return refuse_too_many_decks(import, games.most_decks());
    doubt_repeated_trials(import, evidence);
    doubt_rewards(import, evidence);
    doubt_forced_trials(import, evidence);
    doubt_decks_on_offer(import, evidence);
    refuse_too_many_decks(import, games.most_decks());
    Rivals rivals(import, evidence);
    try_sets(rivals);
    rivals.doubt_if_any();
    doubt_stray_choices(import, games);
    doubt_stray_rewards(import);
    try_positions(rivals);
    rivals.doubt_if_any();
    try_other_choices(rivals);
    try_other_rewards(rivals);
    try_other_games(rivals);
    rivals.doubt_if_any();
}

}  // namespace

std::vector<Role> file_roles() {
    return {{"choice",
             {"deck", "chosen", "chosen_deck", "deck_choice", "action", "arm", "response", "resp", "key_resp.keys",
              "resp.keys", "key_press"},
             Role::Holds::labels,
             true,
             true},
            {.name = "reward",
             .usual_names = {"outcome", "points", "payoff", "feedback", "rewards", "rew"},
             .decisive = true,
             .usual_words = {{"win won wins reward rewarded correct right yes hit gain success good positive pos", 1},
                             {"none nothing neutral no miss noreward unrewarded nowin omission blank empty", 0},
                             {"lose loss lost punishment incorrect wrong error fail failure bad negative neg", -1}}},
            {"gain", {"gains", "win", "wins"}},
            {"loss", {"losses"}},
            {.name = "option", .holds = Role::Holds::labels, .numbered = true},
            {.name = "outcome", .numbered = true},
            {.name = "context", .holds = Role::Holds::labels, .interleaves = true},
            {"forced", {}, Role::Holds::labels},
            {"reward_min"},
            {"reward_max"},
            {"decks"},
            {"adjusted_reward"},
            {"optimal"}};
}

Options file_flags() {
    return {{.name = range_flag, .help = "MIN MAX: the lowest and highest possible reward", .count = 2},
            {.name = rare_flag, .help = "A reward that is real, though it is rare and far from the rest"},
            {.name = positions_flag,
             .help = "A,B: the choice is a key or a side, and A took the first option, B the second"},
            {.name = opening_flag,
             .help = "How many draws were forced at the start of each game, if no column marks them",
             .min = 0,
             .max = 1e6,
             .count = 1,
             .whole = true},
            {.name = decks_flag,
             .help = "How many decks there were, if some are rare or never chosen",
             .min = 1,
             .max = most_decks,
             .count = 1,
             .whole = true}};
}

void adopt_trials(Import& import) {
    const std::size_t labels = import.data.trials["choice"].levels().size();
    if (labels == 0) refuse("{}: no row has a choice", import.first_file());
    if (2 * labels > import.rows.size())
        refuse_too_many_decks(import, labels);  // they hardly recur, so no games will explain them
    settle_gains(import);
    if (import.data.trials.find("reward") == nullptr) require_role(*import.source, "reward");
    join_feedback_rows(import);
    doubt_other_records(import);
    settle_forced(import);
    doubt_coded_misses(import);
    settle_options(import);
    const Games games = settle_decks(import);

    // An export holds what Stakes recorded, and its other columns are known.
    import.from_stakes() ? refuse_too_many_decks(import, games.most_decks()) : weigh_evidence(import, games);
    check_optimal(import);
    describe_decks(import, games);
    settle_contexts(import, games);
    settle_ranges(import);
}

}  // namespace stakes::bandit
