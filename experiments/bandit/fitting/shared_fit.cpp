#include "experiments/bandit/fitting/shared_fit.hpp"

#include <algorithm>
#include <numeric>

#include "experiments/bandit/fitting/likelihood.hpp"
#include "experiments/bandit/fitting/trajectory.hpp"

namespace stakes::bandit {

Fit fit_shared(const LearningModel& model, std::span<const Choices> people, const Work& work) {
    Fit fit{.model = model.name, .free_parameters = 2};
    double least_gamma = infinity;
    double most_gamma = 0;
    for (const Choices& person : people) {
        const Space space(model, person);
        if (const auto obstacle = space.obstacle()) return not_applicable(model.name, *obstacle);
        most_gamma = std::max(most_gamma, space.gamma_most() * space.gamma_per_point());
        least_gamma = std::min(least_gamma, space.gamma_least() * space.gamma_per_point());
        fit.trials += static_cast<int>(person.draws.size());
    }
    const Space space(model, people[0]);
    constexpr double gamma_stretch = 12;  // the survey is even in the log of gamma, over about this many e-folds
    constexpr int gamma_points = 12;
    const auto gamma_at = [&](const UnitPoint& at) {
        return std::lerp(least_gamma, most_gamma, std::expm1(gamma_stretch * at[1]) / std::expm1(gamma_stretch));
    };

    // The search must not chase the rounding errors of a long sum, so its unit grows with the trials.
    const double unit = std::max(1.0, fit.trials / 1000.0);
    constexpr std::size_t people_a_chunk = 256;
    const std::vector<Chunk> chunks = chunks_of(people.size(), people_a_chunk);
    const auto measure = [&](std::span<Probe> probes) {
        std::vector<Values> values;
        std::vector<Lanes> gammas(probes.size() / Lanes::count);
        for (std::size_t at = 0; at < probes.size(); ++at) {
            values.push_back(space.values(probes[at].at));
            gammas[at / Lanes::count].each[at % Lanes::count] = static_cast<float>(gamma_at(probes[at].at));
        }
        std::vector<Sample> sums(chunks.size(), Sample(probes.size()));
        parallel_for(work.unreported(), "", chunks.size(), [&](std::size_t part) {
            for (const Choices& person : people.subspan(chunks[part].first, chunks[part].size())) {
                Likelihood likelihood(model, person);
                for (std::size_t from = 0; from < probes.size(); from += Lanes::count) {
                    // The survey's rows differ only in gamma.
                    if (from == 0) likelihood.load(std::span(values).first(Lanes::count));
                    const Lanes found =
                        likelihood.at(gammas[from / Lanes::count] / likelihood.space().gamma_per_point());
                    for (std::size_t lane = 0; lane < Lanes::count; ++lane) sums[part][from + lane] += found.each[lane];
                }
            }
        });
        for (std::size_t at = 0; at < probes.size(); ++at) {
            probes[at].height = 0;
            for (const Sample& sum : sums) probes[at].height += sum[at] / unit;
        }
    };
    const LatticeSearch search(std::array{static_cast<int>(Lanes::count), gamma_points}, measure);
    Sample exact(people.size());
    parallel_for(work.unreported(), "", people.size(), [&](std::size_t at) {
        exact[at] = trace_model(model, people[at], space.values(search.peak().at),
                                gamma_at(search.peak().at) / Space(model, people[at]).gamma_per_point());
    });
    fit.log_likelihood = std::accumulate(exact.begin(), exact.end(), 0.0);
    fit.estimates = {{"alpha", space.value(search.peak().at, 0)}, {"gamma", gamma_at(search.peak().at)}};
    return fit;
}

}  // namespace stakes::bandit
