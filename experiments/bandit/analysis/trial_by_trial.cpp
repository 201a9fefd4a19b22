#include <fmt/core.h>

#include <algorithm>

#include "engine/analysis/fit_table.hpp"
#include "experiments/bandit/analysis/analysis.hpp"
#include "experiments/bandit/fitting/trajectory.hpp"

namespace stakes::bandit {
namespace {

constexpr std::size_t most_lines = 3;

Names sorted_decks(const Dataset& data) {
    Names decks = data.trials["choice"].levels();
    std::ranges::sort(decks);
    return decks;
}

// A deck that the person never chose is like any other such deck, and those come last.
int deck_index(const Choices& choices, const std::string& name) {
    const int index = index_of(choices.names, name);
    return index >= 0 ? index : std::ssize(choices.names) < choices.decks ? choices.decks - 1 : -1;
}

// By trial; NaN on a missed one. With no fit, whether the person chose the deck.
Sample chances(const Choices& choices, const Person& person, const Fit* fit, const std::string& name) {
    Sample found(person.count, missing);
    const int deck = deck_index(choices, name);
    if (deck < 0) return found;
    if (fit != nullptr)
        trace_model(choices, *fit, [&](const TrialState& now) { found[now.draw->row] = now.probabilities[deck]; });
    for (const Draw& draw : fit == nullptr ? std::span(choices.draws) : std::span<const Draw>())
        found[draw.row] = draw.deck == deck ? 1 : 0;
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
    const std::string deck = sorted_decks(data)[0];
    std::vector<std::vector<Average>> averages(data.conditions.size(), std::vector<Average>(models.size() + 1));
    for (std::size_t index = 0; index < fits.size(); ++index) {
        const Person& person = data.people[index];
        const Choices choices = choices_of(data, person);
        averages[person.condition].back().add(chances(choices, person, nullptr, deck));
        for (std::size_t model = 0; model < models.size(); ++model) {
            if (const Fit* fit = find_fit(fits[index], models[model]))
                averages[person.condition][model].add(chances(choices, person, fit, deck));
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

Exhibit regressors(const Dataset& data, const Fits& fits) {
    const Names decks = sorted_decks(data);
    Names columns{"participant",      "condition",         "model", "game", "trial", "choice", "reward", "value_chosen",
                  "prediction_error", "probability_chosen"};
    for (const std::string& deck : decks) columns.insert(columns.end(), {"value_" + deck, "probability_" + deck});
    Table table(columns);
    const Column* trial = data.trials.find("trial");
    const Column* game = data.trials.find("game");
    for (std::size_t index = 0; index < fits.size(); ++index) {
        const Person& person = data.people[index];
        const Choices choices = choices_of(data, person);
        for (const Fit& fit : fits[index]) {
            if (!fit.fitted()) continue;
            const LearningModel& model = learning_model(fit.model);
            trace_model(choices, fit, [&](const TrialState& now) {
                const std::size_t at = person.first + now.draw->row;
                const auto value = [&](int deck) { return model.in_points(now.preferences[deck], choices.range); };
                const double reward = data.trials["reward"].number(at);
                Row row{person.label(),
                        data.condition_label(person.condition),
                        fit.model,
                        game != nullptr ? game->value(at) : Value(),
                        trial != nullptr ? trial->number(at) : now.draw->row + 1,
                        choices.names[now.draw->deck],
                        reward,
                        value(now.draw->deck),
                        model.meaning == Meaning::expected_reward ? reward - value(now.draw->deck) : missing,
                        now.probabilities[now.draw->deck]};
                for (const std::string& name : decks) {
                    const int deck = deck_index(choices, name);
                    row.insert(row.end(),
                               {deck < 0 ? missing : value(deck), deck < 0 ? missing : now.probabilities[deck]});
                }
                table.add(row);
            });
        }
    }
    return {"regressors", "Each model's values, prediction errors and choice probabilities before each draw.",
            std::move(table), true};
}

Figure portrait(const Dataset& data, const Person& person, std::span<const Fit> fits) {
    const Choices choices = choices_of(data, person);
    if (choices.draws.empty()) return {};
    const std::string deck = sorted_decks(data)[0];
    Figure figure{
        "choices", fmt::format("Choices of deck {} (grey), and their probability under the best models.", deck),
        {},        best_models(fits),
        1,         0.24};
    figure.legend.resize(std::min<std::size_t>(figure.legend.size(), 2));
    Panel panel{"",
                {"Trial"},
                {"P(deck " + deck + ")", 0, 1},
                {{Mark::Kind::points, grey, counting(person.count), chances(choices, person, nullptr, deck)}}};
    for (int at = 0; at < std::ssize(figure.legend); ++at) {
        panel.marks.push_back({at == 0 ? Mark::Kind::line : Mark::Kind::dashes, at, counting(person.count),
                               chances(choices, person, find_fit(fits, figure.legend[at]), deck)});
    }
    figure.panels.push_back(std::move(panel));
    return figure;
}

}  // namespace stakes::bandit
