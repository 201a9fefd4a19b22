#include "engine/inference/search.hpp"

#include <numbers>

#include "engine/inference/evolution.hpp"
#include "engine/inference/walker.hpp"

namespace stakes::inference {
namespace {

// A likelihood varies less along a parameter that another bounds, which is in effect a ratio.
constexpr std::size_t points_an_axis = 32;
constexpr std::size_t points_a_ratio = 6;
constexpr std::size_t simple_survey = points_an_axis * points_a_ratio;

// Gaps are in log likelihood, and distances along the longest axis of the unit cube.
struct Starts {
    std::size_t most;
    double gap;        // below the best
    double apart;      // from every higher start
    double clear = 0;  // of every higher point
};

// Irrational, and unrelated from one axis to the next.
double winding(std::size_t axis) {
    constexpr std::array primes{2, 3, 7, 11, 13, 19, 23, 29, 31, 41, 43, 47, 53, 59};
    return axis == 1 ? std::numbers::phi : std::sqrt(primes.at(axis - 2));
}

class Search {
public:
    explicit Search(Landscape& landscape) : landscape_(&landscape), visited_(&landscape.visited()) {
        for (std::size_t at = 0; at < landscape.size(); ++at) {
            if (landscape.is_free(at) && !std::cmp_equal(at, landscape.solved())) axes_.push_back(at);
        }
    }

    void run() {
        axes_.size() <= 2 ? search_thoroughly() : search_widely();
        if (!landscape_->model().jumps) return;
        evolve(*landscape_, random_);
        climb(best_starts({16, 3, 0.1}));
    }

private:
    // One or two axes can be surveyed so closely that every peak shows.
    void search_thoroughly() {
        std::size_t points = 1;
        for (const std::size_t axis : axes_)
            points *= landscape_->model().parameters[axis].bounded_by != 0 ? points_a_ratio : points_an_axis;
        const double spacing = std::pow(static_cast<double>(points), axes_.size() == 2 ? -0.5 : -1);
        survey(points);
        std::vector<Walker> climbers = best_starts({16, points > simple_survey ? 9.0 : 3.0, spacing, 0.7 * spacing});
        add_face_climbers(climbers);
        climb(std::move(climbers));
        if (points > simple_survey) look_closer(256);
    }

    // Peaks multiply with the axes.
    void search_widely() {
        const std::size_t breadth = std::clamp<std::size_t>(axes_.size(), 5, 8) - 4;
        survey(96 * (axes_.size() - 1) * breadth);
        climb(best_starts({16 * breadth, infinity, 0.2}));
        hop(20 * breadth, 2 * static_cast<int>(breadth) - 1);
    }

    // Evenly over the box that reaches `radius` from `centre`, or over the whole cube: a lattice that steps along the
    // first axis and winds round the others. Each lane's next point is near its last, whose scale is then a good guess.
    void survey(std::size_t count, const Coordinates* centre = nullptr, double radius = 0) {
        const std::size_t batches = (count + Batch::count - 1) / Batch::count;
        std::array<Coordinates, Batch::count> points{};
        for (std::size_t batch = 0; batch < batches; ++batch) {
            for (std::size_t lane = 0; lane < Batch::count; ++lane) {
                const auto step =
                    static_cast<double>(axes_.size() == 1 ? lane * batches + batch : batch * Batch::count + lane);
                for (std::size_t at = 0; at < axes_.size(); ++at) {
                    const double turns = at == 0 ? step / static_cast<double>(count) : step * winding(at);
                    const double share = turns - std::floor(turns);
                    points[lane][axes_[at]] =
                        centre == nullptr ? with_faces(share)
                                          : std::clamp((*centre)[axes_[at]] + radius * (2 * share - 1), 0.0, 1.0);
                }
            }
            landscape_->survey(std::span(points).first(std::min(Batch::count, count)));
        }
    }

    bool are_near(std::span<const double> a, std::span<const double> b, double distance) const {
        return std::ranges::all_of(axes_, [&](std::size_t axis) { return std::abs(a[axis] - b[axis]) < distance; });
    }

    std::vector<std::size_t> best_points(const Starts& wanted) const {
        const double lowest = landscape_->peak() - wanted.gap;
        std::vector<std::pair<double, std::size_t>> ranked;
        for (std::size_t point = 0; point < visited_->size(); ++point) {
            if (visited_->height(point) > lowest) ranked.emplace_back(-visited_->height(point), point);
        }
        std::ranges::sort(ranked);
        std::vector<std::size_t> points;
        for (auto next = ranked.begin(); next != ranked.end() && points.size() < wanted.most; ++next) {
            const std::span<const double> place = visited_->position(next->second);
            const auto crowds = [&](std::size_t start) {
                return are_near(visited_->position(start), place, wanted.apart);
            };
            const auto overlooks = [&](const auto& higher) {
                return are_near(visited_->position(higher.second), place, wanted.clear);
            };
            if (std::ranges::none_of(points, crowds) &&
                (wanted.clear == 0 || std::none_of(ranked.begin(), next, overlooks)))
                points.push_back(next->second);
        }
        return points;
    }

    std::vector<Walker> best_starts(const Starts& wanted) const {
        const std::vector<std::size_t> points = best_points(wanted);
        std::vector<Walker> climbers;
        climbers.reserve(points.size() + 2 * landscape_->size());
        for (const std::size_t point : points) climbers.emplace_back(*landscape_, visited_->coordinates(point));
        return climbers;
    }

    // A peak on a face of the cube, such as a nested model's, is easily left for a lower one inside.
    void add_face_climbers(std::vector<Walker>& climbers) const {
        constexpr double gap = 0.5;
        for (std::size_t face = 0; face < 2 * landscape_->size(); ++face) {
            std::pair best{landscape_->peak() - gap, visited_->size()};
            for (std::size_t point = 0; point < visited_->size(); ++point) {
                if (visited_->position(point)[face / 2] == static_cast<double>(face % 2))
                    best = std::max(best, {visited_->height(point), point});
            }
            if (best.second < visited_->size())
                climbers.emplace_back(*landscape_, visited_->coordinates(best.second)).hold(face / 2);
        }
    }

    // A climber stops once it comes `close` to a higher one, or cannot hope to reach the best.
    void climb(std::vector<Walker> climbers, double close = 0.03) {
        constexpr double hope = 10;  // times what the next step promises
        walk(*landscape_, climbers, [&](const Walker& climber) {
            const double promise = std::abs(climber.promise());
            if (climber.steps() > std::max<std::ptrdiff_t>(2, std::ssize(axes_) / 2) &&
                climber.height() + hope * promise < landscape_->peak())
                return true;
            return !climber.is_held() && std::ranges::any_of(climbers, [&](const Walker& other) {
                return other.height() > climber.height() + promise / 2 &&
                       are_near(climber.position(), other.position(), close);
            });
        });
    }

    // Kinks, as from min and max, break one peak into many small ones.
    void look_closer(std::size_t points) {
        for (const double radius : {0.1, 0.025}) {
            const Coordinates centre = visited_->coordinates(visited_->highest());
            survey(points, &centre, radius);
            climb(best_starts({16, 0.5, radius / 5}), radius / 20);
        }
    }

    // Other peaks mostly share some parameters with the best ones, so climbs start again from those with the rest
    // redrawn.
    void hop(std::size_t starts, int patience) {
        const auto any_of = [&](std::span<const std::size_t> items) {
            return items[random_.below(static_cast<int>(items.size()))];
        };
        for (int fruitless = 0, round = 0; fruitless < patience && round < 5 * patience; ++round) {
            const double before = landscape_->peak();
            const std::vector<std::size_t> peaks = best_points({4, 3, 0.25});
            std::vector<Walker> climbers;
            climbers.reserve(starts);
            while (climbers.size() < starts && !peaks.empty()) {
                Coordinates start = visited_->coordinates(random_.below(2) == 0 ? peaks[0] : any_of(peaks));
                for (int left = random_.between(1, 3); left > 0; --left) {
                    const std::size_t axis = any_of(axes_);
                    start[axis] = with_faces(random_.uniform());
                }
                climbers.emplace_back(*landscape_, start);
            }
            climb(std::move(climbers));
            fruitless = landscape_->peak() > before + 0.002 ? 0 : fruitless + 1;
        }
    }

    Landscape* landscape_;
    const Visited* visited_;
    std::vector<std::size_t> axes_;  // along which the survey spreads its points
    Random random_{0, "search"};
};

}  // namespace

void find_peak(Landscape& landscape) { Search(landscape).run(); }

}  // namespace stakes::inference
