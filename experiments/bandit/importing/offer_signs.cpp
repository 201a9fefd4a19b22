#include <algorithm>

#include "engine/importing/splitting.hpp"
#include "experiments/bandit/importing/rivals.hpp"
#include "experiments/bandit/importing/steps.hpp"

namespace stakes::bandit {
namespace {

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

// A column may name one deck that was not chosen though all were on offer.
bool is_any_other_deck(const Clue& clue, const Evidence& evidence) {
    std::vector<Draw> draws = evidence.draws;
    for (std::size_t at = 0; at < draws.size(); ++at) draws[at].offered = {draws[at].chosen, clue.labels[at]};
    return support_for(draws).choices - support_for(evidence.draws).choices < clear_loss;
}

void doubt_options(const Import& import, const Evidence& evidence) {
    for (const Clues& set : evidence.options.empty() ? evidence.option_sets() : std::vector<Clues>()) {
        if (!holds_every_choice(set, evidence) || (set[0] == &evidence.choice && is_any_other_deck(*set[1], evidence)))
            continue;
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

// Whether it is 1 whenever that deck is chosen, and either 0 or 1 when it is not.
bool says_if_offered(const Clue& clue, int deck, const Evidence& evidence) {
    const Sample marks = clue.texts.size() <= 2 ? clue.amounts : Sample();
    std::array<std::size_t, 2> otherwise{};
    for (std::size_t at = 0; at < marks.size(); ++at) {
        if (marks[at] != 1 && (marks[at] != 0 || evidence.choice.labels[at] == deck)) return false;
        if (evidence.choice.labels[at] != deck) ++otherwise.at(marks[at] == 1 ? 1 : 0);
    }
    return 20 * std::ranges::min(otherwise) > marks.size();
}

void doubt_marks_of_offer(const Import& import, const Evidence& evidence) {
    Clues marks;
    Fix fix{"If they say which decks were on offer"};
    for (const auto& [deck, name] : evidence.choice.texts) {
        const auto found = std::ranges::find_if(evidence.clues, [&, own = deck](const Clue& clue) {
            return std::ranges::count(marks, &clue) == 0 && says_if_offered(clue, own, evidence);
        });
        if (found == evidence.clues.end()) return;
        marks.push_back(&*found);
        fix.flags.push_back(recode_flag(found->name(), {"1=" + name, "0="}));
    }
    fix.flags.push_back(column_flag("options", names_text(marks, ",")));
    doubt({fix, harmless(marks)}, "{}: no deck is ever chosen where its column among {} is 0.", import.first_file(),
          names_text(marks, ", "));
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

}  // namespace

void doubt_decks_on_offer(const Import& import, const Evidence& evidence) {
    doubt_options(import, evidence);
    if (evidence.options.empty() && evidence.choice.texts.size() > 2) doubt_marks_of_offer(import, evidence);
    doubt_new_decks(import, evidence);
}

}  // namespace stakes::bandit
