#include <algorithm>
#include <numeric>
#include <set>

#include "experiments/bandit/fitting/decks.hpp"
#include "experiments/bandit/importing/steps.hpp"

namespace stakes::bandit {
namespace {

constexpr std::size_t unlucky_draws = 12;  // in which a poor deck may well pay nothing

// All the trials with one label.
struct Chosen {
    std::size_t count = 0;
    std::size_t first_row = 0;
    Limits rewards{missing, missing};
    Limits times{missing, missing};

    bool has_feedback() const { return !std::isnan(rewards.least); }
    bool rewards_vary() const { return rewards.least < rewards.most; }
    bool earns() const { return rewards.least < 0 || rewards.most > 0; }
    bool times_vary() const { return times.most > 1.02 * times.least; }
};

std::vector<Chosen> labels_in(const Table& trials) {
    const Column& choice = trials["choice"];
    const Column& reward = trials["reward"];
    const Column* time = trials.find("rt_ms");
    std::vector<Chosen> labels(choice.levels().size());
    for (std::size_t row = 0; row < choice.size(); ++row) {
        if (choice.empty(row)) continue;
        Chosen& label = labels[choice.level(row)];
        if (label.count++ == 0) label.first_row = row;
        widen(label.rewards, reward.number(row));
        if (time != nullptr) widen(label.times, time->number(row));
    }
    return labels;
}

// Of 1, 2, 3 or A, B, C, the middle one has two.
int neighbours_of(const std::string& label, const Names& labels) {
    const auto place = [](const std::string& text) {
        return to_number(text).value_or(text.size() == 1 ? 1000.0 + fold(text)[0] : missing);
    };
    return static_cast<int>(std::ranges::count_if(
        labels, [&](const std::string& other) { return std::abs(place(other) - place(label)) == 1; }));
}

std::size_t draws_in(std::span<const Chosen> labels) {
    return std::transform_reduce(labels.begin(), labels.end(), std::size_t{0}, std::plus(),
                                 std::mem_fn(&Chosen::count));
}

// What shows that a label stands for no answer, if anything does.
std::string_view sign_of_misses(std::size_t at, const Names& names, std::span<const Chosen> labels) {
    const Chosen& own = labels[at];
    const auto timed = std::ranges::count_if(labels, &Chosen::times_vary);
    if (!own.times_vary() && own.count > 2 && timed + 1 == std::ssize(labels))
        return "has no response times of its own";

    const double number = to_number(names[at]).value_or(missing);
    const bool is_word =
        std::isnan(number) &&
        is_among(bare(names[at]), " miss missed missing timeout timedout noresponse noresp nr late tooslow x ?");
    const bool stands_apart = !std::isnan(number) && neighbours_of(names[at], names) == 0;
    const bool is_far = is_word || number < 0 || (number >= 99 && stands_apart);
    const auto pays_less = [&](const Chosen& other) { return other.rewards.least < own.rewards.least; };
    const bool pays_least = !own.rewards_vary() && (!own.earns() || std::ranges::none_of(labels, pays_less));
    const bool could_be_unlucky = own.times_vary() && own.count <= unlucky_draws;
    if (pays_least && (is_far || ((number == 0 || stands_apart) && !could_be_unlucky))) return "never earns anything";

    const bool is_rare = 5 * own.count * labels.size() < 3 * draws_in(labels);
    return is_far && is_rare && labels.size() <= 9 ? "looks like a code" : "";
}

Fix as_missed(const std::string& label) { return {"If it marks a missed trial", {{"--missing", {label}}}}; }

Fix as_deck(std::size_t decks) { return {"If it is a deck", {{decks_flag, {std::to_string(decks)}}}}; }

// Misses can have a deck's own code, as with 0 where the decks are 0 and 1.
void doubt_untimed_choices(const Import& import) {
    const Table& trials = import.data.trials;
    const Column* time = trials.find("rt_ms");
    const Column* forced = trials.find("forced");
    const Column& choice = trials["choice"];
    const Column& reward = trials["reward"];
    RowList untimed;
    for (std::uint32_t row = 0; time != nullptr && row < choice.size(); ++row) {
        if (!choice.empty(row) && !(time->number(row) > 0) && (forced == nullptr || forced->number(row) != 1))
            untimed.push_back(row);
    }
    const auto is_alike = [&](std::uint32_t row) {
        return choice.level(row) == choice.level(untimed[0]) && !(reward.number(row) > 0);
    };
    if (untimed.size() < 3 || 4 * untimed.size() > choice.size() || !std::ranges::all_of(untimed, is_alike)) return;
    const FileColumn& times = *import.source->of("rt_ms");
    doubt({{"If they were missed", {leave_out_flag(times.name, times.text(import.rows[untimed[0]]))}},
           {"If they are choices", {ignore_flag(times.name)}}},
          "{}: {} have no response time and earn nothing, and all have the choice {}.", import.place(untimed[0]),
          counted(untimed.size(), "trial"), choice.text(untimed[0]));
}

// In a game of its own decks, a slip of the keys would make one deck too many.
void doubt_extra_deck(const Import& import, const Games& games, const std::vector<Chosen>& labels) {
    const Game& widest = *std::ranges::max_element(games.all, {}, [](const Game& game) { return game.chosen.size(); });
    const auto as_wide =
        std::ranges::count(games.all, widest.chosen.size(), [](const Game& game) { return game.chosen.size(); });
    const int rarest = std::ranges::min(widest.chosen, {}, [&](int level) { return labels[level].count; });
    if (widest.chosen.size() < 3 || 6 * as_wide > std::ssize(games.all) || labels[rarest].count > 2) return;
    const std::string& label = import.data.trials["choice"].levels()[rarest];
    doubt({as_missed(label), as_deck(widest.chosen.size())},
          "{}: the choice {} is on only {}, and gives its game more decks than most have.",
          import.place(labels[rarest].first_row), label, counted(labels[rarest].count, "trial"));
}

}  // namespace

// jsPsych and its kin log instructions and surveys among the trials, with their own responses.
void doubt_other_records(const Import& import) {
    const Column& choice = import.data.trials["choice"];
    const Column& reward = import.data.trials["reward"];
    RowList bare_rows;
    for (std::uint32_t row = 0; row < choice.size(); ++row) {
        if (!choice.empty(row) && reward.empty(row)) bare_rows.push_back(row);
    }
    if (bare_rows.empty()) return;
    const std::vector<Chosen> labels = labels_in(import.data.trials);
    Source& source = *import.source;
    const bool is_log = source.files[0].records || source.find("time_elapsed") != nullptr ||
                        source.find("trial_index") != nullptr || source.find("sender") != nullptr;
    const bool foreign = !decks_are_stated(import) && !std::ranges::all_of(labels, &Chosen::has_feedback);
    if (!is_log && !foreign) return;
    std::vector<const FileColumn*> spare = source.spare();
    std::ranges::stable_sort(spare, {}, [](const FileColumn* column) { return column->levels().size(); });
    for (const FileColumn* column : spare) {
        std::set<int> kinds;
        for (std::size_t row = 0; row < choice.size() && kinds.size() <= 3; ++row) {
            if (!choice.empty(row) && !reward.empty(row)) kinds.insert(column->level(import.rows[row]));
        }
        const auto is_other = [&](std::uint32_t row) { return !kinds.contains(column->level(import.rows[row])); };
        const auto others = std::ranges::count_if(bare_rows, is_other);
        if (kinds.empty() || kinds.size() > 3 || kinds.contains(-1) || 2 * others <= std::ssize(bare_rows)) continue;
        Fixes fixes{{"If they are no trials"}, {"If they are trials without feedback", {ignore_flag(column->name)}}};
        for (const int kind : kinds)
            fixes[0].flags.push_back({"--where", {column->name + '=' + column->levels()[kind]}});
        doubt(fixes, "{}: {} have a choice but no reward, and another {} than the rest.",
              import.place(*std::ranges::find_if(bare_rows, is_other)), counted(others, "row"), column->name);
    }
}

// As where a log has a row for the choice and another for its feedback, each with both.
void doubt_repeated_trials(const Import& import, const Evidence& evidence) {
    for (const Clue& clue : evidence.clues) {
        if (clue.change_rate < 0.95 || clue.texts.size() < 2 || clue.texts.size() > 6 || clue.labels[0] < 0) continue;
        std::array<Sample, 2> repeats;  // on the rows of the first value, and on the others
        for (std::size_t at = 1; at < clue.labels.size(); ++at) {
            const bool is_same = evidence.choice.labels[at] == evidence.choice.labels[at - 1] &&
                                 !(std::abs(evidence.rewards[at] - evidence.rewards[at - 1]) > 0);
            repeats.at(clue.labels[at] == clue.labels[0] ? 0 : 1).push_back(is_same ? 1 : 0);
        }
        if (repeats[0].size() < 20 || mean(repeats[0]) > 0.85 || mean(repeats[1]) < 0.99) continue;
        const int rewarded = clue.labels[std::isnan(evidence.rewards[0]) ? 1 : 0];
        const std::string& kind = clue.texts.at(rewarded < 0 ? clue.labels[0] : rewarded);
        doubt({{"To fit each once", {{"--where", {clue.name() + '=' + kind}}}}, harmless({&clue})},
              "{}: each trial seems to have a row for every {}, with the same choice and reward.",
              import.place(evidence.draws[1].row), clue.name());
    }
}

void doubt_coded_misses(const Import& import) {
    const Names& names = import.data.trials["choice"].levels();
    if (decks_are_stated(import) || import.from_stakes() || names.size() > most_decks) return;
    if (names.size() <= 2) return doubt_untimed_choices(import);
    const std::vector<Chosen> labels = labels_in(import.data.trials);
    for (std::size_t at = 0; at < labels.size(); ++at) {
        if (const std::string_view sign = sign_of_misses(at, names, labels); !sign.empty())
            doubt({as_missed(names[at]), as_deck(labels.size())}, "{}: the choice {} is on {} of {} trials, and {}.",
                  import.place(labels[at].first_row), names[at], labels[at].count, draws_in(labels), sign);
    }
    doubt_untimed_choices(import);
}

void doubt_stray_choices(const Import& import, const Games& games) {
    const Names& names = import.data.trials["choice"].levels();
    if (decks_are_stated(import)) return;
    const std::vector<Chosen> labels = labels_in(import.data.trials);

    if (games.differ) return doubt_extra_deck(import, games, labels);
    const auto used = static_cast<double>(draws_in(labels));
    for (std::size_t at = 0; at < labels.size(); ++at) {
        const Chosen& own = labels[at];
        const double fair_shares = static_cast<double>(own.count * labels.size()) / used;
        const int neighbours = neighbours_of(names[at], names);
        Fixes fixes{as_missed(names[at]), as_deck(labels.size())};
        if (neighbours > 0 && labels.size() > 3 && own.has_feedback()) std::swap(fixes[0], fixes[1]);
        const bool could_earn = own.earns() || (neighbours > 0 && own.count <= unlucky_draws);
        if (labels.size() > 2 && neighbours < 2 && fair_shares < (could_earn ? 0.07 : 0.6))
            doubt(fixes, "{}: the choice {} is on only {} of {} trials.", import.place(own.first_row), names[at],
                  own.count, used);
        if (!own.has_feedback())
            doubt(fixes, "{}: the choice {} never has a reward.", import.place(own.first_row), names[at]);
    }
}

}  // namespace stakes::bandit
