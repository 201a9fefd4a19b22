#include "experiments/bandit/fitting/fitter.hpp"

#include <algorithm>

#include "engine/formula/unrolling.hpp"
#include "engine/inference/maximum.hpp"
#include "experiments/bandit/fitting/models.hpp"

namespace stakes::bandit {
namespace {

using formula::Obstacle;

std::string trial_name(const Dataset& data, const Person& person, const Choices::Origin& origin) {
    const std::size_t row = person.first + origin.row;
    const Column* trial = data.trials.find("trial");
    const Column* game = data.trials.find("game");
    return fmt::format(
        "trial {}{}",
        trial != nullptr && !trial->empty(row) ? plain(trial->number(row)) : std::to_string(origin.row + 1),
        game != nullptr && !game->empty(row) ? " of game " + game->text(row) : "");
}

// Names the latest blank that the model reads, up to that event, if there is one.
std::string blank_before(std::size_t event, const Dataset& data, const Person& person, const Choices& choices,
                         const ModelInfo& model) {
    for (std::size_t at = event + 1; at-- > 0;) {
        for (const std::string& column : model.columns) {
            if (data.trials[data_column(column)].empty(person.first + choices.origins[at].row))
                return fmt::format("{} is blank on {}", column, trial_name(data, person, choices.origins[at]));
        }
    }
    return {};
}

Fit explained(const Obstacle& obstacle, const Dataset& data, const Person& person, const Choices& choices,
              const ModelInfo& model) {
    const std::string trial = trial_name(data, person, choices.origins[obstacle.event]);
    const auto because = [&](const std::string& reason) {
        return not_applicable(model.name, model.name + reason, choices.series.scored);
    };
    switch (obstacle.kind) {
        case Obstacle::Kind::unmet_need: return because(" needs " + model.formulas->needs[obstacle.which].what);
        case Obstacle::Kind::no_bounds: {
            const formula::Parameter& parameter = model.formulas->parameters[obstacle.which];
            return because(fmt::format(" is undefined on these data: {} has no finite range from {} up to {}",
                                       parameter.name, parameter.min.text, parameter.max.text));
        }
        case Obstacle::Kind::undefined:
            if (const std::string blank = blank_before(obstacle.event, data, person, choices, model); !blank.empty())
                return because(fmt::format(" is undefined on {}: {}", trial, blank));
            return because(fmt::format(" is undefined on {}: choose gives no probabilities there", trial));
        case Obstacle::Kind::impossible_choice:
            return because(fmt::format(" is undefined on {}: it gives the choice made a probability of 0", trial));
        default:
            return because(fmt::format(" is undefined on {}: its probabilities sum to {:.7g}", trial, obstacle.total));
    }
}

std::optional<Fit> unfit_for_any(const Choices& choices, const ModelInfo& model) {
    const formula::Series& series = choices.series;
    const auto because = [&](const char* reason) { return not_applicable(model.name, reason, series.scored); };
    if (series.events.empty()) return because("no trial has a choice");
    if (series.scored == 0) return because("every choice was forced");
    if (std::ranges::max(series.situations, {}, &formula::Situation::options).options < 2)
        return because("there is only one deck");
    if (!(choices.range.most > choices.range.least)) return because("the reward range has no width");
    return {};
}

Fit fit_of(const ModelInfo& model, inference::Maximum found, int trials) {
    return {.model = model.name,
            .trials = trials,
            .free_parameters = found.free_parameters,
            .log_likelihood = found.traced.log_likelihood,
            .estimates = std::move(found.estimates)};
}

Fit fit_model(const Dataset& data, const Person& person, const Choices& choices, const ModelInfo& model) {
    if (auto refusal = unfit_for_any(choices, model)) return *refusal;
    const formula::Model& formulas = *model.formulas;
    const inference::Subject subject{&choices.series, allowed_shares(formulas, choices.settings)};
    inference::Maximum found = inference::maximise(formulas, subject);
    if (found.traced.obstacle) return explained(*found.traced.obstacle, data, person, choices, model);
    if (choices.always_one_deck()) {
        for (Estimate& estimate : found.estimates) estimate.mark_undetermined("always chose the same deck");
    }
    return fit_of(model, std::move(found), choices.series.scored);
}

}  // namespace

std::string mistake_in(const ModelInfo& model, const Dataset& data) {
    const formula::Model& formulas = *model.formulas;
    for (const auto& [name, spot] : formulas.columns) {
        if (data.trials.find(data_column(name)) == nullptr)
            return formula::ModelFault(
                       formulas.file, spot,
                       fmt::format("these data have no column {}. {}", name, suggest(name, data.all_columns)))
                .what();
    }
    if (formulas.ends_in_softmax()) return {};
    for (const Person& person : data.people) {
        const Choices choices = choices_of(data, person, &formulas);
        if (unfit_for_any(choices, model)) continue;
        const auto obstacle =
            inference::first_obstacle(formulas, {&choices.series, allowed_shares(formulas, choices.settings)});
        if (!obstacle || obstacle->kind != Obstacle::Kind::not_probabilities) continue;
        const std::string trial = trial_name(data, person, choices.origins[obstacle->event]);
        return fault_of(formulas, *obstacle, fmt::format("on {} of {}", trial, person.label())).what();
    }
    return {};
}

std::optional<Fit> obstructed(const Dataset& data, const Person& person, const Choices& choices,
                              const ModelInfo& model) {
    if (auto refusal = unfit_for_any(choices, model)) return refusal;
    const auto obstacle = inference::first_obstacle(
        *model.formulas, {&choices.series, allowed_shares(*model.formulas, choices.settings)});
    return obstacle ? std::optional(explained(*obstacle, data, person, choices, model)) : std::nullopt;
}

std::vector<Fit> fit_person(const Dataset& data, const Person& person, const Models& models) {
    ChoicesByModel choices(data, person);
    std::vector<Fit> fits;
    for (const ModelInfo& model : models) fits.push_back(fit_model(data, person, choices(model.formulas.get()), model));
    return fits;
}

// Everyone's games are laid end to end, after an empty game that sets the bounds.
Fit fit_shared(const Dataset& data, std::span<const Person* const> people, const ModelInfo& model,
               const FitSettings& start) {
    const formula::Model& formulas = *model.formulas;
    formula::SeriesBuilder builder;
    builder.add({.options = 2, .opens = true}, std::array<double, 3>());
    std::vector<Limits> allowed;
    std::array<double, 3> widest_game{};
    double widest = -infinity;
    for (const Person* person : people) {
        FitSettings settings = design_of(*person->design).fit;
        settings.start = start.start;
        settings.start_value = start.start_value;
        const Choices choices = choices_of(data, *person, &formulas, &settings);
        if (auto refusal = obstructed(data, *person, choices, model)) return *refusal;
        builder.append(choices.series);
        const auto game = std::span(choices.series.numbers).first(widest_game.size());
        const std::vector<Limits> own = allowed_shares(formulas, settings);
        const double most =
            own[formulas.scale].most * value_of(formulas.parameters[formulas.scale].max, formulas, 2, game, {});
        if (most <= widest) continue;
        widest = most;
        allowed = own;
        std::ranges::copy(game, widest_game.begin());
    }
    formula::Series series = builder.finish();
    std::ranges::copy(widest_game, series.numbers.begin());
    return fit_of(model, inference::maximise(formulas, {&series, allowed}, false), series.scored);
}

Sample values_of(const ModelInfo& model, const Estimates& estimates) {
    Sample values;
    for (const std::string& name : model.parameters) values.push_back(value_of(estimates, name));
    return values;
}

}  // namespace stakes::bandit
