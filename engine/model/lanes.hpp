#pragma once

#include <cstddef>

namespace stakes {

// Sixteen floats that behave as one number, for a model on sixteen trials.
struct alignas(64) Lanes {
    static constexpr std::size_t count = 16;
    using Floats = float __attribute__((vector_size(count * sizeof(float))));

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
};

}  // namespace stakes
