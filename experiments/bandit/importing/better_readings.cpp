#include <algorithm>
#include <numeric>

#include "engine/importing/splitting.hpp"
#include "experiments/bandit/importing/steps.hpp"

namespace stakes::bandit {
namespace {

// In log likelihood.
constexpr double clear_lead = 8;
// A large file would otherwise show any small way in which people differ from the probe.
constexpr double lead_per_draw = 0.01;
constexpr double lead_per_game = 0.4;
// Where a column's name already says what it is, only the opposite evidence clears it.
constexpr double clear_loss = -2;

constexpr std::string_view words_for_decks =
    "left right image img picture pic stim stimulus stimuli symbol shape fractal option card cue chosen choice picked "
    "selected deck arm";
constexpr std::string_view words_for_sets = "pair pairs context cue state stimulus stimuli stim set options offer";
constexpr std::string_view words_for_cards =
    "prob probability p mean mu value ev reward payoff outcome points amount magnitude best correct optimal";

struct Rival {
    double lead = 0;
    std::string cause;
    Fixes fixes;
    Clues clues;
};

class Rivals {
public:
    Rivals(const Import& import, const Evidence& evidence)
        : import_(&import),
          evidence_(&evidence),
          draws_(evidence.draws.size()),
          present_(support_for(evidence.draws)) {}

    // Where the choice itself is misread, nothing else can be judged yet.
    std::vector<Rival> find() {
        for (const Clues& set : evidence_->option_sets()) try_positions(set);
        try_options_in_use();
        if (!found_.empty()) return std::move(found_);
        for (const Clue& clue : evidence_->clues) {
            if (4 * clue.texts.size() > draws_ || clue.filled < 0.9) continue;
            const bool tells_reward = evidence_->tells_reward(clue);
            if (!evidence_->follows_choice(clue) && !tells_reward) {
                try_as_choice(clue);
                try_as_side(clue);
                try_as_forced(clue);
            }
            try_as_sets(clue);
            try_as_context(clue, tells_reward);
            try_as_game(clue);
        }
        return std::move(found_);
    }

private:
    template <class Change>
    Support support_if(Change change) const {
        std::vector<Draw> draws = evidence_->draws;
        for (std::size_t at = 0; at < draws_; ++at) change(draws[at], at);
        return support_for(draws);
    }

    double least_lead() const { return std::max(clear_lead, lead_per_draw * static_cast<double>(draws_)); }
    // As when the choice is a key while the decks change sides: as it is read now, it makes next to no sense.
    bool replaces_choice(const Support& other) const {
        return other.total() > 3 * std::max(0.0, present_.total()) + least_lead() && other.choices > present_.choices;
    }
    std::string choice_name() const { return evidence_->choice.name(); }

    // Tries each way of matching the keys to the places, and keeps the usual one unless another is clearly better.
    std::pair<Names, Support> best_positions(const Clues& places) const {
        Names keys;
        for (const auto& [label, text] : evidence_->choice.texts) keys.push_back(text);
        keys = from_left_to_right(keys);
        std::map<int, int> rank;
        for (const auto& [label, text] : evidence_->choice.texts) rank[label] = index_of(keys, text);
        std::vector<int> order(keys.size());
        std::iota(order.begin(), order.end(), 0);
        std::pair<Names, Support> best{{}, {-infinity}};
        do {
            const Support support = support_if([&](Draw& draw, std::size_t at) {
                draw.chosen = places[order[rank[draw.chosen]]]->labels[at];
                draw.offered.clear();
                for (const Clue* place : places) draw.offered.push_back(place->labels[at]);
            });
            if (support.choices <= best.second.choices + 3) continue;
            best = {keys, support};
            for (std::size_t key = 0; key < keys.size(); ++key) best.first[order[key]] = keys[key];
        } while (std::ranges::next_permutation(order).found);
        return best;
    }

    void try_positions(const Clues& set) {
        const auto could_be_deck = [](const Clue* clue) { return clue->is_unused && !clue->has_word(words_for_cards); };
        if (!evidence_->options.empty() || set.size() != evidence_->choice.texts.size() || set.size() > 4 ||
            !std::ranges::all_of(set, could_be_deck))
            return;
        const auto [keys, support] = best_positions(set);
        const double lead = support.choices - present_.choices;
        const bool named = set[0]->has_word(words_for_decks) && set[0]->change_rate > 0.2;
        if (lead < (named ? clear_loss : least_lead()) && !replaces_choice(support)) return;
        found_.push_back({lead,
                          fmt::format("{} seems to be a key or a side, while the decks in {} change places",
                                      choice_name(), names_text(set, " and ")),
                          {{fmt::format("If {} took the deck in {}", keys[0], set[0]->name()),
                            {column_flag("options", names_text(set, ",")), {positions_flag, {join(keys, ",")}}}}},
                          set});
    }

    // A choice of 1 may be the first option and not the deck called 1, and --positions may be the wrong way round.
    void try_options_in_use() {
        const std::vector<Clue>& options = evidence_->options;
        const Names given = import_->reading().words(positions_flag);
        if (options.size() != 2 || options[1].column == nullptr) return;
        Names keys = given.empty() ? Names() : split(given.back(), ',');
        Support support;
        if (given.empty() && evidence_->choice.texts.size() == 2) {
            std::tie(keys, support) = best_positions({options.data(), &options[1]});
        } else if (!given.empty()) {
            std::ranges::reverse(keys);
            support = support_if([](Draw& draw, std::size_t) {
                draw.chosen = draw.offered.front() + draw.offered.back() - draw.chosen;
            });
        }
        if (!replaces_choice(support)) return;
        found_.push_back({support.choices - present_.choices,
                          fmt::format("{} makes far more sense if {} stands for the option in {}", choice_name(),
                                      keys[0], options[0].name()),
                          {{"If it does", {{positions_flag, {join(keys, ",")}}}}}});
    }

    void try_as_choice(const Clue& clue) {
        if (!evidence_->options.empty() || clue.change_rate < (clue.has_word(words_for_decks) ? 0.03 : 0.12) ||
            clue.texts.size() > 64)
            return;
        const Support support = support_if([&](Draw& draw, std::size_t at) { draw.chosen = clue.labels[at]; });
        if (!replaces_choice(support)) return;
        found_.push_back(
            {support.choices - present_.choices + clear_lead,
             fmt::format("column {} goes with the rewards far better than {} does", clue.name(), choice_name()),
             {{"If it is the deck that was chosen", {column_flag("choice", clue.name())}}},
             {&clue}});
    }

    void try_as_side(const Clue& clue) {
        const std::map<int, std::string>& keys = evidence_->choice.texts;
        if (!evidence_->options.empty() || keys.size() != 2 || clue.texts.size() != 2 || clue.change_rate < 0.25)
            return;
        const Support support = support_if([&](Draw& draw, std::size_t at) {
            draw.chosen =
                (draw.chosen == keys.begin()->first) == (clue.labels[at] == clue.texts.begin()->first) ? 0 : 1;
        });
        if (!replaces_choice(support)) return;
        Names order = from_left_to_right({keys.begin()->second, keys.rbegin()->second});
        if (clue.has_word("right r")) std::ranges::reverse(order);
        found_.push_back({support.choices - present_.choices,
                          fmt::format("{} seems to be a key or a side, while column {} says where the decks are",
                                      choice_name(), clue.name()),
                          {{"If two decks change places with it",
                            {column_flag("options", clue.name()), {positions_flag, {join(order, ",")}}}}},
                          {&clue}});
    }

    // What was chosen says nothing of the next trial's set, as it does of a class of decks such as the good ones.
    void try_as_sets(const Clue& clue) {
        const double by_chance = 1 - 1 / static_cast<double>(clue.texts.size());
        if (decks_are_stated(*import_) || clue.change_rate < 0.8 * by_chance || evidence_->choice.texts.size() < 3)
            return;
        std::map<int, std::set<int>> sets;
        std::map<int, std::size_t> counts;
        for (std::size_t at = 0; at < draws_; ++at) {
            sets[clue.labels[at]].insert(evidence_->draws[at].chosen);
            ++counts[clue.labels[at]];
        }
        std::size_t narrowed = 0;
        for (std::size_t at = 0; at < draws_; ++at) {
            const std::size_t size = sets[clue.labels[at]].size();
            narrowed +=
                size > 1 && std::cmp_less(size, evidence_->draws[at].decks) && counts[clue.labels[at]] >= 5 * size ? 1
                                                                                                                   : 0;
        }
        if (3 * narrowed < draws_) return;
        const Support support = support_if([&](Draw& draw, std::size_t at) {
            draw.offered.assign(sets[clue.labels[at]].begin(), sets[clue.labels[at]].end());
        });
        if (support.choices - present_.choices < (clue.has_word(words_for_sets) ? clear_loss : clear_lead)) return;
        found_.push_back({support.choices - present_.choices + 2 * clear_lead,
                          fmt::format("each value of {} has only some of the choices", clue.name()),
                          {set_fix(clue)},
                          {&clue}});
    }

    void try_as_context(const Clue& clue, bool tells_reward) {
        if (import_->reading().names("context") || !evidence_->comes_back(clue)) return;
        // Keen learners of pairs with opposite answers change their choice with the pair, but not as slavishly as that.
        constexpr double slavishly = 0.1;
        if (evidence_->follows_choice(clue, slavishly) || (clue.change_rate < 0.15 && clue.has_word(words_for_cards)))
            return;
        const bool named = clue.has_word(words_for_sets) && clue.change_rate > 0.2 && !clue.has_word(words_for_cards) &&
                           !evidence_->follows_choice(clue) && evidence_->options.empty();
        const Support support = support_if(
            [&](Draw& draw, std::size_t at) { draw.context = draw.context * evidence_->labels + clue.labels[at]; });
        const double lead = support.choices - present_.choices;
        if (lead < (named ? clear_loss : least_lead()) ||
            (tells_reward && !named && support.choices < 2 * present_.choices))
            return;
        found_.push_back(
            {lead + (named ? clear_lead : 0),
             fmt::format("people seem to have learnt about each value of {} separately", clue.name()),
             {{fmt::format("If each {} has decks of its own", clue.name()), {column_flag("context", clue.name())}}},
             {&clue}});
    }

    // Forgetting makes any fresh start look good, so it is weighed against one halfway through each run.
    void try_as_game(const Clue& clue) {
        if (clue.change_rate > 0.25 || evidence_->follows_choice(clue, 0.01) ||
            import_->reading().column_for("game") == "")
            return;
        std::vector<bool> starts(draws_);
        std::vector<bool> halfway(draws_);
        double count = 0;
        for (std::size_t at = 0, from = 0; at < draws_; ++at) {
            starts[at] = !evidence_->draws[at].opens && clue.labels[at] != clue.labels[at - 1];
            if (starts[at]) halfway[(from + at + 1) / 2] = true;
            if (starts[at] || evidence_->draws[at].opens) from = at;
            count += starts[at] ? 1 : 0;
        }
        const auto restarted_at = [&](const std::vector<bool>& marks) {
            return support_if([&](Draw& draw, std::size_t at) { draw.opens = draw.opens || marks[at]; }).choices;
        };
        const double restarted = restarted_at(starts);
        const double least = std::max(clear_lead, lead_per_game * count);
        if (restarted - present_.choices < least || restarted - restarted_at(halfway) < least) return;
        Fixes fixes{game_fix(*import_->source, clue.name())};
        const Piece named = piece_named(clue.name());
        if (named != Piece::game && named != Piece::task) {
            const Person& person =
                import_->data.people[evidence_->draws[std::ranges::find(starts, true) - starts.begin()].person];
            const auto rows = std::span(import_->rows).subspan(person.first, person.count);
            fixes = ways_to_split(*import_->source, *clue.column, {rows.begin(), rows.end()});
        }
        found_.push_back({restarted - present_.choices + (named == Piece::game ? 1 : 0),
                          fmt::format("learning seems to start again whenever {} changes", clue.name()),
                          fixes,
                          {&clue}});
    }

    // Forced trials follow a plan, so everyone has as many.
    void try_as_forced(const Clue& clue) {
        if (import_->source->of("forced") != nullptr || clue.texts.size() != 2) return;
        for (const auto& [label, text] : clue.texts) {
            std::map<int, double> counts;
            for (std::size_t at = 0; at < draws_; ++at)
                counts[evidence_->draws[at].person] += clue.labels[at] == label ? 1 : 0;
            Sample each;
            for (const auto& [person, count] : counts) each.push_back(count);
            const double usual = quantile(each, 0.5);
            if (each.size() < 3 || quantile(each, 0.25) < 0.9 * usual || quantile(each, 0.75) > 1.1 * usual) return;
            const Support support = support_if(
                [&, marked = label](Draw& draw, std::size_t at) { draw.scored = clue.labels[at] != marked; });
            if (support.choices - present_.choices < least_lead()) continue;
            found_.push_back({support.choices - present_.choices,
                              fmt::format("the choices follow the rewards, except where {} is {}", clue.name(), text),
                              {forced_fix(clue, {label})},
                              {&clue}});
        }
    }

    const Import* import_;
    const Evidence* evidence_;
    std::size_t draws_;
    Support present_;
    std::vector<Rival> found_;
};

}  // namespace

void doubt_better_readings(const Import& import, const Evidence& evidence) {
    if (evidence.clues.empty() && evidence.options.empty()) return;
    std::vector<Rival> rivals = Rivals(import, evidence).find();
    if (rivals.empty()) return;
    std::ranges::stable_sort(rivals, std::greater(), &Rival::lead);
    Fixes fixes = rivals[0].fixes;
    for (std::size_t at = 1; at < rivals.size() && fixes.size() < 3; ++at) {
        if (rivals[at].clues == rivals[0].clues) fixes.push_back(rivals[at].fixes[0]);
    }
    if (!rivals[0].clues.empty()) fixes.push_back(harmless(rivals[0].clues));
    doubt(fixes, "{}: {}.", import.first_file(), rivals[0].cause);
}

}  // namespace stakes::bandit
