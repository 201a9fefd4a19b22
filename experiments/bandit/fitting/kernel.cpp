#include "experiments/bandit/fitting/kernel.hpp"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "experiments/bandit/fitting/kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// After highway.h.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace stakes::bandit::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, Lanes::count>;
using Vector = hn::Vec<Tag>;
constexpr Tag tag;
constexpr std::size_t width = hn::MaxLanes(tag);

HWY_INLINE Vector all(float value) { return hn::Set(tag, value); }
HWY_INLINE Vector load(const Lanes& lanes, std::size_t at) {
    return hn::Load(tag, reinterpret_cast<const float*>(&lanes) + at);
}
HWY_INLINE void store(Vector value, Lanes& lanes, std::size_t at) {
    hn::Store(value, tag, reinterpret_cast<float*>(&lanes) + at);
}

// 2 to the power of a product from -60 to 0, by a minimax polynomial. It is within 3e-6, which only steers the search:
// the likelihood that is reported comes from double precision.
HWY_INLINE Vector power_of_two(Vector a, Vector b) {
    const Vector rounder = all(0x1.8p23F);  // adding it leaves the nearest whole number in the low bits
    const Vector shifted = hn::MulAdd(a, b, rounder);
    const Vector rest = hn::MulAdd(a, b, rounder - shifted);
    Vector series = all(9.58285322e-3F);
    for (const float term : {5.59064262e-2F, 2.40240986e-1F, 6.93124193e-1F, 1.0F})
        series = hn::MulAdd(series, rest, all(term));
    const hn::RebindToSigned<Tag> bits;
    return hn::BitCast(tag, hn::BitCast(bits, series) + hn::ShiftLeft<23>(hn::BitCast(bits, shifted)));
}

struct Moments {
    Vector log_likelihood;
    Vector expected_shortfall;  // the slope in gamma is this minus the actual shortfall
    Vector curvature;
};

template <int known_rivals>
HWY_INLINE Moments moments_with(const Evidence& evidence, std::size_t at, Vector gamma) {
    const int rivals = known_rivals > 0 ? known_rivals : evidence.rivals;
    // One logarithm serves as many draws as a float can hold the product of.
    const std::size_t block = 120 / std::max<std::size_t>(1, std::bit_width(static_cast<unsigned>(rivals)));
    const Vector rate = gamma * all(1.44269504F);
    const Vector widest = all(-60) / (rate + all(1e-30F));  // keeps denormal numbers out
    Moments sums{hn::Neg(gamma * load(evidence.shortfall, at)), all(0), all(0)};
    const Lanes* gaps = evidence.gaps;
    for (std::size_t from = 0; from < evidence.draws; from += block) {
        Vector product = all(1);
        for (std::size_t left = std::min(block, evidence.draws - from); left > 0; --left) {
            Vector total = all(1);
            Vector first = all(-0.0F);  // adding this costs nothing, where adding 0 would
            Vector second = all(0);
            for (int rival = 0; rival < rivals; ++rival) {
                const Vector gap = hn::Max(load(*gaps++, at), widest);
                const Vector weight = power_of_two(rate, gap);
                const Vector weighted = weight * gap;
                total += weight;
                first += weighted;
                second = hn::MulAdd(weighted, gap, second);
            }
            const Vector inverse = all(1) / total;
            const Vector mean = first * inverse;
            product *= total;
            sums.expected_shortfall -= mean;
            sums.curvature += hn::NegMulAdd(mean, mean, second * inverse);
        }
        sums.log_likelihood -= hn::Log(tag, product);
    }
    return sums;
}

HWY_NOINLINE Moments moments(const Evidence& evidence, std::size_t at, Vector gamma) {
    if (evidence.rivals == 1) return moments_with<1>(evidence, at, gamma);
    return evidence.rivals == 3 ? moments_with<3>(evidence, at, gamma) : moments_with<0>(evidence, at, gamma);
}

template <int known_decks>
HWY_INLINE void gather_with(const Choices& choices, float ratio_unit, Evidence& evidence) {
    const std::size_t decks = known_decks > 0 ? known_decks : choices.decks;
    for (std::size_t at = 0; at < Lanes::count; at += width) {
        if (ratio_unit != 0) {
            for (Lanes& each : std::span(evidence.gaps, evidence.draws * decks)) {
                store(hn::Log1p(tag, hn::Max(load(each, at) * all(ratio_unit), all(-0.9999999F))), each, at);
            }
        }
        const Lanes* preferences = evidence.gaps;
        Lanes* gaps = evidence.gaps;
        Vector shortfall = all(0);
        for (const Draw& draw : choices.draws) {
            const Vector chosen = load(preferences[draw.deck], at);
            Vector best = load(preferences[0], at);
            Vector leader = best;
            for (std::size_t deck = 1; deck < decks; ++deck) best = hn::Max(best, load(preferences[deck], at));
            for (std::size_t deck = 1; deck < decks; ++deck) {
                const Vector next = load(preferences[deck], at);
                store(hn::Min(leader, next) - best, *gaps++, at);
                leader = hn::Max(leader, next);
            }
            shortfall += best - chosen;
            preferences += decks;
        }
        store(shortfall, evidence.shortfall, at);
    }
}

void Gather(const Choices& choices, float ratio_unit, Evidence& evidence) {
    if (choices.decks == 2) return gather_with<2>(choices, ratio_unit, evidence);
    choices.decks == 4 ? gather_with<4>(choices, ratio_unit, evidence) : gather_with<0>(choices, ratio_unit, evidence);
}

void Evaluate(const Evidence& evidence, Slice& slice) {
    for (std::size_t at = 0; at < Lanes::count; at += width)
        store(moments(evidence, at, load(slice.gamma, at)).log_likelihood, slice.log_likelihood, at);
}

// The expected shortfall falls off much as an exponential does, so Newton's method on its logarithm needs few steps.
void Maximise(const Evidence& evidence, float least, float most, float rival, Slice& slice) {
    const Vector tiny = all(1e-30F);
    for (std::size_t at = 0; at < Lanes::count; at += width) {
        const Vector shortfall = load(evidence.shortfall, at);
        const Vector log_shortfall = hn::Log(tag, shortfall + tiny);
        Vector gamma = hn::Clamp(load(slice.gamma, at), all(least), all(most));
        Vector below = all(-1);  // gammas known to be too small and too large
        Vector above = all(2 * most);
        for (int round = 0; round < 60; ++round) {
            const Moments here = moments(evidence, at, gamma);
            const Vector slope = here.expected_shortfall - shortfall;
            below = hn::IfThenElse(slope > all(0), gamma, below);
            above = hn::IfThenElse(slope < all(0), gamma, above);
            const Vector leap = (hn::Log(tag, here.expected_shortfall + tiny) - log_shortfall) *
                                here.expected_shortfall / (hn::Abs(here.curvature) + tiny);
            const Vector next = hn::Clamp(gamma + leap, all(least), all(most));
            const Vector gain = slope * (next - gamma);
            // No peak and no end of an interval lies 4 below the rival.
            const auto close = gain < hn::Max(all(0.003F), (all(rival - 4) - here.log_likelihood) * all(0.1F));
            if (hn::AllTrue(tag, close) || round == 59) {
                const Vector step = next - gamma;
                store(next, slice.gamma, at);
                store(here.log_likelihood + hn::Max(gain / all(2), gain - here.curvature * step * step / all(2)),
                      slice.log_likelihood, at);
                store(here.curvature, slice.curvature, at);
                break;
            }
            const Vector halfway = (hn::Max(below, all(least)) + hn::Min(above, all(most))) / all(2);
            gamma = hn::IfThenElse(hn::Or(close, hn::And(next > below, next < above)), next, halfway);
        }
    }
}

// On a concave curve, Newton's method overshoots once at most and then closes in from beyond.
void Descend(const Evidence& evidence, float bound, float floor, Slice& slice) {
    const Vector tiny = all(1e-30F);
    for (std::size_t at = 0; at < Lanes::count; at += width) {
        const Vector best = load(slice.gamma, at);
        const Vector low = hn::Min(best, all(bound));
        const Vector high = hn::Max(best, all(bound));
        const Vector slack = load(slice.log_likelihood, at) - all(floor);
        const Vector outward = all(bound) - best;
        const Vector stride = hn::Sqrt(hn::ZeroIfNegative(slack + slack) / (hn::Abs(load(slice.curvature, at)) + tiny));
        Vector gamma = hn::Clamp(best + hn::CopySign(stride, outward), low, high);
        for (int round = 0; round < 20; ++round) {
            const Moments here = moments(evidence, at, gamma);
            const Vector steepness = hn::Abs(here.expected_shortfall - load(evidence.shortfall, at)) + tiny;
            const Vector excess = here.log_likelihood - all(floor);
            const Vector next =
                hn::Clamp(hn::MulAdd(hn::CopySign(all(1), outward), excess / steepness, gamma), low, high);
            const auto settled = hn::Or(hn::Or(hn::Abs(excess) < all(0.15F), next == gamma), slack < all(0));
            gamma = next;
            if (hn::AllTrue(tag, settled)) break;
        }
        store(gamma, slice.gamma, at);
    }
}

}  // namespace stakes::bandit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stakes::bandit {

HWY_EXPORT(Gather);
HWY_EXPORT(Evaluate);
HWY_EXPORT(Maximise);
HWY_EXPORT(Descend);

void gather(const Choices& choices, float ratio_unit, Evidence& evidence) {
    HWY_DYNAMIC_DISPATCH(Gather)(choices, ratio_unit, evidence);
}
void evaluate(const Evidence& evidence, Slice& slice) { HWY_DYNAMIC_DISPATCH(Evaluate)(evidence, slice); }
void maximise(const Evidence& evidence, float least, float most, float rival, Slice& slice) {
    HWY_DYNAMIC_DISPATCH(Maximise)(evidence, least, most, rival, slice);
}
void descend(const Evidence& evidence, float bound, float floor, Slice& slice) {
    HWY_DYNAMIC_DISPATCH(Descend)(evidence, bound, floor, slice);
}

}  // namespace stakes::bandit
#endif
