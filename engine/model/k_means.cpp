#include "engine/model/k_means.hpp"

#include <algorithm>
#include <numeric>

#include "engine/core/random.hpp"

namespace stakes {
namespace {

struct Grouping {
    std::vector<Sample> centres;
    std::vector<int> group;
    Sample gaps;  // each point's squared distance from its centre

    double spread() const { return total_of(gaps); }

    bool assign(std::span<const Sample> points) {
        const std::vector<int> before = group;
        group.assign(points.size(), 0);
        gaps.assign(points.size(), infinity);
        for (std::size_t at = 0; at < points.size(); ++at) {
            for (std::size_t centre = 0; centre < centres.size(); ++centre) {
                const double gap =
                    std::transform_reduce(points[at].begin(), points[at].end(), centres[centre].begin(), 0.0,
                                          std::plus(), [](double a, double b) { return (a - b) * (a - b); });
                if (gap >= gaps[at]) continue;
                gaps[at] = gap;
                group[at] = static_cast<int>(centre);
            }
        }
        return group != before;
    }

    void recentre(std::span<const Sample> points) {
        std::vector<int> members(centres.size());
        for (std::size_t at = 0; at < points.size(); ++at) {
            Sample& centre = centres[group[at]];
            const int count = ++members[group[at]];
            for (std::size_t axis = 0; axis < centre.size(); ++axis)
                centre[axis] += (points[at][axis] - centre[axis]) / count;
        }
    }
};

Grouping from_one_start(std::span<const Sample> points, int groups, Random random) {
    Grouping grouping{{points[random.below(static_cast<int>(points.size()))]}};
    for (grouping.assign(points); std::ssize(grouping.centres) < groups && grouping.spread() > 0;
         grouping.assign(points)) {
        double left = random.uniform() * grouping.spread();
        std::size_t chosen = 0;
        while (chosen + 1 < points.size() && (left -= grouping.gaps[chosen]) > 0) ++chosen;
        grouping.centres.push_back(points[chosen]);
    }
    for (int round = 0; round < 100; ++round) {
        grouping.recentre(points);
        if (!grouping.assign(points)) break;
    }
    return grouping;
}

}  // namespace

std::vector<int> k_means(std::span<const Sample> points, int groups, const Work& work) {
    if (points.empty()) return {};
    std::vector<Grouping> starts(25);
    parallel_for(work, "Grouping", starts.size(), [&](std::size_t start) {
        starts[start] = from_one_start(points, groups, Random(0, "k-means", static_cast<int>(start)));
    });
    Grouping& best = *std::ranges::min_element(starts, {}, &Grouping::spread);
    std::vector<int> used = best.group;
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    std::ranges::stable_sort(used, std::greater(), [&](int group) { return mean(best.centres[group]); });
    for (int& group : best.group) group = static_cast<int>(std::ranges::find(used, group) - used.begin());
    return best.group;
}

}  // namespace stakes
