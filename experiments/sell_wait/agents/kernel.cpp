#include "experiments/sell_wait/agents/kernel.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "experiments/sell_wait/agents/kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stakes::sell_wait::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, lanes>;
using Vector = hn::Vec<Tag>;
constexpr Tag tag;
constexpr std::size_t width = hn::MaxLanes(tag);

HWY_INLINE Vector all(float value) { return hn::Set(tag, value); }
HWY_INLINE Vector load(const PerAgent& from, std::size_t at) { return hn::Load(tag, from.each.data() + at); }
HWY_INLINE void store(Vector value, PerAgent& to, std::size_t at) { hn::Store(value, tag, to.each.data() + at); }

// Along one axis, for sixteen neighbouring beliefs: the first of four grid points, and their weights.
struct Stencils {
    PerAgent first;
    std::array<PerAgent, 4> weights;
};

HWY_INLINE void place(Vector part, Vector rest, int points, Stencils& stencils, std::size_t at) {
    const Vector root = hn::Sqrt(part);
    const Vector position = all(static_cast<float>(points - 1)) * root / (root + hn::Sqrt(rest) + all(1e-20F));
    const Vector first = hn::Clamp(hn::Floor(position) - all(1), all(0), all(static_cast<float>(points - 4)));
    const Vector x = position - first;
    const Vector low = x * (x - all(1));
    const Vector high = (x - all(2)) * (x - all(3));
    store(first, stencils.first, at);
    store((x - all(1)) * high * all(-1.0F / 6), stencils.weights[0], at);
    store(x * high * all(0.5F), stencils.weights[1], at);
    store(low * (x - all(3)) * all(-0.5F), stencils.weights[2], at);
    store(low * (x - all(2)) * all(1.0F / 6), stencils.weights[3], at);
}

// Where sixteen chances, at these shares, stand after the market has had its chance to switch.
HWY_INLINE void advance(const BeliefGrid& grid, int from, float good_share, float bad_share, float hazard,
                        std::array<Stencils, 3>& stencils) {
    for (std::size_t at = 0; at < lanes; at += width) {
        const Vector chance = hn::LoadU(tag, grid.chance_at.data() + from + at);
        const Vector good = chance + all(1e-12F);
        const Vector bad = all(1) - chance + all(1e-12F);
        const Vector good_pre = good * all(good_share * (1 - hazard));
        const Vector bad_pre = bad * all(bad_share * (1 - hazard));
        const Vector good_post = good * all(1 - good_share) + bad * all(bad_share * hazard);
        const Vector bad_post = bad * all(1 - bad_share) + good * all(good_share * hazard);
        place(good_pre + good_post, bad_pre + bad_post, grid.chances, stencils[0], at);
        place(good_pre, good_post, grid.good_shares, stencils[1], at);
        place(bad_pre, bad_post, grid.bad_shares, stencils[2], at);
    }
}

HWY_INLINE Vector interpolate(const BeliefGrid& grid, const PerAgent* values, const std::array<Stencils, 3>& stencils,
                              std::size_t index, std::size_t at) {
    const auto first = [&](int axis) { return static_cast<std::ptrdiff_t>(stencils[axis].first.each[index]); };
    const auto weight = [&](int axis, int point) HWY_ATTR { return all(stencils[axis].weights[point].each[index]); };
    const PerAgent* corner = values + (first(1) * grid.bad_shares + first(2)) * grid.chances + first(0);
    const Vector w0 = weight(0, 0);
    const Vector w1 = weight(0, 1);
    const Vector w2 = weight(0, 2);
    const Vector w3 = weight(0, 3);
    Vector sum = all(0);
    for (int j = 0; j < 4; ++j) {
        Vector plane = all(0);
        for (int k = 0; k < 4; ++k) {
            const PerAgent* row = corner + static_cast<std::ptrdiff_t>(j * grid.bad_shares + k) * grid.chances;
            const Vector line =
                hn::MulAdd(w3, load(row[3], at),
                           hn::MulAdd(w2, load(row[2], at), hn::MulAdd(w1, load(row[1], at), w0 * load(row[0], at))));
            plane = hn::MulAdd(weight(2, k), line, plane);
        }
        sum = hn::MulAdd(weight(1, j), plane, sum);
    }
    return sum;
}

// The odds at which the advantage of waiting crosses 0. It is below 0 where the agent sells whatever it believes, by
// an amount that lets neighbouring thresholds be interpolated.
HWY_INLINE Vector crossing(const BeliefGrid& grid, std::span<const PerAgent> advantages, std::size_t at) {
    const Vector at_nothing = load(advantages[0], at);
    const std::size_t probe = grid.chances / 8;
    const Vector slope = hn::Abs(at_nothing - load(advantages[probe], at)) / all(grid.chance_at[probe]);
    Vector chance = all(0);
    auto waiting = at_nothing > all(0);
    for (std::size_t point = 1; point < advantages.size(); ++point) {
        const Vector before = load(advantages[point - 1], at);
        const Vector after = load(advantages[point], at);
        const Vector share = before / (before - hn::Min(after, all(0)) + all(1e-30F));
        chance = hn::IfThenElse(
            waiting,
            hn::MulAdd(share, all(grid.chance_at[point] - grid.chance_at[point - 1]), all(grid.chance_at[point - 1])),
            chance);
        waiting = hn::And(waiting, after > all(0));
    }
    return hn::IfThenElse(at_nothing > all(0), chance / (all(1.000001F) - chance),
                          at_nothing / (slope - at_nothing + all(1e-30F)));
}

HWY_INLINE void observe(const BeliefGrid& grid, const PerAgent* values, PerAgent* out) {
    for (const BeliefGrid::Band& band : grid.observation) {
        for (std::size_t at = 0; at < lanes; at += width) {
            std::array sums{all(0), all(0), all(0), all(0)};
            const PerAgent* value = values + band.first;
            for (const auto& weights : band.weights) {
                const Vector each = load(*value++, at);
                for (int row = 0; row < 4; ++row) sums[row] = hn::MulAdd(all(weights[row]), each, sums[row]);
            }
            for (int row = 0; row < 4; ++row) store(sums[row], out[row], at);
        }
        out += 4;
    }
}

void BackUp(const BeliefGrid& grid, const Utilities& utilities, float next_hazard, const PerAgent* later, PerAgent* now,
            PerAgent* thresholds) {
    std::vector<PerAgent> selling(grid.chances);
    for (int point = 0; point < grid.chances; ++point) {
        for (std::size_t at = 0; at < lanes; at += width) {
            store(hn::MulAdd(all(grid.chance_at[point]), load(utilities.good, at) - load(utilities.bad, at),
                             load(utilities.bad, at)),
                  selling[point], at);
        }
    }
    std::vector<PerAgent> best = selling;
    std::vector<PerAgent> advantages(grid.chances);
    std::array<Stencils, 3> stencils;
    for (int cell = 0; cell < grid.good_shares * grid.bad_shares; ++cell, now += grid.chances) {
        int done = 0;
        // Once every agent sells, they all sell at every higher chance too.
        for (bool anyone_waits = later != nullptr;
             done < grid.chances && later != nullptr && (anyone_waits || done <= grid.chances / 8); ++done) {
            if (done % lanes == 0)
                advance(grid, done, grid.good_share_at[cell / grid.bad_shares],
                        grid.bad_share_at[cell % grid.bad_shares], next_hazard, stencils);
            anyone_waits = false;
            for (std::size_t at = 0; at < lanes; at += width) {
                const Vector waiting =
                    hn::MulAdd(load(utilities.growth, at), interpolate(grid, later, stencils, done % lanes, at),
                               load(utilities.waiting_cost, at));
                const Vector sale = load(selling[done], at);
                store(hn::Max(waiting, sale), best[done], at);
                store(waiting - sale, advantages[done], at);
                anyone_waits = anyone_waits || !hn::AllFalse(tag, waiting > sale);
            }
        }
        std::copy(selling.begin() + done, selling.end(), best.begin() + done);
        for (std::size_t at = 0; at < lanes; at += width)
            store(done == 0 ? all(-1) : crossing(grid, std::span(advantages).first(done), at), thresholds[cell], at);
        observe(grid, best.data(), now);
    }
}

std::uint32_t SellersAt(const Policy& policy, int frame, const Belief& belief, PerAgent* threshold) {
    const auto position = [](float part, float rest, int points) {
        const float root = std::sqrt(part);
        return static_cast<float>(points - 1) * 0.999999F * root / (root + std::sqrt(rest) + 1e-20F);
    };
    const auto [chances, good_shares, bad_shares] = policy.resolution;
    const float u = position(belief.good_pre, belief.good_post, good_shares);
    const float v = position(belief.bad_pre, belief.bad_post, bad_shares);
    const auto j = static_cast<std::ptrdiff_t>(u);
    const auto k = static_cast<std::ptrdiff_t>(v);
    const PerAgent* near =
        policy.thresholds.data() + (static_cast<std::ptrdiff_t>(frame - 1) * good_shares + j) * bad_shares + k;
    const PerAgent* far = near + bad_shares;
    const Vector along = all(v - static_cast<float>(k));
    std::uint32_t sellers = 0;
    for (std::size_t at = 0; at < lanes; at += width) {
        const Vector low = hn::MulAdd(along, load(near[1], at) - load(near[0], at), load(near[0], at));
        const Vector high = hn::MulAdd(along, load(far[1], at) - load(far[0], at), load(far[0], at));
        const Vector odds = hn::MulAdd(all(u - static_cast<float>(j)), high - low, low);
        if (threshold != nullptr) store(odds, *threshold, at);
        std::array<std::uint8_t, 8> bits{};
        hn::StoreMaskBits(tag, odds * all(belief.bad_pre + belief.bad_post) <= all(belief.good_pre + belief.good_post),
                          bits.data());
        sellers |= (bits[0] | static_cast<std::uint32_t>(bits[1]) << 8) << at;
    }
    return sellers;
}

}  // namespace stakes::sell_wait::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stakes::sell_wait {

HWY_EXPORT(BackUp);
HWY_EXPORT(SellersAt);

void back_up(const BeliefGrid& grid, const Utilities& utilities, float next_hazard, const PerAgent* later,
             PerAgent* now, PerAgent* thresholds) {
    HWY_DYNAMIC_DISPATCH(BackUp)(grid, utilities, next_hazard, later, now, thresholds);
}

std::uint32_t sellers_at(const Policy& policy, int frame, const Belief& belief, PerAgent* threshold) {
    return HWY_DYNAMIC_DISPATCH(SellersAt)(policy, frame, belief, threshold);
}

}  // namespace stakes::sell_wait
#endif
