#include <algorithm>

#include "experiments/bandit/importing/rivals.hpp"
#include "experiments/bandit/importing/steps.hpp"

namespace stakes::bandit {
namespace {

// By its name, or by amounts that the deck sets and that come only now and then.
bool holds_losses(const Clue& clue, const Sample& all, const Evidence& evidence) {
    std::map<int, Sample> by_deck;
    Sample amounts;
    std::size_t as_reward = 0;
    for (std::size_t at = 0; at < all.size(); ++at) {
        if (all[at] == 0) continue;
        by_deck[evidence.choice.labels[at]].push_back(amounts.emplace_back(all[at]));
        as_reward += all[at] == evidence.rewards[at] ? 1 : 0;
    }
    if (amounts.size() < 3 || quantile(amounts, 0) * quantile(amounts, 1) < 0 || evidence.tells_reward(clue))
        return false;
    if (clue.has_word("total cumulative cum sum prob probability p count streak")) return false;
    if (clue.has_word(
            "loss losses lost lose penalty penalties punishment punish fine fee cost deduction deducted debit") &&
        clue.change_rate > 0.05)
        return true;
    std::vector<Sample> groups;
    for (auto& [deck, own] : by_deck) groups.push_back(std::move(own));
    const bool now_and_then =
        4 * amounts.size() < 3 * all.size() && clue.change_rate > 0.1 && !evidence.follows_choice(clue);
    return now_and_then && amounts.size() >= 20 && 2 * as_reward < amounts.size() && groups.size() > 1 &&
           clue.texts.size() > 2 && !clue.has_word(words_for_cards) && !(anova(groups, false).eta_squared < 0.6);
}

// It is the reward on many rows, and less on all the others.
bool holds_net_rewards(const Sample& amounts, const Evidence& evidence) {
    std::size_t equal = 0;
    for (std::size_t at = 0; at < amounts.size(); ++at) {
        if (amounts[at] > evidence.rewards[at]) return false;
        equal += amounts[at] == evidence.rewards[at] && amounts[at] > 0 ? 1 : 0;
    }
    return 4 * equal > amounts.size() && quantile(amounts, 0) < 0;
}

void doubt_losses(const Import& import, const Evidence& evidence) {
    const Column& reward = import.data.trials["reward"];
    if (import.source->of("loss") != nullptr || import.reading().names("loss")) return;
    if (std::ranges::any_of(evidence.draws, [&](const Draw& draw) { return reward.number(draw.row) < 0; })) return;
    const std::string gains = import.source->header_of(import.source->of("reward") != nullptr ? "reward" : "gain");
    for (const Clue& clue : evidence.clues) {
        const Sample& amounts = clue.amounts;
        if (holds_losses(clue, amounts, evidence))
            doubt({{"If it does", {column_flag("gain", gains), column_flag("loss", clue.name())}}, harmless({&clue})},
                  "{}: {} is never negative, and column {} seems to hold losses that it leaves out.",
                  import.first_file(), gains, clue.name());
        if (holds_net_rewards(amounts, evidence) && !evidence.tells_reward(clue))
            doubt({{"If it does", {column_flag("reward", clue.name())}}, harmless({&clue})},
                  "{}: {} is never negative, and column {} seems to hold what is left of it after losses.",
                  import.first_file(), gains, clue.name());
    }
}

// A total that can fall too shows only beside the column that it adds up.
void doubt_sum_of_another(const Import& import, const Evidence& evidence) {
    const Sample& totals = evidence.rewards;
    for (const Clue& clue : evidence.clues) {
        const Sample& cards = clue.amounts;
        std::size_t added = 0;
        for (std::size_t at = 1; at < cards.size(); ++at)
            added += std::abs(totals[at] - totals[at - 1] - cards[at]) < 1e-6 ? 1 : 0;
        if (cards.size() < 20 || 10 * added < 9 * cards.size()) continue;
        // The other way round, the column would be the change in reward, which varies more than the reward does.
        if (summarise(cards).sd < 0.7 * summarise(totals).sd)
            doubt({{"If that has each trial's own reward", {column_flag("reward", clue.name())}}, harmless({&clue})},
                  "{}: the rewards are a running total of column {}.", import.first_file(), clue.name());
    }
}

// A column called points is as often the score so far as the card.
void doubt_running_total(const Import& import) {
    if (import.reading().names("reward") || import.reading().names("gain")) return;
    const Column& choice = import.data.trials["choice"];
    const Column& reward = import.data.trials["reward"];
    const Column* game = import.data.trials.find("game");
    bool climbs = false;
    for (const Person& person : import.data.people) {
        int rises = 0;
        std::optional<std::size_t> last;
        for (std::size_t row = person.first; row < person.first + person.count; ++row) {
            if (choice.empty(row) || reward.empty(row)) continue;
            const bool goes_on = last && (game == nullptr || game->level(row) == game->level(*last));
            if (goes_on && reward.number(row) < reward.number(*last)) return;
            rises = goes_on ? rises + (reward.number(row) > reward.number(*last) ? 1 : 0) : 0;
            climbs = climbs || rises >= 7;
            last = row;
        }
    }
    if (!climbs) return;
    const char* role = import.source->of("reward") != nullptr ? "reward" : "gain";
    const std::string header = import.source->header_of(role);
    doubt({{"If another column has each trial's own reward", {ignore_flag(header)}},
           {"If they are the rewards", {column_flag(role, header)}}},
          "{}: the values of {} never fall, so they look like a running total.", import.first_file(), header);
}

}  // namespace

void doubt_rewards(const Import& import, const Evidence& evidence) {
    doubt_sum_of_another(import, evidence);
    doubt_running_total(import);
    doubt_losses(import, evidence);
}

}  // namespace stakes::bandit
