#include "experiments/bandit/fitting/choices.hpp"

#include <algorithm>

#include "experiments/bandit/fitting/decks.hpp"

namespace stakes::bandit {
namespace {

using Rows = std::span<const std::size_t>;

class ChoiceReader {
public:
    ChoiceReader(const Dataset& data, const Person& person, const formula::Model* model)
        : data_(&data),
          person_(&person),
          choice_(&data.trials["choice"]),
          reward_(&data.trials["reward"]),
          gain_(data.trials.find("gain")),
          forced_(data.trials.find("forced")),
          places_(places_in(data.trials)),
          in_order_(model != nullptr && model->reads_places) {
        for (std::size_t at = 0; model != nullptr && at < model->columns.size(); ++at)
            columns_.push_back(&data.trials[data_column(model->columns[at].name)]);
    }

    Choices read(const FitSettings& settings) {
        made_.settings = settings;
        std::vector<std::size_t> rows;
        for (std::size_t row = person_->first; row < person_->first + person_->count; ++row) {
            if (!choice_->empty(row)) rows.push_back(row);
        }
        if (rows.empty()) return std::move(made_);
        made_.range = {data_->trials["reward_min"].number(rows[0]), data_->trials["reward_max"].number(rows[0])};
        const Column& stated = data_->trials["decks"];
        Names usual;
        int counted = 0;  // the decks in `usual`
        const Column* game = data_->trials.find("game");
        for (auto from = rows.begin(); from != rows.end();) {
            const auto to = std::find_if(from, rows.end(), [&](std::size_t row) {
                return game != nullptr && game->level(row) != game->level(*from);
            });
            if (names_options(places_)) {
                add_game({from, to}, static_cast<int>(made_.decks.emplace_back(offered_in({from, to})).size()));
            } else {
                const int count = stated.value(*from).integer();
                if (has_own_decks(count) || count != counted)
                    usual = usual_decks(has_own_decks(count) ? Rows(from, to) : rows, count);
                counted = count;
                made_.decks.push_back(usual);
                add_game({from, to}, count);
            }
            from = to;
        }
        made_.series = builder_.finish();
        return std::move(made_);
    }

private:
    // A file has more names than a game has decks if people or games have their own.
    bool has_own_decks(int stated) const { return data_->imported && std::ssize(choice_->levels()) > stated; }

    Names usual_decks(Rows rows, int stated) {
        Names met;
        for (const std::size_t row : rows) {
            const std::string& deck = choice_->levels()[choice_->level(row)];
            if (index_of(met, deck) < 0) met.push_back(deck);
        }
        sorted_ = decks_in_order(has_own_decks(stated) ? met
                                 : data_->imported     ? choice_->levels()
                                                       : names_of(design_of(*person_->design).decks),
                                 stated);
        add_missing(met, sorted_);
        return in_order_ ? sorted_ : met;
    }

    Names offered_in(Rows rows) const {
        Names decks;
        for (const std::size_t row : rows) {
            for (const Place& place : places_) {
                const std::string* option = place.deck_in(row);
                if (option != nullptr && index_of(decks, *option) < 0) decks.push_back(*option);
            }
        }
        if (in_order_) sort_decks(decks);
        return decks;
    }

    void add_event(const formula::Situation& situation, std::span<const double> numbers, std::size_t row) {
        builder_.add(situation, numbers);
        made_.origins.push_back({static_cast<int>(row - person_->first), static_cast<int>(made_.decks.size()) - 1});
    }

    void add_game(Rows rows, int decks) {
        const auto first_card = std::ranges::find_if(rows, [&](std::size_t row) { return !reward_->empty(row); });
        add_event({.options = decks, .opens = true},
                  game_numbers(made_.range, made_.settings,
                               first_card == rows.end() ? missing : reward_->number(*first_card)),
                  rows[0]);
        for (int trial = 0; const std::size_t row : rows) {
            formula::Situation situation{
                .options = decks,
                .scored = forced_ == nullptr || forced_->number(row) != 1,
                .learns = !reward_->empty(row),
                .chosen = index_of(made_.decks.back(), choice_->levels()[choice_->level(row)])};
            const auto own =
                trial_numbers(++trial, reward_->number(row), gain_ == nullptr ? missing : gain_->number(row));
            numbers_.assign(own.begin(), own.end());
            for (const Column* column : columns_) numbers_.push_back(column->number(row));
            numbers_.push_back(reward_->number(row));
            if (!places_.empty()) add_places(row, situation);
            add_event(situation, numbers_, row);
        }
    }

    // Without columns of options, the outcomes are the decks', in their order.
    void add_places(std::size_t row, formula::Situation& situation) {
        std::map<int, double> cards;
        for (int at = 0; at < std::ssize(places_); ++at) {
            const Place& place = places_[at];
            const std::string* option = at < std::ssize(sorted_) ? &sorted_[at] : place.deck_in(row);
            if (option == nullptr) continue;
            cards[index_of(made_.decks.back(), *option)] =
                place.outcome == nullptr ? missing : place.outcome->number(row);
        }
        for (const auto& [deck, card] : cards) {
            if (names_options(places_) && std::ssize(cards) < situation.options) situation.offered.push_back(deck);
            if (deck == situation.chosen || std::isnan(card) || !situation.learns) continue;
            situation.also_seen.push_back(deck);
            numbers_.push_back(card);
        }
    }

    const Dataset* data_;
    const Person* person_;
    const Column* choice_;
    const Column* reward_;
    const Column* gain_;
    const Column* forced_;
    std::vector<Place> places_;
    bool in_order_;
    Names sorted_;  // the decks, unless columns name those on offer
    std::vector<const Column*> columns_;
    formula::SeriesBuilder builder_;
    Sample numbers_;
    Choices made_;
};

}  // namespace

std::array<double, 3> game_numbers(const Limits& range, const FitSettings& settings, double first_card) {
    const double start = settings.start == "value"                                   ? settings.start_value
                         : settings.start == "first-card" && !std::isnan(first_card) ? first_card
                                                                                     : (range.least + range.most) / 2;
    return {range.least, range.most, start};
}

std::array<double, 4> trial_numbers(int trial, double reward, double gain) {
    if (std::isnan(gain)) gain = std::max(reward, 0.0);
    return {static_cast<double>(trial), reward, gain, gain - reward};
}

bool Choices::always_one_deck() const {
    int only = -1;
    return std::ranges::all_of(series.situations, [&](const formula::Situation& situation) {
        if (situation.scored && only < 0) only = situation.chosen;
        return !situation.scored || situation.chosen == only;
    });
}

Choices choices_of(const Dataset& data, const Person& person, const formula::Model* model,
                   const FitSettings* settings) {
    return ChoiceReader(data, person, model).read(settings != nullptr ? *settings : design_of(*person.design).fit);
}

const Choices& ChoicesByModel::operator()(const formula::Model* model) {
    if (model == nullptr || (model->columns.empty() && !model->reads_places)) return plain_;
    return special_ = choices_of(*data_, *person_, model);
}

}  // namespace stakes::bandit
