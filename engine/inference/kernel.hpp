#pragma once

#include "engine/core/random.hpp"
#include "engine/formula/kernel.hpp"

namespace stakes::inference {

// What a program emitted for an even number of trials: see formula::Purpose.
struct Gaps {
    std::span<const formula::Pair> emitted;
    std::size_t rivals;
};

// Each adds to its sums. A height is a log likelihood. The information is Fisher's, as a lower triangle by rows.
void add_heights(const Gaps& gaps, Batch& height);
void add_slopes(const Gaps& gaps, Batch& height, std::span<Batch> gradient, std::span<Batch> information);

// With every gap multiplied by a factor. The height's slope in that is how far the model expects its choices to fall
// short of the best option, less how far they did.
struct Moments {
    Batch height;
    Batch expected_shortfall;
    Batch shortfall;
    Batch curvature;
};

Moments moments_at(const Gaps& gaps, const Batch& factor);

void draw_normals(Random& random, std::span<Batch> into);

}  // namespace stakes::inference
