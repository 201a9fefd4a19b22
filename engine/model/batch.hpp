#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace stakes {

// Eight doubles that behave as one number: a parameter at eight points of a search, or in eight chains.
struct alignas(64) Batch {
    static constexpr std::size_t count = 8;

    std::array<double, count> each{};

    Batch() = default;
    Batch(double all) { each.fill(all); }

    double& operator[](std::size_t lane) { return each[lane]; }
    double operator[](std::size_t lane) const { return each[lane]; }

    friend Batch operator+(const Batch& a, const Batch& b) { return lane_by_lane(std::plus(), a, b); }
    friend Batch operator-(const Batch& a, const Batch& b) { return lane_by_lane(std::minus(), a, b); }
    friend Batch operator*(const Batch& a, const Batch& b) { return lane_by_lane(std::multiplies(), a, b); }
    friend Batch operator/(const Batch& a, const Batch& b) { return lane_by_lane(std::divides(), a, b); }
    Batch& operator+=(const Batch& other) { return *this = *this + other; }
    Batch& operator-=(const Batch& other) { return *this = *this - other; }
    Batch& operator*=(const Batch& other) { return *this = *this * other; }

    template <class Function, class... Batches>
    static Batch lane_by_lane(Function function, const Batches&... batches) {
        Batch made;
        for (std::size_t lane = 0; lane < count; ++lane) made[lane] = function(batches[lane]...);
        return made;
    }
};

inline Batch square(const Batch& a) { return a * a; }

inline double root(double a) { return std::sqrt(a); }

inline Batch root(const Batch& a) {
    return Batch::lane_by_lane([](double x) { return std::sqrt(x); }, a);
}

// `taken` in the lanes where `test` is above 0.
inline Batch where(const Batch& test, const Batch& taken, const Batch& otherwise) {
    return Batch::lane_by_lane([](double sign, double a, double b) { return sign > 0 ? a : b; }, test, taken,
                               otherwise);
}

}  // namespace stakes
