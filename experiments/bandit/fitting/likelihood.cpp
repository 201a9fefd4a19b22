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
    Slice slice;
    for (std::size_t lane = 0; lane < batch.size(); ++lane) {
        values[lane] = space_.values(batch[lane].at);
        slice.gamma.each[lane] = static_cast<float>(batch[lane].inner);
    }
    for (std::size_t lane = batch.size(); lane < Lanes::count; ++lane)
        slice.gamma.each[lane] = slice.gamma.each[lane - 1];
    load(std::span(values).first(batch.size()));
    maximise(evidence_, static_cast<float>(space_.gamma_least()), static_cast<float>(space_.gamma_most()),
             static_cast<float>(highest_), slice);
    for (std::size_t lane = 0; lane < batch.size(); ++lane) {
        const float height = slice.log_likelihood.each[lane];
        batch[lane] = {batch[lane].at, std::isnan(height) ? -infinity : height, slice.gamma.each[lane],
                       slice.curvature.each[lane]};
        highest_ = std::max(highest_, batch[lane].height);
    }
    return slice;
}

void Likelihood::profile(std::span<Probe> probes) {
    // A survey comes with no guesses. The best is the gamma found in the row before, or else the last one found.
    const auto row = std::ranges::find_if(probes, [&](const Probe& probe) { return probe.at[1] != probes[0].at[1]; }) -
                     probes.begin();
    in_batches(probes, [&](std::span<Probe> batch) {
        const auto done = batch.data() - probes.data();
        for (auto at = done; at < done + std::ssize(batch); ++at) {
            if (std::isnan(probes[at].inner))
                probes[at].inner = done == 0 ? 0 : probes[at >= row ? std::min(at - row, done - 1) : done - 1].inner;
        }
        profile_batch(batch);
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

}  // namespace stakes::bandit
