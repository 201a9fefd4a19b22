#pragma once

#include "engine/core/parallel.hpp"
#include "engine/model/statistics.hpp"

namespace stakes {

// Each point's group, from the best of 25 seeded k-means++ starts. There are fewer than `groups` if fewer points
// differ. Groups are numbered from 0 by falling mean, so the numbering does not depend on the start.
std::vector<int> k_means(std::span<const Sample> points, int groups, const Work& work);

}  // namespace stakes
