#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace stakes {

// A Philox stream keyed by what it is for. Everything but normal() gives the same bits on every machine.
class Random {
public:
    Random(std::uint64_t seed, std::string_view purpose, int trial = 0, int attempt = 0);

    std::uint32_t bits() {
        if (used_ == block_.size()) refill();
        return block_[used_++];
    }
    float unit() { return static_cast<float>(bits() >> 8) * 0x1p-24F; }
    double uniform() { return (bits() + 0.5) * 0x1p-32; }
    double uniform(double low, double high) { return low + (high - low) * uniform(); }
    int below(int count) { return static_cast<int>((std::uint64_t{bits()} * static_cast<std::uint64_t>(count)) >> 32); }
    int between(int low, int high) { return low + below(high - low + 1); }
    double normal();
    // Slower, and fit for stimuli.
    double portable_normal();

    template <class T>
    void shuffle(std::vector<T>& items) {
        for (int left = static_cast<int>(items.size()); left > 1; --left)
            std::swap(items[left - 1], items[below(left)]);
    }

private:
    void refill();

    std::uint64_t key_;
    std::array<std::uint32_t, 4> counter_;
    std::array<std::uint32_t, 4> block_{};
    std::size_t used_ = 4;
};

// The option for the `place`-th person, when every run of `options` people gets each option once, in random order.
int balanced_option(std::uint64_t seed, std::string_view purpose, int place, int options);

// The `place`-th person's order of `items`, from a Williams square: each item stands in each position, and follows
// each other item, equally often. Each `turn` moves everyone on to the square's next order.
std::vector<int> balanced_order(std::uint64_t seed, std::string_view purpose, int place, int items, int turn = 0);

}  // namespace stakes
