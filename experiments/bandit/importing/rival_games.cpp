#include <algorithm>

#include "engine/importing/splitting.hpp"
#include "experiments/bandit/importing/rivals.hpp"
#include "experiments/bandit/importing/steps.hpp"

namespace stakes::bandit {
namespace {

constexpr std::string_view words_for_sets = "pair pairs context cue state stimulus stimuli stim set options offer";

constexpr double next_to_never = 0.01;

// Whether its values are about equally frequent, by their entropy.
bool is_balanced(const Clue& clue) {
    const std::map<int, double> shares = clue.shares();
    double entropy = 0;
    for (const auto& [label, share] : shares) entropy -= share * std::log(share);
    return entropy > 0.92 * std::log(shares.size());
}

// What was chosen says nothing of the next trial's set, as it does of a class of decks such as the good ones.
void try_as_sets(Rivals& rivals, const Clue& clue) {
    const std::vector<Draw>& draws = rivals.evidence->draws;
    if (!clue.is_shuffled()) return;
    std::map<int, std::set<int>> sets;
    std::map<int, std::size_t> counts;
    for (std::size_t at = 0; at < draws.size(); ++at) {
        sets[clue.labels[at]].insert(draws[at].chosen);
        ++counts[clue.labels[at]];
    }
    std::size_t narrowed = 0;
    std::size_t single = 0;
    for (std::size_t at = 0; at < draws.size(); ++at) {
        const std::size_t size = sets[clue.labels[at]].size();
        single += size == 1 ? 1 : 0;
        narrowed += size > 1 && std::cmp_less(size, draws[at].decks) && counts[clue.labels[at]] >= 5 * size ? 1 : 0;
    }
    const bool named = clue.has_word(words_for_sets);
    if (3 * narrowed < draws.size() || (!named && 10 * single > draws.size()) ||
        (!clue.amounts.empty() && clue.has_word("net gain gains win")))
        return;
    const Support support = rivals.support_if([&](Draw& draw, std::size_t at) {
        draw.offered.assign(sets[clue.labels[at]].begin(), sets[clue.labels[at]].end());
    });
    const double lead = rivals.lead_of(support);
    if (named ? rivals.is_no_worse(support) : lead >= rivals.least_lead())
        rivals.add(lead, fmt::format("each value of {} has only some of the choices", clue.name()), {set_fix(clue)},
                   {&clue});
}

// A context is dealt before the choice, so it follows neither that nor the one before.
void try_as_context(Rivals& rivals, const Clue& clue) {
    // Keen learners of pairs with opposite answers change their choice with the pair, but not as slavishly as that.
    constexpr double slavishly = 0.1;
    const Evidence& evidence = *rivals.evidence;
    if (rivals.import->reading().names("context") || !evidence.comes_back(clue)) return;
    if (clue.has_word(words_for_cards) || clue.has_word(words_for_accuracy) ||
        evidence.follows_choice(clue, next_to_never))
        return;
    const bool named = clue.has_word(words_for_sets);
    if (!named && (!clue.is_shuffled() || !is_balanced(clue) || evidence.follows_choice(clue, slavishly) ||
                   evidence.tells_switch(clue)))
        return;
    const Support support = rivals.support_if(
        [&](Draw& draw, std::size_t at) { draw.context = draw.context * evidence.labels + clue.labels[at]; });
    const bool is_plain = named && clue.is_shuffled() && !evidence.follows_choice(clue) && evidence.options.empty();
    const double lead = rivals.lead_of(support);
    if (is_plain ? !rivals.is_no_worse(support) : lead < rivals.least_lead()) return;
    if (!named && support.choices < 2 * rivals.present.choices && evidence.tells_reward(clue)) return;
    rivals.add(lead + (is_plain ? clear_lead / 2 : 0),
               fmt::format("people seem to have learnt about each value of {} separately", clue.name()),
               {{fmt::format("If each {} has decks of its own", clue.name()), {column_flag("context", clue.name())}}},
               {&clue});
}

// Forgetting makes any fresh start look good, so it is weighed against one halfway through each run.
void try_as_game(Rivals& rivals, const Clue& clue) {
    constexpr double lead_per_game = 0.5;
    const Import& import = *rivals.import;
    const std::vector<Draw>& draws = rivals.evidence->draws;
    if (clue.change_rate > 0.25 || rivals.evidence->follows_choice(clue, next_to_never) ||
        clue.has_word(words_for_cards) || import.reading().column_for("game") == "")
        return;
    std::vector<bool> starts(draws.size());
    std::vector<bool> halfway(draws.size());
    std::size_t brief = 0;
    for (std::size_t at = 0, from = 0; at < draws.size(); ++at) {
        starts[at] = !draws[at].opens && clue.labels[at] != clue.labels[at - 1];
        if (starts[at]) halfway[(from + at + 1) / 2] = true;
        brief += starts[at] && at - from < 3 ? 1 : 0;
        if (starts[at] || draws[at].opens) from = at;
    }
    const auto count = static_cast<std::size_t>(std::ranges::count(starts, true));
    if (10 * brief > count) return;
    const auto restarted_at = [&](const std::vector<bool>& marks) {
        return rivals.lead_of(
            rivals.support_if([&](Draw& draw, std::size_t at) { draw.opens = draw.opens || marks[at]; }));
    };
    const double lead = restarted_at(starts);
    const double least = std::max(1.25 * clear_lead, lead_per_game * static_cast<double>(count));
    if (lead < least || lead - restarted_at(halfway) < least) return;
    Fixes fixes{game_fix(*import.source, clue.name())};
    const Piece named = piece_named(clue.name());
    if (named != Piece::game && named != Piece::task) {
        const Person& person = import.data.people[draws[std::ranges::find(starts, true) - starts.begin()].person];
        const auto rows = std::span(import.rows).subspan(person.first, person.count);
        fixes = ways_to_split(*import.source, *clue.column, {rows.begin(), rows.end()});
    }
    rivals.add(lead + (named == Piece::game ? 1 : 0),
               fmt::format("learning seems to start again whenever {} changes", clue.name()), fixes, {&clue});
}

// Whether the label is on each game's first draws, and on no later one.
bool opens_every_game(const Clue& clue, int label, const Evidence& evidence) {
    for (std::size_t at = 0; at < clue.labels.size(); ++at) {
        const bool has_it = clue.labels[at] == label;
        if (evidence.draws[at].opens ? !has_it : has_it && clue.labels[at - 1] != label) return false;
    }
    return clue.change_rate > 0.04;
}

// Forced trials follow a plan, so everyone has about as many.
void try_as_forced(Rivals& rivals, const Clue& clue) {
    const Evidence& evidence = *rivals.evidence;
    if (rivals.import->data.trials.find("forced") != nullptr || clue.texts.size() != 2) return;
    if (evidence.follows_choice(clue) || evidence.tells_switch(clue) || evidence.tells_reward(clue)) return;
    for (const auto& [label, text] : clue.texts) {
        std::map<int, double> counts;
        for (std::size_t at = 0; at < clue.labels.size(); ++at)
            counts[evidence.draws[at].person] += clue.labels[at] == label ? 1 : 0;
        Sample each;
        for (const auto& [person, count] : counts) each.push_back(count);
        if (each.size() < 3 || quantile(each, 0.75) > 1.5 * quantile(each, 0.25)) return;
        const double lead = rivals.lead_of(rivals.support_if(
            [&, marked = label](Draw& draw, std::size_t at) { draw.scored = clue.labels[at] != marked; }));
        const bool is_likely = clue.has_word("type") || opens_every_game(clue, label, evidence);
        if (lead >= rivals.least_lead() * (is_likely ? 0.3 : 1))
            rivals.add(lead, fmt::format("the choices follow the rewards, except where {} is {}", clue.name(), text),
                       {forced_fix(clue, {label})}, {&clue});
    }
}

}  // namespace

void try_sets(Rivals& rivals) {
    if (decks_are_stated(*rivals.import) || rivals.evidence->choice.texts.size() < 3) return;
    for (const Clue* clue : rivals.labels()) try_as_sets(rivals, *clue);
}

void try_other_games(Rivals& rivals) {
    for (const Clue* clue : rivals.labels()) {
        try_as_context(rivals, *clue);
        try_as_game(rivals, *clue);
        try_as_forced(rivals, *clue);
    }
}

}  // namespace stakes::bandit
