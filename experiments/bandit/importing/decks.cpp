#include "experiments/bandit/fitting/decks.hpp"

#include <algorithm>

#include "engine/importing/summary.hpp"
#include "experiments/bandit/importing/steps.hpp"

namespace stakes::bandit {
namespace {

// Without columns of options, the outcomes are the decks' in their order, which must then be known.
void check_outcomes_have_decks(const Import& import, const Games& games, int outcomes) {
    const Names named = decks_in_order(import.data.trials["choice"].levels(), outcomes);
    const auto lacks_one = [&](const Game& game) { return std::ssize(game.chosen) < outcomes; };
    if (std::ssize(named) == outcomes ||
        (std::ssize(named) > outcomes && !(games.differ && std::ranges::any_of(games.all, lacks_one))))
        return;
    doubt(
        {{"To ignore the outcomes", {column_flag("outcomes", "")}}},
        "{}: there are {} columns of outcomes, but not as many decks were chosen, so it is unclear whose each is. Add "
        "columns option_1, option_2, ... that name the decks.",
        import.first_file(), outcomes);
}

}  // namespace

bool decks_are_stated(const Import& import) {
    return !import.reading().numbers(decks_flag).empty() || import.source->of("decks") != nullptr ||
           names_options(places_in(import.data.trials));
}

Games settle_decks(Import& import) {
    Table& trials = import.data.trials;
    Games games = games_in(import.data);
    const Column* stated = trials.find("decks");
    const Numbers given = import.reading().numbers(decks_flag);
    const std::vector<Place> places = places_in(trials);
    const int outcomes = names_options(places) ? 0 : static_cast<int>(places.size());
    if (outcomes > 0) check_outcomes_have_decks(import, games, outcomes);
    for (std::size_t row = 0; row < trials.rows(); ++row) {
        if (games.of_row[row] < 0) continue;
        Game& game = games.all[games.of_row[row]];
        game.decks = names_options(places) ? static_cast<int>(std::max(places.size(), game.chosen.size()))
                                           : std::max(game.decks, outcomes);
        if (stated != nullptr && !stated->empty(row))
            game.decks = static_cast<int>(std::clamp(stated->number(row), 0.0, 1e6));
        if (!given.empty()) game.decks = static_cast<int>(given[0]);
    }
    Column decks("decks");
    decks.reserve(trials.rows());
    for (std::size_t row = 0; row < trials.rows(); ++row) {
        const Game* game = games.of_row[row] < 0 ? nullptr : &games.all[games.of_row[row]];
        if (game != nullptr && std::ssize(game->chosen) > game->decks)
            refuse("{}: {} chose from {} decks, but {} are stated", import.place(row),
                   import.data.people[game->person].label(), game->chosen.size(), game->decks);
        decks.add(game == nullptr ? Value() : game->decks);
    }
    trials.put(std::move(decks));
    return games;
}

void refuse_too_many_decks(const Import& import, std::size_t decks) {
    if (decks <= most_decks) return;
    refuse(
        "{}: column {} has {} different values, and the limit is {} decks in a game. Name the right one with --column "
        "choice=NAME.",
        import.first_file(), import.source->header_of("choice"), import.data.trials["choice"].levels().size(),
        most_decks);
}

void describe_decks(Import& import, const Games& games) {
    const Table& trials = import.data.trials;
    const Column& choice = trials["choice"];
    const Column& reward = trials["reward"];
    const Column* forced = trials.find("forced");
    Sample decks;
    for (const Game& game : games.all) decks.push_back(game.decks);
    const std::vector<Place> places = places_in(trials);
    std::string offer = names_options(places) ? fmt::format("{} on offer in a trial", places.size())
                        : games.differ        ? fmt::format("each game has {} of its own", span_of(decks))
                                              : fmt::format("{} on offer in every trial", span_of(decks));
    if (const Column* context = trials.find("context"))
        offer = fmt::format("{}, each with {} decks of its own", counted(context->levels().size(), "context"),
                            span_of(decks));
    import.notes.push_back(fmt::format("The choices are {}; {}.", some_of(chosen_decks(trials)), offer));

    std::size_t without_feedback = 0;
    std::size_t first_without = 0;
    std::size_t without_choice = 0;
    for (std::size_t row = 0; row < choice.size(); ++row) {
        if (choice.empty(row)) continue;
        if (reward.empty(row) && without_feedback++ == 0) first_without = row;
        without_choice += forced != nullptr && forced->number(row) == 1 ? 1 : 0;
    }
    if (without_feedback > 0)
        import.notes.push_back(fmt::format(
            "With a choice but no reward: {} (the first at {}). Those are taken to have had no feedback, so they are "
            "scored and nothing is learnt from them.",
            counted(without_feedback, "trial"), import.place(first_without)));
    if (without_choice > 0)
        import.notes.push_back(
            fmt::format("Forced: {}. Those are learnt from, and not scored.", counted(without_choice, "trial")));
}

}  // namespace stakes::bandit
