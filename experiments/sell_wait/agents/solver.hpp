#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "experiments/sell_wait/market.hpp"

namespace stakes::sell_wait {

// Agents that see equally well are solved together, one to a vector lane: their beliefs move in the same way.
constexpr std::size_t lanes = 16;

struct alignas(64) PerAgent {
    std::array<float, lanes> each{};
};

struct Attitude {
    double lambda = 0;
    double cost = 0;
};

// Points along the chance that the market is good, and along each state's "not yet switched" share.
struct Resolution {
    int chances;  // a multiple of 4
    int good_shares;
    int bad_shares;

    // Weak evidence moves the chance in small steps, which need a fine grid. With strong evidence, an averse agent's
    // value turns sharply on whether a bad market can still switch.
    static Resolution for_sigma(double sigma) {
        return {4 * static_cast<int>(11 + 1.2 * std::min(sigma, 16.0)), sigma < 5 ? 13 : 17, sigma < 5 ? 43 : 31};
    }
};

// Unnormalised chances of the four hidden states.
struct Belief {
    float good_pre = 0.5F;
    float good_post = 0;
    float bad_pre = 0.5F;
    float bad_post = 0;

    // The market may switch before the next frame.
    void advance(float hazard) {
        *this = {good_pre * (1 - hazard), good_post + hazard * bad_pre, bad_pre * (1 - hazard),
                 bad_post + hazard * good_pre};
    }
    // A frame is seen that is `ratio` times as likely in the good state as in the bad.
    void observe(float ratio) {
        const float scale = 1 / (good() * ratio + bad_pre + bad_post);
        // The floor keeps denormal numbers out; it is far below anything that a decision turns on.
        const auto scaled = [](float chance, float factor) {
            return chance == 0 ? 0 : std::max(chance * factor, 1e-20F);
        };
        *this = {scaled(good_pre, ratio * scale), scaled(good_post, ratio * scale), scaled(bad_pre, scale),
                 scaled(bad_post, scale)};
    }
    float good() const { return good_pre + good_post; }
};

// Where to sell is a convex set that holds certainty of the good state, so it is a threshold on the odds of good.
struct Policy {
    Resolution resolution;
    std::vector<PerAgent> thresholds;  // by frame from 1, then good's share, then bad's
    std::array<double, lanes> certainty_equivalents{};

    PerAgent threshold(int frame, const Belief& belief) const;
    // A bit for each agent that sells.
    std::uint32_t sellers(int frame, const Belief& belief) const;
};

// Backward induction on a grid of beliefs, for up to sixteen agents.
Policy solve(const Market& market, double sigma, std::span<const Attitude> agents, const Resolution& resolution);

double utility(double lambda, double payoff);
double certainty_equivalent(double lambda, double expected_utility);

}  // namespace stakes::sell_wait
