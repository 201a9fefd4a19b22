#include "engine/inference/evolution.hpp"

namespace stakes::inference {
namespace {

constexpr int generations = 250;
constexpr std::size_t members_an_axis = 4 * Batch::count;
constexpr double crossover = 0.7;

Coordinates child_of(std::size_t parent, std::span<const std::size_t> members, const Landscape& landscape,
                     Random& random) {
    const Visited& visited = landscape.visited();
    const auto anyone = [&] { return visited.position(members[random.below(static_cast<int>(members.size()))]); };
    const std::array others{anyone(), anyone(), anyone()};
    const double stride = random.uniform(0.3, 0.9);
    const auto size = static_cast<int>(landscape.size());
    Coordinates child = visited.coordinates(parent);
    for (int at = 0, certain = random.below(size); at < size; ++at) {
        if (at == certain || random.uniform() < crossover)
            child[at] = std::clamp(others[0][at] + stride * (others[1][at] - others[2][at]), 0.0, 1.0);
    }
    return child;
}

}  // namespace

void evolve(Landscape& landscape, Random& random) {
    const Visited& visited = landscape.visited();
    std::vector<std::size_t> members(members_an_axis * landscape.size());  // as visited points
    std::array<Coordinates, Batch::count> children{};
    for (int generation = 0; generation < generations; ++generation) {
        for (std::size_t from = 0; from < members.size(); from += Batch::count) {
            for (std::size_t lane = 0; lane < Batch::count; ++lane) {
                if (generation == 0)
                    std::generate_n(children[lane].begin(), landscape.size(),
                                    [&] { return with_faces(random.uniform()); });
                if (generation > 0) children[lane] = child_of(members[from + lane], members, landscape, random);
            }
            landscape.measure(children);
            for (std::size_t lane = 0; lane < Batch::count; ++lane) {
                const std::size_t child = visited.size() - Batch::count + lane;
                if (generation == 0 || visited.height(child) >= visited.height(members[from + lane]))
                    members[from + lane] = child;
            }
        }
    }
}

}  // namespace stakes::inference
