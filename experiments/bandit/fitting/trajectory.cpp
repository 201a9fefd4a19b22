#include "experiments/bandit/fitting/trajectory.hpp"

#include <algorithm>

namespace stakes::bandit {

double choice_probabilities(std::span<const double> preferences, double gamma, double ratio_unit,
                            std::span<double> probabilities, int deck) {
    std::ranges::transform(preferences, probabilities.begin(), [&](double each) {
        return gamma * (ratio_unit == 0 ? each : std::log1p(each * ratio_unit));
    });
    const double best = std::ranges::max(probabilities);
    const double behind = probabilities[deck] - best;
    double total = 0;
    for (double& weight : probabilities) total += weight = weight == best ? 1 : std::exp(weight - best);
    for (double& weight : probabilities) weight /= total;
    return behind - std::log(total);
}

double trace_model(const LearningModel& model, const Choices& choices, const Values& values, double gamma,
                   const std::function<void(const TrialState&)>& watch) {
    const double ratio_unit = Space(model, choices).ratio_unit();
    Sample preferences(choices.decks);
    Sample probabilities(choices.decks);
    std::unique_ptr<Learner> learner;
    double log_likelihood = 0;
    for (const Draw& draw : choices.draws) {
        if (draw.opens_game) learner = model.learner(values, choices.game(draw.reward));
        for (int deck = 0; deck < choices.decks; ++deck) preferences[deck] = learner->preference(deck);
        log_likelihood += choice_probabilities(preferences, gamma, ratio_unit, probabilities, draw.deck);
        if (watch) watch({&draw, preferences, probabilities});
        learner->learn(draw.deck, draw.reward);
    }
    return log_likelihood;
}

double trace_model(const Choices& choices, const Fit& fit, const std::function<void(const TrialState&)>& watch) {
    const LearningModel& model = learning_model(fit.model);
    Values values{};
    for (std::size_t index = 0; index < model.parameters.size(); ++index)
        values[index] = value_of(fit.estimates, model.parameters[index].name);
    return trace_model(
        model, choices, values,
        model.has_gamma() ? value_of(fit.estimates, "gamma") / Space(model, choices).gamma_per_point() : 1, watch);
}

}  // namespace stakes::bandit
