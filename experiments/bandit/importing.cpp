#include "experiments/bandit/importing.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "engine/analysis/importing.hpp"
#include "engine/analysis/trial_files.hpp"
#include "engine/core/error.hpp"
#include "experiments/bandit/fitting/decks.hpp"
#include "experiments/bandit/general_trials.hpp"

namespace stakes::bandit {
namespace {

constexpr const char* range_flag = "--reward-range";
constexpr const char* decks_flag = "--decks";

bool decks_are_stated(const Import& import) {
    return !import.options->given(decks_flag).empty() || import.data.trials.find("decks") != nullptr ||
           names_options(places_in(import.data.trials));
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
    std::vector<bool> has_feedback(decks.size());
    for (std::size_t row = 0; row < choice.size(); ++row) {
        if (choice.empty(row) || reward.empty(row)) continue;
        has_feedback[choice.level(row)] = true;
        if (reward.number(row) != 0) earns[choice.level(row)] = true;
    }

    for (std::size_t deck = 0; deck < decks.size() && decks.size() > 2 && !decks_are_stated(import); ++deck) {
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
    for (std::size_t deck = 0; deck < decks.size() && !decks_are_stated(import); ++deck) {
        if (has_feedback[deck]) continue;
        refuse(
            "{0}: the choice {1} never has a reward. If it is the file's code for a missed trial, add --missing={1}. "
            "If it is a deck whose cards were never shown, add --decks {2}.",
            import.place(first_rows[deck]), decks[deck], decks.size());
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

// Calls `visit` with the rows that have a choice, in each game of each person.
template <class Visit>
void each_game(const Dataset& data, Visit visit) {
    const Column* game = data.trials.find("game");
    std::vector<std::size_t> rows;
    for (const Person& person : data.people) {
        each_draw(data, person, [&](std::size_t row) {
            if (!rows.empty() && game != nullptr && game->level(row) != game->level(rows[0]))
                visit(std::exchange(rows, {}));
            rows.push_back(row);
        });
        if (!rows.empty()) visit(rows);
        rows.clear();
    }
}

// A column called points is as often the score so far as the card.
void refuse_running_total(const Import& import) {
    if (is_named(*import.options, "reward")) return;
    const Column& reward = import.data.trials["reward"];
    bool falls = false;
    bool climbs = false;
    each_game(import.data, [&](std::vector<std::size_t> rows) {
        std::erase_if(rows, [&](std::size_t row) { return reward.empty(row); });
        int rises = 0;
        for (std::size_t at = 1; at < rows.size() && !falls; ++at) {
            falls = reward.number(rows[at]) < reward.number(rows[at - 1]);
            rises += reward.number(rows[at]) > reward.number(rows[at - 1]) ? 1 : 0;
        }
        climbs = climbs || rises >= 7;
    });
    if (falls || !climbs) return;
    refuse(
        "{}: the rewards never fall, so they look like a running total. Name the column of each trial's own reward "
        "with --column reward=NAME.",
        import.files[0]);
}

// Where some answered with f and j and others with d and k, there are two decks and not four.
void refuse_separate_labels(const Import& import) {
    if (decks_are_stated(import)) return;
    const Column& choice = import.data.trials["choice"];
    std::vector<int> family(choice.levels().size());  // labels that were on offer together
    std::iota(family.begin(), family.end(), 0);
    each_game(import.data, [&](const std::vector<std::size_t>& rows) {
        for (const std::size_t row : rows) {
            const int from = family[choice.level(row)];
            const int to = family[choice.level(rows[0])];
            if (from != to) std::ranges::replace(family, from, to);
        }
    });
    std::map<int, Names> sets;
    for (std::size_t level = 0; level < family.size(); ++level) sets[family[level]].push_back(choice.levels()[level]);
    std::erase_if(sets, [](const auto& set) { return set.second.size() < 2; });
    if (sets.size() < 2) return;
    refuse(
        "{}: some games have the choices {}, and others {}, but none has both. Give the decks the same names "
        "throughout, or say how many a game has with --decks N.",
        import.files[0], join(sets.begin()->second), join(sets.rbegin()->second));
}

void check_optimal(const Import& import) {
    const Column* optimal = import.data.trials.find("optimal");
    for (std::size_t row = 0; optimal != nullptr && row < optimal->size(); ++row) {
        if (optimal->empty(row) || optimal->number(row) == 0 || optimal->number(row) == 1) continue;
        refuse(
            "{}: optimal is {}, but must be 1 if the choice was optimal and 0 if not. Ignore that column with --column "
            "optimal=",
            import.place(row), optimal->text(row));
    }
}

void settle_ranges(Import& import) {
    Dataset& data = import.data;
    const Numbers given = import.options->given(range_flag);
    if (!given.empty() && given[0] >= given[1]) refuse("--reward-range: the minimum must be below the maximum");
    const Column& reward = data.trials["reward"];
    const Column* stated_least = data.trials.find("reward_min");
    const Column* stated_most = data.trials.find("reward_max");
    const auto widen = [](Limits& range, const Limits& other) {
        range = {std::fmin(range.least, other.least), std::fmax(range.most, other.most)};
    };
    // A stated end is the person's own. Any other is that of the whole condition.
    std::vector<Limits> ranges(data.people.size(),
                               given.empty() ? Limits{missing, missing} : Limits{given[0], given[1]});
    std::vector<Limits> seen(data.conditions.size(), Limits{missing, missing});
    for (std::size_t at = 0; at < ranges.size() && given.empty(); ++at) {
        each_draw(data, data.people[at], [&](std::size_t row) {
            widen(ranges[at], {stated_least == nullptr ? missing : stated_least->number(row),
                               stated_most == nullptr ? missing : stated_most->number(row)});
            widen(seen[data.people[at].condition], {reward.number(row), reward.number(row)});
        });
        widen(seen[data.people[at].condition], ranges[at]);
    }
    Column least("reward_min");
    Column most("reward_max");
    least.reserve(reward.size());
    most.reserve(reward.size());
    std::set<std::tuple<int, double, double>> different;
    for (std::size_t at = 0; at < ranges.size(); ++at) {
        const Person& person = data.people[at];
        Limits& range = ranges[at];
        if (std::isnan(range.least)) range.least = seen[person.condition].least;
        if (std::isnan(range.most)) range.most = seen[person.condition].most;
        each_draw(data, person, [&](std::size_t row) {
            if (reward.number(row) < range.least || reward.number(row) > range.most)
                refuse("{}: the reward {} lies outside the range {} to {}", import.place(row), reward.number(row),
                       range.least, range.most);
        });
        if (range.most >= range.least) different.emplace(person.condition, range.least, range.most);
        for (std::size_t left = person.count; left > 0; --left) {
            least.add(range.least);
            most.add(range.most);
        }
    }
    Names spans;
    for (const auto& [condition, from, to] : different)
        spans.push_back(
            fmt::format("{} to {}{}", from, to, seen.size() > 1 ? " in " + data.condition_label(condition) : ""));
    import.notes.push_back(fmt::format("The reward range is {}, {}.", some_of(spans),
                                       !given.empty() ? "as given"
                                       : stated_least != nullptr && stated_most != nullptr
                                           ? "from its columns"
                                           : "from the rewards seen; --reward-range sets another"));
    data.trials.put(std::move(least));
    data.trials.put(std::move(most));
}

void settle_decks(Import& import) {
    Dataset& data = import.data;
    const Column& choice = data.trials["choice"];
    const Column* stated = data.trials.find("decks");
    const Numbers given = import.options->given(decks_flag);
    const std::vector<Place> places = places_in(data.trials);
    const int outcomes = names_options(places) ? 0 : static_cast<int>(places.size());
    const int apparent = std::max(static_cast<int>(choice.levels().size()), outcomes);
    if (const Names named = decks_in_order(choice.levels(), outcomes); std::ssize(named) < outcomes)
        refuse(
            "{}: there are {} columns of outcomes, but only {} were chosen, so it is unclear whose each is. Add "
            "columns option_1, option_2, ... that name the decks, or ignore the outcomes with --column outcomes=",
            import.files[0], outcomes, join(named));
    Column decks("decks");
    decks.reserve(choice.size());
    for (const Person& person : data.people) {
        int count = given.empty() ? apparent : static_cast<int>(given[0]);
        std::vector<bool> chosen(choice.levels().size());
        each_draw(data, person, [&](std::size_t row) {
            if (stated != nullptr && !stated->empty(row) && given.empty())
                count = static_cast<int>(std::clamp(stated->number(row), 0.0, 1e6));
            chosen[choice.level(row)] = true;
        });
        if (const auto seen = std::ranges::count(chosen, true); seen > count || count > most_decks) {
            refuse("{}: {} chose from {} decks, but {} are stated (the limit is {})", import.place(person.first),
                   person.label(), seen, count, most_decks);
        }
        for (std::size_t left = person.count; left > 0; --left) decks.add(count);
    }
    data.trials.put(std::move(decks));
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
            {"optimal"},
            {"forced", {}, Role::Holds::labels},
            {.name = "option", .holds = Role::Holds::labels, .numbered = true},
            {.name = "outcome", .numbered = true}};
}

Options file_flags() {
    return {{.name = range_flag, .help = "MIN MAX: the lowest and highest possible reward", .count = 2},
            {.name = decks_flag,
             .help = "How many decks there were, if some are rare or never chosen",
             .min = 1,
             .max = most_decks,
             .count = 1,
             .whole = true}};
}

void adopt_trials(Import& import) {
    require_role(import, "choice");
    settle_gains(import);
    require_role(import, "reward");
    const std::size_t used = check_choices(import);
    const Names decks = chosen_decks(import.data.trials);
    import.notes.push_back(fmt::format("{} in {}; choices {}; {} used, and {} without a choice skipped.",
                                       counted(import.data.individuals(), "participant"),
                                       counted(import.data.conditions.size(), "condition"), join(decks),
                                       counted(used, "trial"), import.data.trials.rows() - used));
    settle_kinds_of_trial(import);
    refuse_running_total(import);
    refuse_separate_labels(import);
    check_optimal(import);
    settle_ranges(import);
    settle_decks(import);
}

}  // namespace stakes::bandit
