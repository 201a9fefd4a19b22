#include "experiments/bandit/importing/games.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace stakes::bandit {
namespace {

// Labels that were ever chosen in one game belong together.
class Kinship {
public:
    Kinship(std::span<const Game> games, int labels) : parent_(labels) {
        std::iota(parent_.begin(), parent_.end(), 0);
        for (const Game& game : games) {
            for (const int label : game.chosen) parent_[root(label)] = root(game.chosen[0]);
        }
    }

    int root(int label) {
        while (parent_[label] != label) label = parent_[label] = parent_[parent_[label]];
        return label;
    }

private:
    std::vector<int> parent_;
};

struct Family {
    std::set<int> labels;
    std::vector<Game*> games;
    std::size_t widest = 0;  // the most labels in one game

    // Whether each game has only some of the labels, as when pictures are dealt anew to people or blocks.
    bool is_dealt_out() const {
        if (labels.size() == widest || widest < 2) return false;
        std::size_t full = 0;
        std::size_t draws = 0;
        std::size_t later = 0;
        std::size_t fresh = 0;
        for (std::size_t at = 0; at < games.size(); ++at) {
            full += games[at]->chosen.size() == widest ? 1 : 0;
            draws += games[at]->draws;
            if (at == 0 || games[at]->person != games[at - 1]->person) continue;
            ++later;
            fresh +=
                std::ranges::find_first_of(games[at]->chosen, games[at - 1]->chosen) == games[at]->chosen.end() ? 1 : 0;
        }
        const bool mostly_full = labels.size() > widest + 1 ? 5 * full >= 3 * games.size()
                                                            : games.size() >= 6 && 10 * full >= 9 * games.size();
        const bool never_more = games.size() >= 4 && mostly_full && draws >= 4 * widest * games.size();
        return never_more || (later >= 4 && 10 * fresh >= 9 * later);
    }
};

// A game or context in which nobody, over many draws, took some of the usual decks did not have them.
void narrow_by_kind(Games& games) {
    struct Kind {
        std::set<int> labels;
        std::size_t draws = 0;
        std::vector<Game*> games;
    };
    std::map<std::pair<int, int>, Kind> kinds;
    for (Game& game : games.all) {
        if (game.kind < 0 || game.family < 0) continue;
        Kind& kind = kinds[{game.kind, game.family}];
        kind.labels.insert(game.chosen.begin(), game.chosen.end());
        kind.draws += game.draws;
        kind.games.push_back(&game);
    }
    for (const auto& [key, kind] : kinds) {
        const std::size_t usual = kind.games[0]->decks;
        if (kind.labels.size() < 2 || kind.labels.size() >= usual || kind.games.size() < 4 || kind.draws < 20 * usual)
            continue;
        for (Game* game : kind.games)
            std::tie(game->decks, game->family) = std::pair(kind.labels.size(), games.families.size());
        games.families.emplace_back(kind.labels.begin(), kind.labels.end());
        games.differ = true;
    }
}

}  // namespace

void Game::add(int label) {
    constexpr std::size_t beyond_any_limit = 1000;
    ++draws;
    if (chosen.size() < beyond_any_limit && std::ranges::find(chosen, label) == chosen.end()) chosen.push_back(label);
}

void Games::find_decks(int labels) {
    Kinship kinship(all, labels);
    std::map<int, Family> by_root;
    std::set<int> every_label;
    std::size_t widest = 0;
    for (Game& game : all) {
        Family& family = by_root[kinship.root(game.chosen[0])];
        family.labels.insert(game.chosen.begin(), game.chosen.end());
        every_label.insert(game.chosen.begin(), game.chosen.end());
        family.games.push_back(&game);
        family.widest = std::max(family.widest, game.chosen.size());
        widest = std::max(widest, game.chosen.size());
    }
    // A label that stands alone is someone who kept to one deck, and shows no set of its own.
    const auto sets = std::ranges::count_if(by_root, [](const auto& entry) { return entry.second.widest > 1; });
    differ = sets > 1 || std::ranges::any_of(by_root, [](const auto& entry) { return entry.second.is_dealt_out(); });
    if (!differ) {
        by_root = {{0, {every_label, {}, widest}}};
        for (Game& game : all) by_root[0].games.push_back(&game);
    }
    for (const auto& [root, family] : by_root) {
        const bool is_known = family.games.size() >= 4 && family.widest > 1;
        const bool dealt_out = differ && family.is_dealt_out();
        const std::size_t seen = dealt_out ? family.widest : family.labels.size();
        const std::size_t decks = is_known ? seen : std::max(seen, widest);
        for (Game* game : family.games)
            std::tie(game->decks, game->family) = std::pair(decks, dealt_out ? -1 : std::ssize(families));
        families.emplace_back(family.labels.begin(), family.labels.end());
    }
    narrow_by_kind(*this);
}

Games games_in(const Dataset& data) {
    const Column& choice = data.trials["choice"];
    const Column* game = data.trials.find("game");
    const Column* context = data.trials.find("context");
    Games games{.of_row = std::vector<int>(choice.size(), -1)};
    for (int index = 0; index < std::ssize(data.people); ++index) {
        const Person& person = data.people[index];
        std::map<int, int> open;  // by context
        int current = -1;
        for (std::size_t row = person.first; row < person.first + person.count; ++row) {
            if (choice.empty(row)) continue;
            if (game != nullptr && std::exchange(current, game->level(row)) != game->level(row)) open.clear();
            const int kind = context != nullptr ? context->level(row) : current;
            const auto [own, fresh] = open.try_emplace(kind, games.all.size());
            if (fresh) games.all.push_back({index, kind});
            games.all[games.of_row[row] = own->second].add(choice.level(row));
        }
    }
    games.find_decks(static_cast<int>(choice.levels().size()));
    return games;
}

}  // namespace stakes::bandit
