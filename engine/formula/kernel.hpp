#pragma once

#include "engine/formula/series.hpp"
#include "engine/formula/tape.hpp"
#include "engine/model/batch.hpp"

// Runs a program at eight sets of values at once, in double precision.

namespace stakes::formula {

// What two trials emitted at one place of their tapes. Those are differences, for which single precision is enough, and
// so two trials fill one vector.
struct alignas(64) Pair {
    static constexpr std::size_t count = 2 * Batch::count;

    std::array<float, count> each;
};

void run_setup(const Program& program, Batch* registers);
// Each tape must emit `results` numbers or none. Returns how many trials did.
std::size_t run_events(const Program& program, std::span<const Event> events, const double* numbers, Batch* registers,
                       std::size_t results, Pair* emitted);

Batch exp(const Batch& a);
Batch log(const Batch& a);
Batch normal_cdf(const Batch& a);

}  // namespace stakes::formula
