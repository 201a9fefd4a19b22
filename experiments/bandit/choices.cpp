#include "experiments/bandit/choices.hpp"

#include <algorithm>

namespace stakes::bandit {

Game Choices::game(double first_reward) const {
    const double start = settings.start == "midpoint" ? 0
                         : settings.start == "value"  ? range.share(settings.start_value)
                                                      : first_reward;
    return {decks, start, range.share(0)};
}

bool Choices::always_one_deck() const {
    return std::ranges::all_of(draws, [&](const Draw& draw) { return draw.deck == draws[0].deck; });
}

Choices choices_of(const Dataset& data, const Person& person) {
    Choices choices{.settings = design_of(*person.design).fit};
    const Column& choice = data.trials["choice"];
    const Column& reward = data.trials["reward"];
    const Column* game = data.trials.find("game");
    std::vector<int> seen;
    choices.draws.reserve(person.count);
    for (std::size_t row = person.first, last = row; row < person.first + person.count; ++row) {
        if (choice.empty(row)) continue;
        if (choices.draws.empty()) {
            choices.decks = data.trials["decks"].value(row).integer();
            choices.range = {data.trials["reward_min"].number(row), data.trials["reward_max"].number(row)};
        }
        const bool opens = choices.draws.empty() || (game != nullptr && game->level(row) != game->level(last));
        choices.draws.push_back(
            {choice.level(row), opens, choices.range.share(reward.number(row)), static_cast<int>(row - person.first)});
        if (std::ranges::find(seen, choice.level(row)) == seen.end()) seen.push_back(choice.level(row));
        last = row;
    }
    for (const int level : seen) choices.names.push_back(choice.levels()[level]);
    for (Draw& draw : choices.draws) draw.deck = static_cast<int>(std::ranges::find(seen, draw.deck) - seen.begin());
    return choices;
}

}  // namespace stakes::bandit
