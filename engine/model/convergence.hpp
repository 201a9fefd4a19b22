#pragma once

#include "engine/model/statistics.hpp"

namespace stakes {

// The checks of Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021) on one quantity's chains, all of one length.
class Convergence {
public:
    explicit Convergence(std::span<const Sample> chains);

    // Rank-normalised and split: the worse of those for the centre and for the spread.
    double r_hat() const { return r_hat_; }
    // How much more the chains differ from each other than their own halves do, as a ratio of variances.
    double separation() const { return separation_; }
    double bulk_draws() const;  // effective ones
    double tail_draws() const;  // at the worse of the 5% and 95% quantiles

private:
    std::size_t length_;  // of half a chain
    Sample scores_;       // the draws' ranks as normal scores, half by half
    double r_hat_;
    double separation_;
};

}  // namespace stakes
