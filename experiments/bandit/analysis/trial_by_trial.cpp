#include <fmt/core.h>

#include <algorithm>

#include "engine/analysis/fit_table.hpp"
#include "experiments/bandit/analysis/analysis.hpp"
#include "experiments/bandit/fitting/decks.hpp"
#include "experiments/bandit/fitting/fitter.hpp"

namespace stakes::bandit {
namespace {

constexpr std::size_t most_lines = 3;

// By trial; NaN unless it was a free choice with that deck on offer. With no fit, whether the person chose the deck.
Sample chances(const Dataset& data, const Person& person, ChoicesByModel& read, const Fit* fit,
               const std::string& name) {
    const ModelInfo* model = fit == nullptr ? nullptr : &data.model(fit->model);
    const Choices& choices = read(model == nullptr ? nullptr : model->formulas.get());
    Sample found(person.count, missing);
    const auto note = [&](std::size_t event, const std::function<double(int deck)>& value) {
        const formula::Situation& situation = choices.series.situation(event);
        const int deck = index_of(choices.decks[choices.origins[event].game], name);
        const bool on_offer =
            deck >= 0 && (situation.offered.empty() || std::ranges::binary_search(situation.offered, deck));
        if (situation.scored && on_offer) found[choices.origins[event].row] = value(deck);
    };
    for (std::size_t event = 0; fit == nullptr && event < choices.origins.size(); ++event)
        note(event, [&](int deck) { return choices.series.situation(event).chosen == deck ? 1 : 0; });
    if (fit == nullptr) return found;
    trace(*model->formulas, choices.series, values_of(*model, fit->estimates),
          [&](std::size_t event, const formula::TracedTrial& trial) {
              note(event, [&](int deck) { return trial.probabilities[deck]; });
          });
    return found;
}

struct Average {
    Sample sums;
    Sample counts;

    void add(const Sample& values) {
        sums.resize(std::max(sums.size(), values.size()));
        counts.resize(sums.size());
        for (std::size_t at = 0; at < values.size(); ++at) {
            sums[at] += std::isnan(values[at]) ? 0 : values[at];
            counts[at] += std::isnan(values[at]) ? 0 : 1;
        }
    }
    Sample means(std::size_t size) const {
        Sample found(size, missing);
        std::ranges::transform(sums, counts, found.begin(), std::divides());
        return found;
    }
};

}  // namespace

Section predicted_choices(const Dataset& data, const Fits& fits) {
    Names models = fitted_models(fits);
    models.resize(std::min(models.size(), most_lines));
    if (models.empty()) return {};
    const std::string deck = chosen_decks(data.trials)[0];
    std::vector<std::vector<Average>> averages(data.conditions.size(), std::vector<Average>(models.size() + 1));
    for (std::size_t index = 0; index < fits.size(); ++index) {
        const Person& person = data.people[index];
        ChoicesByModel choices(data, person);
        averages[person.condition].back().add(chances(data, person, choices, nullptr, deck));
        for (std::size_t model = 0; model < models.size(); ++model) {
            if (const Fit* fit = find_fit(fits[index], models[model]))
                averages[person.condition][model].add(chances(data, person, choices, fit, deck));
        }
    }
    Figure figure{"predicted_choices",
                  fmt::format("Choices of deck {}: the share of participants on each trial (grey), and the mean "
                              "probability under their own fits.",
                              deck),
                  {},
                  models,
                  1,
                  0.27};
    Names columns{"condition", "trial", "observed"};
    columns.insert(columns.end(), models.begin(), models.end());
    Table table(columns);
    for (std::size_t condition = 0; condition < averages.size(); ++condition) {
        const std::size_t trials = averages[condition].back().sums.size();
        if (trials == 0) continue;
        Panel panel{data.conditions.size() > 1 ? data.condition_label(condition) : "",
                    {"Trial"},
                    {"Share choosing " + deck, 0, 1}};
        panel.marks.push_back({Mark::Kind::points, grey, counting(trials), averages[condition].back().means(trials)});
        for (int model = 0; model < std::ssize(models); ++model) {
            panel.marks.push_back({model == 1 ? Mark::Kind::dashes : Mark::Kind::line, model, counting(trials),
                                   averages[condition][model].means(trials)});
        }
        for (std::size_t trial = 0; trial < trials; ++trial) {
            Row row{data.condition_label(condition), trial + 1};
            for (const Mark& mark : panel.marks) row.emplace_back(mark.y[trial]);
            table.add(row);
        }
        std::reverse(panel.marks.begin() + 1, panel.marks.end());  // the first model on top
        figure.panels.push_back(std::move(panel));
    }
    return {"Predicted against observed choices",
            {},
            {figure},
            {{"predicted_choices", figure.caption, std::move(table), true}}};
}

Figure portrait(const Dataset& data, const Person& person, std::span<const Fit> fits) {
    ChoicesByModel choices(data, person);
    if (choices(nullptr).origins.empty()) return {};
    const std::string deck = chosen_decks(data.trials)[0];
    Figure figure{
        "choices", fmt::format("Choices of deck {} (grey), and their probability under the best models.", deck),
        {},        best_models(fits),
        1,         0.24};
    figure.legend.resize(std::min<std::size_t>(figure.legend.size(), 2));
    Panel panel{"",
                {"Trial"},
                {"P(deck " + deck + ")", 0, 1},
                {{Mark::Kind::points, grey, counting(person.count), chances(data, person, choices, nullptr, deck)}}};
    for (int at = 0; at < std::ssize(figure.legend); ++at) {
        panel.marks.push_back({at == 0 ? Mark::Kind::line : Mark::Kind::dashes, at, counting(person.count),
                               chances(data, person, choices, find_fit(fits, figure.legend[at]), deck)});
    }
    figure.panels.push_back(std::move(panel));
    return figure;
}

}  // namespace stakes::bandit
