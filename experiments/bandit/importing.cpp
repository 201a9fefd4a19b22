#include "experiments/bandit/importing.hpp"

#include <algorithm>

#include "engine/analysis/importing.hpp"
#include "engine/core/error.hpp"
#include "experiments/bandit/choices.hpp"

namespace stakes::bandit {
namespace {

constexpr int most_decks = 256;

void put(Table& table, Column column) {
    std::erase_if(table.columns, [&](const Column& old) { return old.name == column.name; });
    table.columns.push_back(std::move(column));
}

// hBayesDM's files give losses as negative numbers, and others as positive ones.
void net_gains_and_losses(Import& import) {
    Table& trials = import.data.trials;
    if (trials.find("reward") != nullptr || trials.find("gain") == nullptr) return;
    const Column& gain = trials["gain"];
    const Column* loss = trials.find("loss");
    Column reward("reward");
    for (std::size_t row = 0; row < gain.size(); ++row) {
        const double lost = loss == nullptr || loss->empty(row) ? missing : std::abs(loss->number(row));
        reward.add(std::isnan(lost) ? gain.number(row) : (gain.empty(row) ? 0 : gain.number(row)) - lost);
    }
    import.notes.emplace_back("Each reward is the gain minus the size of the loss.");
    put(trials, std::move(reward));
}

// Returns the number of trials with a choice.
std::size_t check_choices(const Import& import) {
    const Column& choice = import.data.trials["choice"];
    const Column& reward = import.data.trials["reward"];
    const Names& decks = choice.levels();
    if (decks.empty()) refuse("{}: no row has a choice", import.files[0]);
    if (decks.size() > most_decks)
        refuse(
            "{}: the choice column has {} different values, and the limit is {} decks. Name the right column with "
            "--column choice=NAME.",
            import.files[0], decks.size(), most_decks);
    std::vector<std::size_t> counts(decks.size());
    std::vector<std::size_t> first_rows(decks.size());
    std::size_t used = 0;
    for (std::size_t row = 0; row < choice.size(); ++row) {
        if (choice.empty(row)) continue;
        if (counts[choice.level(row)]++ == 0) first_rows[choice.level(row)] = row;
        ++used;
    }
    // 0 for no answer, beside decks that count from 1, shows as a choice that never earns anything.
    std::vector<bool> earns(decks.size());
    for (std::size_t row = 0; row < choice.size(); ++row) {
        if (!choice.empty(row) && !reward.empty(row) && reward.number(row) != 0) earns[choice.level(row)] = true;
    }
    const bool vouched = import.options->decks > 0 || import.data.trials.find("decks") != nullptr;
    for (std::size_t deck = 0; deck < decks.size() && decks.size() > 2 && !vouched; ++deck) {
        const double fair_shares = static_cast<double>(counts[deck] * decks.size()) / static_cast<double>(used);
        const double number = to_number(decks[deck]).value_or(0);
        const bool like_a_code =
            !earns[deck] || number < 0 || number >= 99 ||
            index_of(Names{"miss", "missed", "timeout", "noresponse", "-", "."}, fold(decks[deck])) >= 0;
        if (fair_shares >= (like_a_code ? 0.6 : 0.07)) continue;
        refuse(
            "{0}: the choice {1} is on only {2} of {3} trials. If it marks a missed trial, add --missing={1}. If it is "
            "a deck, add --decks {4}.",
            import.place(first_rows[deck]), decks[deck], counts[deck], used, decks.size());
    }
    for (std::size_t row = 0; row < choice.size(); ++row) {
        if (choice.empty(row) || !reward.empty(row)) continue;
        refuse(
            "{}: this trial has the choice {} but no reward. Fill the reward in, or empty the choice if the trial "
            "was missed. If that choice is the file's code for a missed trial, name it with --missing.",
            import.place(row), choice.text(row));
    }
    return used;
}

template <class Visit>
void each_draw(const Dataset& data, const Person& person, Visit visit) {
    const Column& choice = data.trials["choice"];
    for (std::size_t row = person.first; row < person.first + person.count; ++row) {
        if (!choice.empty(row)) visit(row);
    }
}

// A column called points is as often the score so far as the card.
void refuse_running_total(const Import& import) {
    if (std::ranges::any_of(import.options->columns,
                            [](const std::string& flag) { return flag.starts_with("reward="); }))
        return;
    const Column& reward = import.data.trials["reward"];
    const auto only_rises = [&](const Person& person) {
        Sample points;
        each_draw(import.data, person, [&](std::size_t row) { points.push_back(reward.number(row)); });
        return std::ranges::is_sorted(points) && std::unique(points.begin(), points.end()) - points.begin() >= 8;
    };
    if (!std::ranges::all_of(import.data.people, only_rises)) return;
    refuse(
        "{}: the rewards never fall, so they look like a running total. Name the column of each trial's own reward "
        "with --column reward=NAME.",
        import.files[0]);
}

void settle_ranges(Import& import) {
    Dataset& data = import.data;
    const Numbers& given = import.options->reward_range;
    if (!given.empty() && given[0] >= given[1]) refuse("--reward-range: the minimum must be below the maximum");
    const Column& reward = data.trials["reward"];
    const Column* stated_least = data.trials.find("reward_min");
    const Column* stated_most = data.trials.find("reward_max");
    std::vector<Range> ranges(data.conditions.size(),
                              given.empty() ? Range{infinity, -infinity} : Range{given[0], given[1]});
    for (const Person& person : data.people) {
        Range& range = ranges[person.condition];
        each_draw(data, person, [&](std::size_t row) {
            const double points = reward.number(row);
            const auto end = [&](const Column* stated) {
                return stated == nullptr || stated->empty(row) ? points : stated->number(row);
            };
            if (given.empty())
                range = {std::min(range.least, end(stated_least)), std::max(range.most, end(stated_most))};
            if (points < range.least || points > range.most)
                refuse("{}: the reward {} lies outside the range {} to {}", import.place(row), points, range.least,
                       range.most);
        });
    }
    Names spans;
    for (std::size_t at = 0; at < ranges.size(); ++at) {
        if (ranges[at].width() >= 0)
            spans.push_back(fmt::format("{} to {}{}", ranges[at].least, ranges[at].most,
                                        ranges.size() > 1 ? " in " + data.conditions[at] : ""));
    }
    import.notes.push_back(fmt::format("The reward range is {}, {}.", join(spans),
                                       !given.empty() ? "as given"
                                       : stated_least != nullptr && stated_most != nullptr
                                           ? "from its columns"
                                           : "from the rewards seen; --reward-range sets another"));
    Column least("reward_min");
    Column most("reward_max");
    for (const Person& person : data.people) {
        for (std::size_t left = person.count; left > 0; --left) {
            least.add(ranges[person.condition].least);
            most.add(ranges[person.condition].most);
        }
    }
    put(data.trials, std::move(least));
    put(data.trials, std::move(most));
}

void settle_decks(Import& import) {
    Dataset& data = import.data;
    const Column& choice = data.trials["choice"];
    const Column* stated = data.trials.find("decks");
    Column decks("decks");
    for (const Person& person : data.people) {
        int count = import.options->decks > 0 ? import.options->decks : static_cast<int>(choice.levels().size());
        std::vector<bool> chosen(choice.levels().size());
        each_draw(data, person, [&](std::size_t row) {
            if (stated != nullptr && !stated->empty(row) && import.options->decks == 0)
                count = static_cast<int>(std::clamp(stated->number(row), 0.0, 1e6));
            chosen[choice.level(row)] = true;
        });
        if (const auto seen = std::ranges::count(chosen, true); seen > count || count > most_decks) {
            refuse("{}: {} chose from {} decks, but {} are stated (the limit is {})", import.place(person.first),
                   person.id, seen, count, most_decks);
        }
        for (std::size_t left = person.count; left > 0; --left) decks.add(count);
    }
    put(data.trials, std::move(decks));
}

}  // namespace

std::vector<Role> file_roles() {
    return {{"choice",
             {"deck", "chosen", "chosen_deck", "deck_choice", "action", "arm", "response", "resp", "key_resp.keys",
              "resp.keys", "key_press"},
             Role::Holds::labels,
             true,
             true},
            {"reward", {"outcome", "points", "payoff", "feedback", "rewards", "rew"}, Role::Holds::numbers, true},
            {"gain", {"gains", "win", "wins"}},
            {"loss", {"losses"}},
            {"reward_min"},
            {"reward_max"},
            {"decks"},
            {"adjusted_reward"},
            {"optimal"}};
}

void adopt_trials(Import& import) {
    require_role(import, "choice");
    net_gains_and_losses(import);
    require_role(import, "reward");
    const std::size_t used = check_choices(import);
    Names decks = import.data.trials["choice"].levels();
    std::ranges::sort(decks);
    import.notes.push_back(fmt::format("{} in {}; choices {}; {} used, and {} without a choice skipped.",
                                       counted(import.data.people.size(), "participant"),
                                       counted(import.data.conditions.size(), "condition"), join(decks),
                                       counted(used, "trial"), import.data.trials.rows() - used));
    refuse_running_total(import);
    settle_ranges(import);
    settle_decks(import);
}

}  // namespace stakes::bandit
