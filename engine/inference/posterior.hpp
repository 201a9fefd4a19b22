#pragma once

#include "engine/inference/chains.hpp"
#include "engine/model/fit.hpp"

namespace stakes::inference {

constexpr double wanted_r_hat = 1.01;
constexpr double wanted_draws = 400;

struct GroupQuantity {
    // A difference is a condition's mean less the first condition's.
    enum class Kind { mean, sd, within_sd, difference };

    Kind kind;
    std::size_t parameter;
    std::size_t condition = 0;
    double r_hat = missing;
    double bulk_draws = missing;
    double tail_draws = missing;

    Batch in(const GroupDraw& draw) const;
};

struct Posterior {
    enum class Verdict { converged, too_slow, several_modes, undefined };

    Verdict verdict = Verdict::converged;
    std::vector<GroupDraw> draws;  // without the warm-up
    // But for those of parameters that are fixed.
    std::vector<GroupQuantity> quantities;
    int rescued = 0;  // chains that were started anew from a negligible mode during the warm-up

    // The rest is empty unless it converged. These are in the parameters' own units.
    std::vector<std::vector<Sample>> typical;  // by condition and parameter: draws of the median person
    std::vector<Estimates> members;            // medians and 95% intervals
    Sample predictions;                        // see predict_left_out(), if they were asked for
};

struct SamplingOptions {
    std::uint64_t seed = 1;
    bool with_predictions = false;
    int most_iterations = 40'000;  // of each chain
};

// The median and the central 95% of some draws.
Estimate summary_of(std::string name, Sample draws);

// Samples the hierarchical model until every group quantity has converged, or until that is out of reach. The same seed
// gives the same draws on any number of threads.
Posterior sample_posterior(const formula::Model& model, std::span<const Member> members, const SamplingOptions& options,
                           const Work& work);

}  // namespace stakes::inference
