#include "engine/formula/kernel.hpp"

#include "engine/core/value.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/formula/kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// After highway.h.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace stakes::formula::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, Batch::count>;
using Vector = hn::Vec<Tag>;
constexpr Tag tag;
constexpr std::size_t width = hn::MaxLanes(tag);

HWY_INLINE Vector all(double value) { return hn::Set(tag, value); }
HWY_INLINE Vector load(const Batch& batch, std::size_t at) { return hn::Load(tag, batch.each.data() + at); }
HWY_INLINE void store(Vector value, Batch& batch, std::size_t at) { hn::Store(value, tag, batch.each.data() + at); }
HWY_INLINE Vector truth(hn::Mask<Tag> holds) { return hn::IfThenElseZero(holds, all(1)); }

// Highway leaves arguments outside a function's domain to its caller.
HWY_INLINE Vector exp_of(Vector a) {
    constexpr double largest = 709.78;
    return hn::IfThenElse(a > all(largest), all(infinity), hn::IfThenElse(hn::IsNaN(a), a, hn::Exp(tag, a)));
}

HWY_INLINE Vector log_of(Vector a) {
    const Vector beyond = hn::IfThenElse(a == all(0), all(-infinity), hn::IfThenElse(a < all(0), all(missing), a));
    return hn::IfThenElse(hn::And(a > all(0), a < all(infinity)), hn::Log(tag, a), beyond);
}

HWY_INLINE Vector power_of(Vector base, Vector exponent) {
    const Vector size = hn::IfThenElse(exponent == all(0), all(1), exp_of(exponent * log_of(hn::Abs(base))));
    const Vector half = exponent * all(0.5);
    const Vector sign = hn::IfThenElse(hn::Floor(half) == half, all(1),
                                       hn::IfThenElse(hn::Floor(exponent) == exponent, all(-1), all(missing)));
    return hn::IfThenElse(base < all(0), sign * size, size);
}

// The tail is t exp(p(t) - z² / 2) for t = 1 / (1 + z / 3), with p fitted at Chebyshev's nodes to 3e-9 of the tail.
HWY_INLINE Vector normal_cdf_of(Vector a) {
    const Vector t = all(1) / hn::MulAdd(hn::Abs(a), all(1.0 / 3), all(1));
    Vector series = all(-0.173670792394);
    for (const double term :
         {1.06116793144, -2.67452863005, 3.49566780416, -2.47033995013, 1.05283432612, -0.479600652042, 0.0221800601739,
          0.101000038528, 0.389731357715, 0.999961412867, -2.01755008925})
        series = hn::MulAdd(series, t, all(term));
    const Vector tail = t * exp_of(hn::NegMulAdd(a * all(0.5), a, series));
    return hn::IfThenElse(a > all(0), all(1) - tail, tail);
}

#define EACH_VECTOR(result)                                    \
    for (std::size_t at = 0; at < Batch::count; at += width) { \
        [[maybe_unused]] const Vector a = load(first, at);     \
        [[maybe_unused]] const Vector b = load(second, at);    \
        [[maybe_unused]] const Vector c = load(third, at);     \
        store(result, into, at);                               \
    }                                                          \
    return

void Apply(Op op, const Batch& first, const Batch& second, const Batch& third, Batch& into) {
    switch (op) {
        case Op::divide: EACH_VECTOR(a / b);
        case Op::power: EACH_VECTOR(power_of(a, b));
        case Op::exp: EACH_VECTOR(exp_of(a));
        case Op::log: EACH_VECTOR(log_of(a));
        case Op::sqrt: EACH_VECTOR(hn::Sqrt(a));
        case Op::abs: EACH_VECTOR(hn::Abs(a));
        case Op::sign: EACH_VECTOR(hn::IfThenElse(hn::Abs(a) > all(0), hn::CopySign(all(1), a), a));
        case Op::normal_cdf: EACH_VECTOR(normal_cdf_of(a));
        case Op::min: EACH_VECTOR(hn::IfThenElse(hn::Or(a < b, hn::IsNaN(a)), a, b));
        case Op::max: EACH_VECTOR(hn::IfThenElse(hn::Or(a > b, hn::IsNaN(a)), a, b));
        case Op::less: EACH_VECTOR(truth(a < b));
        case Op::at_most: EACH_VECTOR(truth(a <= b));
        case Op::equal: EACH_VECTOR(truth(a == b));
        case Op::differs: EACH_VECTOR(truth(hn::Not(a == b)));
        default: EACH_VECTOR(hn::IfThenElse(a == all(0), c, b));
    }
}

#undef EACH_VECTOR

// Reading registers takes most of the time, so each form reads only those that it needs.
template <int form>
HWY_INLINE void blend(const Instruction& next, Batch* held, float*& emitted) {
    const hn::Rebind<float, Tag> narrow;
    const Batch& a = held[next.a];
    const Batch& b = held[next.b];
    const Batch& c = held[next.c];
    const Batch& d = held[next.d];
    Batch& into = held[next.to];
    for (std::size_t at = 0; at < Batch::count; at += width) {
        Vector value = load(b, at);
        if constexpr ((form & Instruction::has_c) != 0) value -= load(c, at);
        if constexpr ((form & Instruction::has_a) != 0 && (form & Instruction::has_d) != 0) {
            value = hn::MulAdd(load(a, at), value, load(d, at));
        } else if constexpr ((form & Instruction::has_a) != 0) {
            value *= load(a, at);
        } else if constexpr ((form & Instruction::has_d) != 0) {
            value += load(d, at);
        }
        if constexpr ((form & Instruction::emits) != 0) {
            hn::Store(hn::DemoteTo(narrow, value), narrow, emitted + at);
        } else {
            store(value, into, at);
        }
    }
    if constexpr ((form & Instruction::emits) != 0) emitted += Pair::count;
}

// Whether the argument is still the one remembered, which it then is.
HWY_INLINE bool is_unchanged(const Batch& argument, Batch& remembered) {
    bool same = true;
    for (std::size_t at = 0; at < Batch::count; at += width)
        same &= hn::AllTrue(tag, load(argument, at) == load(remembered, at));
    for (std::size_t at = 0; at < Batch::count && !same; at += width) store(load(argument, at), remembered, at);
    return same;
}

HWY_INLINE void run(const Tape& tape, const double* numbers, Batch* held, float* emitted) {
    for (const Instruction& next : tape) {
        switch (next.form) {
            case 0: blend<0>(next, held, emitted); continue;
            case 1: blend<1>(next, held, emitted); continue;
            case 2: blend<2>(next, held, emitted); continue;
            case 3: blend<3>(next, held, emitted); continue;
            case 4: blend<4>(next, held, emitted); continue;
            case 5: blend<5>(next, held, emitted); continue;
            case 6: blend<6>(next, held, emitted); continue;
            case 7: blend<7>(next, held, emitted); continue;
            case 8: blend<8>(next, held, emitted); continue;
            case 9: blend<9>(next, held, emitted); continue;
            case 10: blend<10>(next, held, emitted); continue;
            case 11: blend<11>(next, held, emitted); continue;
            default: break;
        }
        Batch& into = held[next.to];
        if (next.op == Op::number || next.op == Op::constant) {
            const Vector value = all(numbers[next.a]);
            for (std::size_t at = 0; at < Batch::count; at += width) store(value, into, at);
        } else if (next.d == 0 || !is_unchanged(held[next.a], held[next.d])) {
            Apply(next.op, held[next.a], held[next.b], held[next.c], into);
        }
    }
}

void RunSetup(const Program& program, Batch* registers) {
    run(program.setup, program.constants.data(), registers, nullptr);
}

std::size_t RunEvents(const Program& program, std::span<const Event> events, const double* numbers, Batch* registers,
                      std::size_t results, Pair* emitted) {
    const Tape* tapes = program.tapes.data();
    const int* emits = program.results.data();
    std::size_t trials = 0;
    for (const Event event : events) {
        float* first = reinterpret_cast<float*>(emitted + trials / 2 * results) + trials % 2 * Batch::count;
        run(tapes[event.situation], numbers + event.first_number, registers, first);
        trials += emits[event.situation] > 0 ? 1 : 0;
    }
    return trials;
}

}  // namespace stakes::formula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stakes::formula {

HWY_EXPORT(Apply);
HWY_EXPORT(RunSetup);
HWY_EXPORT(RunEvents);

void run_setup(const Program& program, Batch* registers) { HWY_DYNAMIC_DISPATCH(RunSetup)(program, registers); }

std::size_t run_events(const Program& program, std::span<const Event> events, const double* numbers, Batch* registers,
                       std::size_t results, Pair* emitted) {
    return HWY_DYNAMIC_DISPATCH(RunEvents)(program, events, numbers, registers, results, emitted);
}

static Batch function_of(Op op, const Batch& a) {
    Batch made;
    HWY_DYNAMIC_DISPATCH(Apply)(op, a, a, a, made);
    return made;
}

Batch exp(const Batch& a) { return function_of(Op::exp, a); }
Batch log(const Batch& a) { return function_of(Op::log, a); }
Batch normal_cdf(const Batch& a) { return function_of(Op::normal_cdf, a); }

}  // namespace stakes::formula
#endif
