#include <algorithm>

#include "engine/importing/splitting.hpp"
#include "experiments/bandit/importing/steps.hpp"

namespace stakes::bandit {
namespace {

bool says_forced(const std::string& text) {
    const std::string word = bare(text);
    return word.starts_with("force") || word.starts_with("instructed") ||
           is_among(word, "imposed computer guided fixed");
}

bool says_free(const std::string& text) {
    return bare(text).starts_with("free") || is_among(bare(text), "self voluntary");
}

// By its words, or by its name.
std::set<int> forced_labels(const Clue& clue) {
    const auto any_value = [&](bool (*says)(const std::string&)) {
        return std::ranges::any_of(clue.texts, [&](const auto& entry) { return says(entry.second); });
    };
    const bool by_forced =
        any_value(says_forced) && (any_value(says_free) || !std::ranges::any_of(clue.texts, [](const auto& entry) {
                                       return is_among(bare(entry.second), "computer fixed");
                                   }));
    const bool by_free = any_value(says_free);
    std::set<int> forced;
    for (const auto& [label, text] : clue.texts) {
        const bool is_forced = by_forced ? says_forced(text)
                               : by_free ? !says_free(text)
                               : clue.has_word("forced force instructed imposed isforced")
                                   ? yes_or_no(text) != 0
                                   : clue.has_word("free isfree freechoice") && yes_or_no(text) == 0;
        if (is_forced) forced.insert(label);
    }
    return forced;
}

// As the deck that had to be taken would: it is blank on most rows, and the choice on all the others.
bool dictates_choice(const Clue& clue, const Evidence& evidence) {
    for (std::size_t at = 0; at < clue.labels.size(); ++at) {
        if (clue.labels[at] >= 0 && clue.labels[at] != evidence.choice.labels[at]) return false;
    }
    return clue.filled < 0.9 && clue.texts.size() > 1 && !evidence.tells_reward(clue);
}

void doubt_forced_trials(const Import& import, const Evidence& evidence) {
    for (const Clue& clue :
         import.source->of("forced") == nullptr ? std::span(evidence.clues) : std::span<const Clue>()) {
        if (clue.texts.size() > 16) continue;
        std::set<int> forced = forced_labels(clue);
        for (const auto& [label, text] : clue.texts) {
            if (dictates_choice(clue, evidence)) forced.insert(label);
        }
        const auto is_forced = [&](int label) { return forced.contains(label); };
        const auto first = std::ranges::find_if(clue.labels, is_forced);
        if (first == clue.labels.end() || std::ranges::all_of(clue.labels, is_forced)) continue;
        doubt({forced_fix(clue, forced), harmless({&clue})},
              "{}: column {} seems to mark trials with no free choice, which would be scored as choices.",
              import.place(evidence.draws[first - clue.labels.begin()].row), clue.name());
    }
}

// A code for a miss, which is in none of the columns, says nothing against them.
bool holds_every_choice(const Clues& set, const Evidence& evidence) {
    std::size_t held = 0;
    std::size_t lacking = 0;
    for (std::size_t at = 0; at < evidence.draws.size(); ++at) {
        const int chosen = evidence.choice.labels[at];
        if (std::ranges::any_of(set, [&](const Clue* clue) { return clue->labels[at] == chosen; })) {
            ++held;
        } else if (std::ranges::any_of(set, [&](const Clue* clue) { return clue->texts.contains(chosen); })) {
            ++lacking;
        }
    }
    return 4 * held >= 3 * evidence.draws.size() && 200 * lacking <= held;
}

void doubt_options(const Import& import, const Evidence& evidence) {
    for (const Clues& set : evidence.options.empty() ? evidence.option_sets() : std::vector<Clues>()) {
        if (!holds_every_choice(set, evidence)) continue;
        for (std::size_t at = 0; at < evidence.draws.size(); ++at) {
            const auto offered = std::ranges::count_if(set, [&](const Clue* clue) { return clue->labels[at] >= 0; });
            if (offered == 0 || offered >= evidence.draws[at].decks) continue;
            doubt({{"If they name the decks on offer", {column_flag("options", names_text(set, ","))}}, harmless(set)},
                  "{}: columns {} hold the choice on every row, so only some of the {} decks seem to be on offer at a "
                  "time.",
                  import.place(evidence.draws[at].row), names_text(set, " and "), evidence.draws[at].decks);
        }
    }
}

// Whether the runs of a column's values have fewer decks each than the games as they are read now.
bool has_decks_by_run(const Clue& clue, const Evidence& evidence) {
    Games runs;
    double now = 0;
    for (std::size_t at = 0; at < evidence.draws.size(); ++at) {
        const Draw& draw = evidence.draws[at];
        if (draw.opens || clue.labels[at] != clue.labels[at - 1]) {
            runs.all.push_back({draw.person, clue.labels[at]});
            now += draw.decks;
        }
        runs.all.back().add(draw.chosen);
    }
    runs.find_decks(evidence.labels);
    double then = 0;
    for (const Game& run : runs.all) then += run.decks;
    const auto with_choice = std::ranges::count_if(runs.all, [](const Game& run) { return run.chosen.size() > 1; });
    const auto brief = std::ranges::count_if(runs.all, [](const Game& run) { return run.draws < 4; });
    return runs.differ && then < 0.85 * now && 10 * brief < std::ssize(runs.all) &&
           5 * with_choice >= 3 * std::ssize(runs.all);
}

// Whether most people leave a set of decks for another, never to return. The row is that of the first such change.
std::optional<std::size_t> change_of_decks(const Evidence& evidence) {
    constexpr std::size_t least_draws = 8;
    std::vector<std::size_t> changes;
    std::size_t games = 0;
    for (std::size_t from = 0, to = 0; from < evidence.draws.size(); from = to, ++games) {
        std::map<int, std::size_t> last;
        for (to = from; to < evidence.draws.size() && (to == from || !evidence.draws[to].opens); ++to)
            last[evidence.draws[to].chosen] = to;
        std::set<int> met;
        for (std::size_t at = from, reach = from; at + least_draws < to; ++at) {
            met.insert(evidence.draws[at].chosen);
            reach = std::max(reach, last[evidence.draws[at].chosen]);
            if (reach > at || at + 1 < from + least_draws || met.size() < 2 || met.size() + 2 > last.size()) continue;
            changes.push_back(evidence.draws[at + 1].row);
            break;
        }
    }
    return 2 * changes.size() > games ? std::optional(changes[0]) : std::nullopt;
}

void doubt_new_decks(const Import& import, const Evidence& evidence) {
    if (decks_are_stated(import)) return;
    Clues slow;
    for (const Clue& clue : evidence.clues) {
        if (clue.change_rate <= 0.25) slow.push_back(&clue);
    }
    std::ranges::stable_sort(slow, {}, [](const Clue* clue) {
        return std::pair(piece_named(clue->name()) != Piece::game, clue->change_rate);
    });
    const Fix all_on_offer{"If all of them were on offer throughout",
                           {{decks_flag, {std::to_string(evidence.draws[0].decks)}}}};
    for (const Clue* clue : slow) {
        if (!has_decks_by_run(*clue, evidence)) continue;
        Fixes fixes{game_fix(*import.source, clue->name()), all_on_offer};
        if (evidence.comes_back(*clue)) fixes.insert(fixes.begin(), set_fix(*clue));
        doubt(fixes, "{}: the choices differ from one {} to the next, so each seems to have decks of its own.",
              import.first_file(), clue->name());
    }
    if (const auto row = change_of_decks(evidence))
        doubt({all_on_offer},
              "{}: from here on, none of the earlier decks is chosen again, and so it goes for most people. If a new "
              "game starts, add a column called game that numbers them.",
              import.place(*row));
}

// By its name, or by amounts that the deck sets and that come only now and then.
bool holds_losses(const Clue& clue, const Evidence& evidence) {
    std::map<int, Sample> by_deck;
    Sample amounts;
    for (std::size_t at = 0; at < clue.labels.size(); ++at) {
        const auto amount = clue.labels[at] < 0 ? 0 : to_number(canonical(clue.texts.at(clue.labels[at])));
        if (!amount) return false;
        if (*amount != 0) by_deck[evidence.choice.labels[at]].push_back(amounts.emplace_back(*amount));
    }
    if (amounts.size() < 3 || quantile(amounts, 0) * quantile(amounts, 1) < 0 || evidence.tells_reward(clue))
        return false;
    if (clue.has_word("total cumulative cum sum prob probability p count")) return false;
    if (clue.has_word("loss losses lost lose penalty penalties punishment punish fine cost") && clue.change_rate > 0.05)
        return true;
    std::vector<Sample> groups;
    for (auto& [deck, own] : by_deck) groups.push_back(std::move(own));
    const bool now_and_then =
        4 * amounts.size() < 3 * clue.labels.size() && clue.change_rate > 0.1 && !evidence.follows_choice(clue);
    return now_and_then && amounts.size() >= 20 && groups.size() > 1 && !(anova(groups, false).eta_squared < 0.6) &&
           clue.texts.size() > 2;
}

void doubt_losses(const Import& import, const Evidence& evidence) {
    const Column& reward = import.data.trials["reward"];
    if (import.source->of("loss") != nullptr || import.reading().names("loss")) return;
    if (std::ranges::any_of(evidence.draws, [&](const Draw& draw) { return reward.number(draw.row) < 0; })) return;
    const std::string gains = import.source->header_of(import.source->of("reward") != nullptr ? "reward" : "gain");
    for (const Clue& clue : evidence.clues) {
        if (holds_losses(clue, evidence))
            doubt({{"If it does", {column_flag("gain", gains), column_flag("loss", clue.name())}}, harmless({&clue})},
                  "{}: {} is never negative, and column {} seems to hold losses that it leaves out.",
                  import.first_file(), gains, clue.name());
    }
}

}  // namespace

void doubt_plain_signs(const Import& import, const Evidence& evidence) {
    if (evidence.draws.empty()) return;
    doubt_losses(import, evidence);
    doubt_forced_trials(import, evidence);
    doubt_options(import, evidence);
    doubt_new_decks(import, evidence);
}

}  // namespace stakes::bandit
