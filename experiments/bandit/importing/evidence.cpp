#include "experiments/bandit/importing/evidence.hpp"

#include <algorithm>

#include "experiments/bandit/fitting/decks.hpp"
#include "experiments/bandit/importing/steps.hpp"

namespace stakes::bandit {
namespace {

// Enough to decide by, and few enough that a large file takes no longer.
constexpr std::size_t most_draws = 12'000;
constexpr std::size_t most_clues = 300;

constexpr std::string_view side_words = "left right l r top bottom middle centre center a b c first second";

Names stem_of(const Clue& clue) {
    Names words = words_of(clue.name());
    std::erase_if(words, [](const std::string& word) { return is_among(word, side_words); });
    return words;
}

bool could_be_offered_together(const Clue& one, const Clue& other) {
    const auto shared =
        std::ranges::count_if(one.texts, [&](const auto& entry) { return other.texts.contains(entry.first); });
    const bool alike = 2 * static_cast<std::size_t>(shared) >= std::max(one.texts.size(), other.texts.size()) ||
                       stem_of(one) == stem_of(other);
    for (std::size_t at = 0; alike && at < one.labels.size(); ++at) {
        if (one.labels[at] >= 0 && one.labels[at] == other.labels[at]) return false;
    }
    return alike;
}

Sample amounts_of(const Clue& clue) {
    std::map<int, double> numbers{{-1, 0}};
    for (const auto& [label, text] : clue.texts) {
        const auto number = loose_number(text);
        if (!number) return {};
        numbers[label] = *number;
    }
    Sample all;
    for (const int label : clue.labels) all.push_back(numbers[label]);
    return all;
}

}  // namespace

std::string deck_key(const std::string& name) {
    const Path path = fold(replace_all(name, "\\", "/"));
    return is_among(path.extension().string(), ".png .jpg .jpeg .gif .bmp .svg .tif .tiff .webp") ? path.stem().string()
                                                                                                  : canonical(name);
}

bool Clue::has_word(std::string_view words) const {
    return std::ranges::any_of(words_of(name()), [&](const std::string& word) { return is_among(word, words); });
}

std::map<int, double> Clue::shares() const {
    std::map<int, double> all;
    for (const int label : labels) all[label] += 1 / static_cast<double>(labels.size());
    return all;
}

bool Clue::is_shuffled() const {
    double by_chance = 1;
    for (const auto& [label, share] : shares()) by_chance -= share * share;
    return by_chance > 0.4 && change_rate > 0.8 * std::min(by_chance, 0.75);
}

Evidence::Evidence(const Import& import) {
    const Dataset& data = import.data;
    const std::size_t step = 1 + (data.trials.rows() - 1) / most_draws;
    for (std::size_t index = 0; index < data.people.size() && draws.size() < 2 * most_draws; index += step)
        add_person(import, static_cast<int>(index));
    give_rewards(draws, rewards);
    RowList rows;
    RowList source_rows;
    for (const Draw& draw : draws) {
        rows.push_back(draw.row);
        source_rows.push_back(import.rows[draw.row]);
    }
    choice = clue_from(data.trials["choice"], rows);
    choice.column = import.source->of("choice");
    for (const Place& place : places_in(data.trials)) {
        if (place.option == nullptr) continue;
        options.push_back(clue_from(*place.option, rows));
        options.back().column = import.source->of(place.option->name);
    }
    for (std::size_t at = 0; at < draws.size(); ++at) {
        draws[at].chosen = choice.labels[at];
        for (const Clue& option : options) {
            if (option.labels[at] >= 0) draws[at].offered.push_back(option.labels[at]);
        }
    }
    for (const FileColumn* column : import.source->spare()) {
        if (clues.size() == most_clues || 2 * column->levels().size() > import.source->rows()) continue;
        Clue clue = clue_from(*column, source_rows);
        clue.column = column;
        clue.is_unused = true;
        clue.amounts = amounts_of(clue);
        if (clue.change_rate > 0) clues.push_back(std::move(clue));
    }
    labels = static_cast<int>(label_of_.size());
}

void Evidence::add_person(const Import& import, int index) {
    const Table& trials = import.data.trials;
    Person person = import.data.people[index];
    person.count = std::min(person.count, most_draws);
    const Column& chosen = trials["choice"];
    const Column* game = trials.find("game");
    const Column* context = trials.find("context");
    const Sample forced = import.data.numbers(person, "forced");
    const Sample decks = import.data.numbers(person, "decks");
    const Sample own_rewards = import.data.numbers(person, "reward");
    for (std::size_t at = 0; at < person.count; ++at) {
        const std::size_t row = person.first + at;
        if (chosen.empty(row)) continue;
        const bool is_new = draws.empty() || draws.back().person != index;
        draws.push_back({.row = row,
                         .person = index,
                         .opens = is_new || (game != nullptr && game->level(row) != game->level(draws.back().row)),
                         .scored = forced[at] != 1,
                         .context = context == nullptr ? 0 : context->level(row),
                         .decks = static_cast<int>(decks[at])});
        rewards.push_back(own_rewards[at]);
    }
}

Clue Evidence::clue_from(const Column& cells, const RowList& rows) {
    constexpr int unread = -2;
    Clue clue;
    std::vector<int> by_level(cells.levels().size(), unread);
    double steps = 0;
    for (std::size_t at = 0; at < rows.size(); ++at) {
        const int level = cells.level(rows[at]);
        if (level >= 0 && by_level[level] == unread) {
            const std::string& text = cells.levels()[level];
            by_level[level] =
                is_blank_code(text) ? -1 : label_of_.emplace(deck_key(text), label_of_.size()).first->second;
            if (by_level[level] >= 0) clue.texts.emplace(by_level[level], text);
        }
        clue.labels.push_back(level < 0 ? -1 : by_level[level]);
        clue.filled += clue.labels[at] >= 0 ? 1 : 0;
        if (draws[at].opens) continue;
        ++steps;
        clue.change_rate += clue.labels[at] != clue.labels[at - 1] ? 1 : 0;
    }
    clue.change_rate /= std::max(1.0, steps);
    clue.filled /= std::max(1.0, static_cast<double>(rows.size()));
    return clue;
}

std::vector<Clues> Evidence::option_sets() const {
    Clues left;
    for (const Clue& clue : clues) {
        if (clue.filled >= 0.25 && 4 * clue.texts.size() <= draws.size()) left.push_back(&clue);
    }
    std::vector<Clues> sets;
    while (!left.empty()) {
        Clues set{left[0]};
        for (const Clue* other : std::span(left).subspan(1)) {
            if (std::ranges::all_of(set,
                                    [&](const Clue* member) { return could_be_offered_together(*member, *other); }))
                set.push_back(other);
        }
        std::erase_if(left, [&](const Clue* clue) { return std::ranges::count(set, clue) > 0; });
        std::ranges::stable_sort(set, {}, [](const Clue* clue) {
            return clue->has_word("left l top") ? 0 : clue->has_word("right r bottom") ? 2 : 1;
        });
        if (set.size() == 1 && could_be_offered_together(choice, *set[0])) set.insert(set.begin(), &choice);
        if (set.size() > 1) sets.push_back(std::move(set));
    }
    return sets;
}

bool Evidence::tells_reward(const Clue& clue) const {
    struct Seen {
        std::map<int, double> reward_of;
        Limits rewards{missing, missing};
        std::size_t draws = 0;
        bool tells = true;
        bool equals = true;
    };
    const Sample& amounts = clue.amounts;
    std::map<int, Seen> by_choice;
    std::map<double, int> label_for;
    bool is_told = true;
    for (std::size_t at = 0; at < draws.size(); ++at) {
        if (std::isnan(rewards[at])) continue;
        Seen& seen = by_choice[choice.labels[at]];
        seen.tells = seen.tells && seen.reward_of.emplace(clue.labels[at], rewards[at]).first->second == rewards[at];
        widen(seen.rewards, rewards[at]);
        seen.equals = seen.equals && !amounts.empty() && amounts[at] == rewards[at];
        ++seen.draws;
        is_told = is_told && label_for.emplace(rewards[at], clue.labels[at]).first->second == clue.labels[at];
    }
    return (is_told && 2 * label_for.size() < draws.size()) || std::ranges::any_of(by_choice, [](const auto& entry) {
               const Seen& seen = entry.second;
               return seen.tells && seen.rewards.least < seen.rewards.most &&
                      (seen.equals || seen.draws >= 4 * seen.reward_of.size());
           });
}

bool Evidence::follows_choice(const Clue& clue, double hardly) const {
    std::array<Sample, 2> changes;  // where the choice stayed, and where it changed
    for (std::size_t at = 1; at < draws.size(); ++at) {
        if (!draws[at].opens)
            changes.at(choice.labels[at] != choice.labels[at - 1] ? 1 : 0)
                .push_back(clue.labels[at] != clue.labels[at - 1] ? 1 : 0);
    }
    return mean(changes[1]) > 0.2 && mean(changes[0]) < hardly * mean(changes[1]);
}

bool Evidence::tells_switch(const Clue& clue) const {
    std::map<int, std::array<std::size_t, 2>> counts;  // by label: stays and switches
    for (std::size_t at = 1; at < draws.size(); ++at) {
        if (!draws[at].opens) ++counts[clue.labels[at]].at(choice.labels[at] != choice.labels[at - 1] ? 1 : 0);
    }
    std::size_t untold = 0;
    std::array<std::size_t, 2> all{};
    for (const auto& [label, own] : counts) {
        untold += std::ranges::min(own);
        all = {all[0] + own[0], all[1] + own[1]};
    }
    return 5 * untold < std::ranges::min(all);
}

bool Evidence::comes_back(const Clue& clue) const {
    std::set<int> met;
    for (std::size_t at = 0; at < draws.size(); ++at) {
        if (draws[at].opens) met.clear();
        if ((met.empty() || clue.labels[at] != clue.labels[at - 1]) && !met.insert(clue.labels[at]).second) return true;
    }
    return false;
}

std::string names_text(const Clues& clues, std::string_view separator) {
    Names names;
    for (const Clue* clue : clues) names.push_back(clue->name());
    return join(names, separator);
}

Fix harmless(const Clues& clues) {
    Fix fix{"If the trials are right as they are read"};
    for (const Clue* clue : clues) {
        if (clue->is_unused) fix.flags.push_back(ignore_flag(clue->name()));
    }
    return fix;
}

Fix set_fix(const Clue& clue) {
    return {fmt::format("If each {} is a set of decks on offer", clue.name()), {column_flag("options", clue.name())}};
}

}  // namespace stakes::bandit
