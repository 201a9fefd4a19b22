#include "engine/core/random.hpp"

#include <Random123/philox.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/core/hash.hpp"

namespace stakes {

Random::Random(std::uint64_t seed, std::string_view purpose, int trial, int attempt)
    : key_(hash(purpose, seed)),
      counter_{0, 0, static_cast<std::uint32_t>(trial), static_cast<std::uint32_t>(attempt)} {}

void Random::refill() {
    const auto out = r123::Philox4x32()({{counter_[0], counter_[1], counter_[2], counter_[3]}},
                                        {{static_cast<std::uint32_t>(key_), static_cast<std::uint32_t>(key_ >> 32)}});
    block_ = {out[0], out[1], out[2], out[3]};
    used_ = 0;
    if (++counter_[0] == 0) ++counter_[1];
}

double Random::normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
}

// Marsaglia's polar method. The logarithm is summed as a series, since libraries differ in its last bit.
double Random::portable_normal() {
    for (;;) {
        const double x = uniform(-1, 1);
        const double y = uniform(-1, 1);
        const double square = x * x + y * y;
        if (square >= 1) continue;
        int twos = 0;
        const double fraction = std::frexp(square, &twos);
        const double ratio = (fraction - 1) / (fraction + 1);
        double series = 0;
        for (int odd = 33; odd > 0; odd -= 2) series = series * ratio * ratio + 1.0 / odd;
        const double logarithm = 2 * ratio * series + twos * std::numbers::ln2;
        return x * std::sqrt(-2 * logarithm / square);
    }
}

int balanced_option(std::uint64_t seed, std::string_view purpose, int place, int options) {
    std::vector<int> block(options);
    std::iota(block.begin(), block.end(), 0);
    Random(seed, purpose, place / options).shuffle(block);
    return block[place % options];
}

std::vector<int> balanced_order(std::uint64_t seed, std::string_view purpose, int place, int items, int turn) {
    // An odd square is balanced only together with its mirror image.
    const int rows = items % 2 == 0 ? items : 2 * items;
    const int row = (balanced_option(seed, purpose, place, rows) + turn) % rows;
    std::vector<int> order(items);
    for (int at = 0; at < items; ++at) order[at] = (row + (at % 2 == 1 ? (at + 1) / 2 : items - at / 2)) % items;
    if (row >= items) std::ranges::reverse(order);
    return order;
}

}  // namespace stakes
