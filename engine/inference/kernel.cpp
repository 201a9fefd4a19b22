#include "engine/inference/kernel.hpp"

#include <limits>
#include <numbers>

#include "engine/formula/syntax.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/inference/kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// After highway.h.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace stakes::inference::HWY_NAMESPACE {

#define INLINED HWY_ATTR __attribute__((always_inline))

namespace hn = hwy::HWY_NAMESPACE;
using formula::Pair;
using Tag = hn::CappedTag<float, Pair::count>;
using Vector = hn::Vec<Tag>;
constexpr Tag tag;
constexpr std::size_t width = hn::MaxLanes(tag);

HWY_INLINE Vector all(float value) { return hn::Set(tag, value); }
HWY_INLINE Vector load(const Pair& pair, std::size_t at) { return hn::Load(tag, pair.each.data() + at); }
HWY_INLINE void store(Vector value, Pair& pair, std::size_t at) { hn::Store(value, tag, pair.each.data() + at); }

// Both trials of a pair add to the same lanes.
HWY_INLINE void add(Vector value, Batch& batch, std::size_t at) {
    Pair each;
    store(value, each, 0);
    for (std::size_t lane = 0; lane < width; ++lane) batch[(at + lane) % Batch::count] += each.each[lane];
}

// Weights are relative to the chosen option's. Beyond these gaps, it or a rival counts for nothing in single precision.
constexpr float furthest_ahead = 18;
constexpr float furthest_behind = -40;

// Adds up -log(total) over trials with one logarithm, by keeping their product's power of two apart.
class Height {
public:
    using Whole = hn::RebindToSigned<Tag>;

    HWY_INLINE Height() : excess_(all(0)), product_(all(1)), twos_(hn::Zero(Whole())) {}

    // Calls `rival` with each one's place, gap and weight, and returns the total of the weights.
    template <class Rival>
    HWY_INLINE Vector add(const Pair* gaps, std::size_t rivals, std::size_t stride, std::size_t at, Vector factor,
                          const Rival& rival) {
        lead = all(0);
        for (std::size_t each = 0; each < rivals; ++each) lead = hn::Max(load(gaps[each * stride], at), lead);
        const Vector excess = hn::Max(hn::MulSub(factor, lead, all(furthest_ahead)), all(0));
        Vector total = all(1);
        for (std::size_t each = 0; each < rivals; ++each) {
            const auto absent = load(gaps[each * stride], at) == all(-std::numeric_limits<float>::infinity());
            const Vector gap = hn::IfThenZeroElse(absent, load(gaps[each * stride], at));
            const Vector scaled = hn::MulSub(factor, gap, excess);
            const Vector weight = hn::IfThenZeroElse(absent, hn::Exp(tag, hn::Max(scaled, all(furthest_behind))));
            excess_ = hn::MulAdd(scaled, all(0), excess_);
            rival(each, gap, weight);
            total += weight;
        }
        excess_ += excess;
        const auto bits = hn::BitCast(Whole(), product_ * total);
        const auto twos = hn::ShiftRight<23>(bits) - hn::Set(Whole(), 127);
        twos_ += twos;
        product_ = hn::BitCast(tag, bits - hn::ShiftLeft<23>(twos));
        return total;
    }

    HWY_INLINE Vector sum() const {
        return hn::Neg(hn::MulAdd(hn::ConvertTo(tag, twos_), all(std::numbers::ln2_v<float>), hn::Log(tag, product_)) +
                       excess_);
    }

    Vector lead;  // of the best option over the chosen one, on the last trial

private:
    Vector excess_;   // of gaps beyond the furthest; NaN if any gap was
    Vector product_;  // from 1 to 2
    hn::Vec<Whole> twos_;
};

// Calls `trial` with each pair of trials' first gap and the number of rivals. Most tasks have one, and knowing that
// lets the processor work on several pairs at once.
template <class Trial>
HWY_INLINE void each_trial(const Gaps& gaps, std::size_t stride, const Trial& trial) {
    const Pair* end = gaps.emitted.data() + gaps.emitted.size();
    if (gaps.rivals == 1) {
        for (const Pair* next = gaps.emitted.data(); next != end; next += stride) trial(next, 1);
    } else {
        for (const Pair* next = gaps.emitted.data(); next != end; next += gaps.rivals * stride)
            trial(next, gaps.rivals);
    }
}

void AddHeights(const Gaps& gaps, Batch& sum) {
    for (std::size_t at = 0; at < Pair::count; at += width) {
        Height height;
        each_trial(gaps, 1, [&](const Pair* next, std::size_t rivals) INLINED {
            height.add(next, rivals, 1, at, all(1), [](std::size_t, Vector, Vector) INLINED {});
        });
        add(height.sum(), sum, at);
    }
}

// The information is the covariance of the slopes under the model's own probabilities. The chosen option's are 0.
template <std::size_t known_size>
HWY_INLINE void add_slopes_with(const Gaps& gaps, Batch& sum, std::span<Batch> gradient, std::span<Batch> information) {
    const std::size_t size = known_size > 0 ? known_size : gradient.size();
    constexpr std::size_t room = known_size > 0 ? known_size : formula::most_parameters;
    std::vector<Pair> weights(gaps.rivals > 1 ? gaps.rivals : 0);
    for (std::size_t at = 0; at < Pair::count; at += width) {
        Height height;
        Vector rise[room];
        Vector curve[room * (room + 1) / 2];
        for (std::size_t row = 0; row < size; ++row) rise[row] = all(0);
        for (std::size_t cell = 0; cell < size * (size + 1) / 2; ++cell) curve[cell] = all(0);
        const auto add_square = [&](Vector weight, const Vector* of) INLINED {
            for (std::size_t row = 0, cell = 0; row < size; ++row) {
                const Vector weighted = weight * of[row];
                for (std::size_t column = 0; column <= row; ++column, ++cell)
                    curve[cell] = hn::MulAdd(weighted, of[column], curve[cell]);
            }
        };
        each_trial(gaps, size + 1, [&](const Pair* next, std::size_t rivals) INLINED {
            const auto slope = [&](std::size_t rival, std::size_t row)
                                   INLINED { return load(next[rival * (size + 1) + 1 + row], at); };
            Vector only;  // the weight of a lone rival
            const Vector unit = all(1) / height.add(next, rivals, size + 1, at, all(1),
                                                    [&](std::size_t rival, Vector /*gap*/, Vector weight) INLINED {
                                                        only = weight;
                                                        if (rivals > 1) store(weight, weights[rival], at);
                                                    });
            Vector mean[room];
            if (rivals == 1) {
                for (std::size_t row = 0; row < size; ++row)
                    rise[row] = hn::NegMulAdd(only * unit, mean[row] = slope(0, row), rise[row]);
                return add_square(only * unit * unit, mean);
            }
            for (std::size_t row = 0; row < size; ++row) mean[row] = all(0);
            for (std::size_t rival = 0; rival < rivals; ++rival) {
                const Vector share = load(weights[rival], at) * unit;
                for (std::size_t row = 0; row < size; ++row)
                    mean[row] = hn::MulAdd(share, slope(rival, row), mean[row]);
            }
            for (std::size_t row = 0; row < size; ++row) rise[row] -= mean[row];
            add_square(unit, mean);
            for (std::size_t rival = 0; rival < rivals; ++rival) {
                Vector apart[room];
                for (std::size_t row = 0; row < size; ++row) apart[row] = slope(rival, row) - mean[row];
                add_square(load(weights[rival], at) * unit, apart);
            }
        });
        add(height.sum(), sum, at);
        for (std::size_t row = 0; row < size; ++row) add(rise[row], gradient[row], at);
        for (std::size_t cell = 0; cell < information.size(); ++cell) add(curve[cell], information[cell], at);
    }
}

void AddSlopes(const Gaps& gaps, Batch& sum, std::span<Batch> gradient, std::span<Batch> information) {
    switch (gradient.size()) {
        case 2: return add_slopes_with<2>(gaps, sum, gradient, information);
        case 3: return add_slopes_with<3>(gaps, sum, gradient, information);
        case 4: return add_slopes_with<4>(gaps, sum, gradient, information);
        case 5: return add_slopes_with<5>(gaps, sum, gradient, information);
        default: return add_slopes_with<0>(gaps, sum, gradient, information);
    }
}

void AddMoments(const Gaps& gaps, const Batch& factor, Moments& sums) {
    Pair factors;
    for (std::size_t lane = 0; lane < Pair::count; ++lane)
        factors.each[lane] = static_cast<float>(factor[lane % Batch::count]);
    for (std::size_t at = 0; at < Pair::count; at += width) {
        Height height;
        Vector expected = all(0);
        Vector shortfall = all(0);
        Vector curvature = all(0);
        each_trial(gaps, 1, [&, factor = load(factors, at)](const Pair* next, std::size_t rivals) INLINED {
            Vector first = all(0);
            Vector second = all(0);
            const Vector unit = all(1) / height.add(next, rivals, 1, at, factor,
                                                    [&](std::size_t /*rival*/, Vector gap, Vector weight) INLINED {
                                                        first = hn::MulAdd(weight, gap, first);
                                                        second = hn::MulAdd(weight * gap, gap, second);
                                                    });
            const Vector mean = first * unit;
            shortfall += height.lead;
            expected += height.lead - mean;
            curvature += hn::NegMulAdd(mean, mean, second * unit);
        });
        add(height.sum(), sums.height, at);
        add(expected, sums.expected_shortfall, at);
        add(shortfall, sums.shortfall, at);
        add(hn::Abs(curvature), sums.curvature, at);
    }
}

// By Box and Muller's method. The second half of a pair is a quarter turn on from the first.
void DrawNormals(Random& random, std::span<Batch> into) {
    for (std::size_t first = 0; first < into.size(); first += 2) {
        Pair radii;
        Pair turns;
        for (std::size_t lane = 0; lane < Batch::count; ++lane) {
            radii.each[lane] = radii.each[Batch::count + lane] = static_cast<float>(random.uniform());
            turns.each[Batch::count + lane] = (turns.each[lane] = random.unit()) - 0.25F;
        }
        for (std::size_t at = 0; at < Pair::count; at += width) {
            const Vector radius = hn::Sqrt(hn::Abs(all(2) * hn::Log(tag, load(radii, at))));
            store(radius * hn::Cos(tag, load(turns, at) * all(2 * std::numbers::pi_v<float>)), radii, at);
        }
        for (std::size_t half = 0; half < 2 && first + half < into.size(); ++half)
            std::copy_n(&radii.each[half * Batch::count], Batch::count, into[first + half].each.begin());
    }
}

#undef INLINED

}  // namespace stakes::inference::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stakes::inference {

HWY_EXPORT(AddHeights);
HWY_EXPORT(AddSlopes);
HWY_EXPORT(AddMoments);
HWY_EXPORT(DrawNormals);

void add_heights(const Gaps& gaps, Batch& height) { HWY_DYNAMIC_DISPATCH(AddHeights)(gaps, height); }

void add_slopes(const Gaps& gaps, Batch& height, std::span<Batch> gradient, std::span<Batch> information) {
    HWY_DYNAMIC_DISPATCH(AddSlopes)(gaps, height, gradient, information);
}

Moments moments_at(const Gaps& gaps, const Batch& factor) {
    Moments sums;
    HWY_DYNAMIC_DISPATCH(AddMoments)(gaps, factor, sums);
    return sums;
}

void draw_normals(Random& random, std::span<Batch> into) { HWY_DYNAMIC_DISPATCH(DrawNormals)(random, into); }

}  // namespace stakes::inference
#endif
