#include "experiments/bandit/fitting/trajectory.hpp"

#include <algorithm>

namespace stakes::bandit {

double choice_probabilities(std::span<const double> preferences, double gamma, double ratio_unit,
                            std::span<double> probabilities, int deck) {
    const auto log_weight = [&](double preference) {
        return gamma * (ratio_unit == 0 ? preference : std::log1p(preference * ratio_unit));
    };
    std::ranges::transform(preferences, probabilities.begin(), log_weight);
    // Measured from the best, no weight can overflow.
    const double best = std::ranges::max(probabilities);
    const double chosen = probabilities[deck] - best;
    double total = 0;
    for (double& each : probabilities) {
        each = each == best ? 1 : std::exp(each - best);
        total += each;
    }
    for (double& each : probabilities) each /= total;
    return chosen - std::log(total);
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
    const double per_point = value_of(fit.estimates, "gamma");
    const double gamma = model.has_gamma() ? per_point / Space(model, choices).gamma_per_point() : 1;
    return trace_model(model, choices, values, gamma, watch);
}

}  // namespace stakes::bandit
