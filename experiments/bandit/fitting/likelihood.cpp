#include "experiments/bandit/fitting/likelihood.hpp"

#include <algorithm>

namespace stakes::bandit {
namespace {

template <class Body>
void in_batches(std::span<Probe> probes, Body body) {
    for (std::size_t from = 0; from < probes.size(); from += Lanes::count)
        body(probes.subspan(from, std::min(Lanes::count, probes.size() - from)));
}

}  // namespace

Likelihood::Likelihood(const LearningModel& model, const Choices& choices)
    : model_(&model),
      choices_(&choices),
      space_(model, choices),
      room_(choices.draws.size() * choices.decks),
      evidence_{choices.draws.size(), choices.decks - 1, room_.data()} {}

void Likelihood::load(std::span<const Values> values) {
    std::array<Lanes, most_axes> parameters;
    for (std::size_t lane = 0; lane < Lanes::count; ++lane) {
        const Values& each = values[std::min(lane, values.size() - 1)];
        for (std::size_t index = 0; index < most_axes; ++index)
            parameters[index].each[lane] = static_cast<float>(each[index]);
    }
    model_->sweep(parameters, *choices_, room_.data());
    gather(*choices_, static_cast<float>(space_.ratio_unit()), evidence_);
}

Lanes Likelihood::at(const Lanes& gamma) const {
    Slice slice{gamma};
    evaluate(evidence_, slice);
    return slice.log_likelihood;
}

Slice Likelihood::profile_batch(std::span<Probe> batch) {
    std::array<Values, Lanes::count> values{};
    Slice slice{last_gamma_};
    for (std::size_t lane = 0; lane < batch.size(); ++lane) {
        values[lane] = space_.values(batch[lane].at);
        if (!std::isnan(batch[lane].inner)) slice.gamma.each[lane] = static_cast<float>(batch[lane].inner);
    }
    load(std::span(values).first(batch.size()));
    maximise(evidence_, static_cast<float>(space_.gamma_least()), static_cast<float>(space_.gamma_most()), slice);
    for (std::size_t lane = 0; lane < batch.size(); ++lane) {
        const float height = slice.log_likelihood.each[lane];
        batch[lane] = {batch[lane].at, std::isnan(height) ? -infinity : height, slice.gamma.each[lane],
                       slice.curvature.each[lane]};
    }
    return slice;
}

void Likelihood::profile(std::span<Probe> probes) {
    // A survey runs along its first axis, so the batch before last lies beside this one and makes the best guess.
    std::array<Lanes, 2> earlier;
    in_batches(probes, [&](std::span<Probe> batch) {
        last_gamma_ = earlier[0];
        earlier = {earlier[1], profile_batch(batch).gamma};
    });
}

void Likelihood::furthest_gamma(std::span<Probe> probes, int direction, double floor) {
    in_batches(probes, [&](std::span<Probe> batch) {
        Slice slice = profile_batch(batch);
        descend(evidence_, static_cast<float>(direction < 0 ? space_.gamma_least() : space_.gamma_most()),
                static_cast<float>(floor), slice);
        for (std::size_t lane = 0; lane < batch.size(); ++lane) {
            batch[lane].height =
                batch[lane].height < floor ? -infinity : direction * std::log(slice.gamma.each[lane] + 1e-30);
        }
    });
}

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

double follow(const LearningModel& model, const Choices& choices, const Values& values, double gamma,
              const std::function<void(const Moment&)>& watch) {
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

double follow(const Choices& choices, const Fit& fit, const std::function<void(const Moment&)>& watch) {
    const LearningModel& model = learning_model(fit.model);
    Values values{};
    for (std::size_t index = 0; index < model.parameters.size(); ++index)
        values[index] = value_of(fit.estimates, model.parameters[index].name);
    return follow(model, choices, values,
                  model.has_gamma() ? value_of(fit.estimates, "gamma") / Space(model, choices).gamma_per_point() : 1,
                  watch);
}

}  // namespace stakes::bandit
