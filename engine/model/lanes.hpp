#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

namespace stakes {

// Sixteen floats that behave as one number, for a model at sixteen parameter values or on sixteen trials.
struct alignas(64) Lanes {
    static constexpr std::size_t count = 16;
    using Floats = float __attribute__((vector_size(count * sizeof(float))));
    using Bits = std::int32_t __attribute__((vector_size(count * sizeof(float))));

    Floats each{};

    Lanes() = default;
    // Written out, so that Lanes is passed by address between functions compiled for different processors.
    Lanes(const Lanes& other) : each(other.each) {}  // NOLINT(modernize-use-equals-default)
    Lanes& operator=(const Lanes& other) = default;
    Lanes(double all) : each(Floats{} + static_cast<float>(all)) {}
    Lanes(const Floats& floats) : each(floats) {}

    friend Lanes operator+(const Lanes& a, const Lanes& b) { return a.each + b.each; }
    friend Lanes operator-(const Lanes& a, const Lanes& b) { return a.each - b.each; }
    friend Lanes operator*(const Lanes& a, const Lanes& b) { return a.each * b.each; }
    friend Lanes operator/(const Lanes& a, const Lanes& b) { return a.each / b.each; }
    Lanes& operator+=(const Lanes& other) { return *this = *this + other; }
    Lanes& operator-=(const Lanes& other) { return *this = *this - other; }
    Lanes& operator*=(const Lanes& other) { return *this = *this * other; }

    friend Lanes abs(const Lanes& a) { return reinterpret_cast<Floats>(reinterpret_cast<Bits>(a.each) & INT32_MAX); }
    friend Lanes log(Lanes a) {
        for (std::size_t lane = 0; lane < count; ++lane) a.each[lane] = std::log(a.each[lane]);
        return a;
    }
};

}  // namespace stakes
