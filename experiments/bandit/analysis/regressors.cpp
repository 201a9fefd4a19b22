#include <algorithm>
#include <map>
#include <set>

#include "engine/analysis/fit_table.hpp"
#include "experiments/bandit/analysis/analysis.hpp"
#include "experiments/bandit/fitting/decks.hpp"
#include "experiments/bandit/fitting/fitter.hpp"

namespace stakes::bandit {
namespace {

// Those that nobody chose too.
Names all_decks(const Dataset& data) {
    Names decks = data.trials["choice"].levels();
    for (const Place& place : places_in(data.trials)) {
        if (place.option != nullptr) add_missing(decks, place.option->levels());
    }
    for (const Person& person : data.imported ? std::span<const Person>() : data.people)
        add_missing(decks, names_of(design_of(*person.design).decks));
    sort_decks(decks);
    return decks;
}

// Each model's quantities get columns by name, so that models share those that they name alike.
class Regressors {
public:
    Regressors(const Dataset& data, const Fits& fits) : data_(&data), decks_(all_decks(data)) {
        for (const char* name : {"participant", "condition", "model", "game", "trial", "choice", "reward"})
            names_.emplace_back(name);
        add_missing(names_, {"value_chosen", "prediction_error", "probability_chosen"});
        for (const std::string& deck : decks_) add_missing(names_, {"value_" + deck, "probability_" + deck});
        probabilities_ = columns_for({"probability", true});
        for (const std::string& name : fitted_models(fits)) {
            const formula::Model& model = *data.model(name).formulas;
            std::set<std::size_t> taken(probabilities_.begin(), probabilities_.end());
            for (const auto* quantities : {&model.lasting, &model.steps}) {
                for (formula::Quantity quantity : *quantities) {
                    const auto clashes = [&](std::size_t column) { return column < leading || taken.contains(column); };
                    while (std::ranges::any_of(existing_columns(quantity), clashes))
                        quantity.name = "own_" + quantity.name;
                    const Columns& own = columns_[name].emplace_back(columns_for(quantity));
                    taken.insert(own.begin(), own.end());
                }
            }
        }
        table = Table(names_);
    }

    void add(const Person& person, const Fit& fit) {
        const ModelInfo& model = data_->model(fit.model);
        const Choices choices = choices_of(*data_, person, model.formulas.get());
        const Column* number = data_->trials.find("trial");
        const Column* game = data_->trials.find("game");
        trace(*model.formulas, choices.series, values_of(model, fit.estimates),
              [&](std::size_t event, const formula::TracedTrial& trial) {
                  const std::size_t at = person.first + choices.origins[event].row;
                  Row row{person.label(),
                          data_->condition_label(person.condition),
                          fit.model,
                          game != nullptr ? game->value(at) : Value(),
                          number != nullptr ? number->number(at) : choices.origins[event].row + 1,
                          data_->trials["choice"].value(at),
                          data_->trials["reward"].number(at)};
                  row.resize(names_.size());
                  const Names& decks = choices.decks[choices.origins[event].game];
                  const auto fill = [&](const Columns& columns, std::span<const double> values) {
                      if (columns.size() == 1) return row[columns[0]] = values[0], values.subspan(1);
                      row[columns[0]] = values[trial.situation->chosen];
                      for (std::size_t deck = 0; deck < decks.size(); ++deck)
                          row[columns[1 + index_of(decks_, decks[deck])]] = values[deck];
                      return values.subspan(trial.situation->options);
                  };
                  fill(probabilities_, trial.probabilities);
                  std::span<const double> left = trial.quantities;
                  for (const Columns& columns : columns_[fit.model]) left = fill(columns, left);
                  table.add(row);
              });
    }

    Table table;

private:
    // One for a number. For a list, one for the chosen deck and then one for each.
    using Columns = std::vector<std::size_t>;
    static constexpr std::size_t leading = 7;

    Names names_for(const formula::Quantity& quantity) const {
        if (!quantity.is_list) return {quantity.name};
        Names names{quantity.name + "_chosen"};
        for (const std::string& deck : decks_) names.push_back(quantity.name + '_' + deck);
        return names;
    }

    Columns existing_columns(const formula::Quantity& quantity) const {
        Columns found;
        for (const std::string& name : names_for(quantity)) {
            if (index_of(names_, name) >= 0) found.push_back(index_of(names_, name));
        }
        return found;
    }

    Columns columns_for(const formula::Quantity& quantity) {
        add_missing(names_, names_for(quantity));
        return existing_columns(quantity);
    }

    const Dataset* data_;
    Names decks_;
    Names names_;
    Columns probabilities_;
    std::map<std::string, std::vector<Columns>> columns_;  // by model, and then by quantity
};

}  // namespace

Exhibit regressors(const Dataset& data, const Fits& fits) {
    Regressors made(data, fits);
    for (std::size_t person = 0; person < fits.size(); ++person) {
        for (const Fit& fit : fits[person]) {
            if (fit.fitted()) made.add(data.people[person], fit);
        }
    }
    return {"regressors",
            "Each model's choice probabilities and lasting quantities before each draw, and the steps of its learning "
            "after it.",
            std::move(made.table), true};
}

}  // namespace stakes::bandit
