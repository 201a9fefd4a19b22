#include "engine/inference/intervals.hpp"

#include "engine/inference/walker.hpp"
#include "engine/model/fit.hpp"

namespace stakes::inference {
namespace {

constexpr int most_rounds = 5;

// Distances are values times the direction, so that further is always more.
struct End {
    std::size_t parameter;
    int direction;
    double reached = -infinity;
    double tried = -infinity;  // the furthest that a walk has set out from
};

// The region above the floor can be in several pieces, so each walk sets out from the furthest point known in any.
class IntervalSearch {
public:
    explicit IntervalSearch(Landscape& landscape) : landscape_(&landscape), visited_(&landscape.visited()) {}

    std::vector<Limits> run() {
        begin();
        for (int round = 0;; ++round) {
            follow_any_higher_peak();
            std::vector<std::size_t> inside;
            for (std::size_t point = 0; point < visited_->size(); ++point) {
                if (visited_->height(point) >= floor_) inside.push_back(point);
            }
            walkers_.clear();
            walking_to_.clear();
            for (End& end : ends_) plan(end, inside);
            if (walkers_.empty() || round == most_rounds) break;
            walk(*landscape_, walkers_);
            for (std::size_t at = 0; at < walkers_.size(); ++at) {
                End& end = *walking_to_[at];
                end.reached = std::fmax(end.reached, end.direction * walkers_[at].reached());
            }
        }
        std::vector<Limits> intervals;
        for (std::size_t at = 0; at < ends_.size(); at += 2)
            intervals.push_back({-std::min(ends_[at].reached, bound(ends_[at])),
                                 std::min(ends_[at + 1].reached, bound(ends_[at + 1]))});
        return intervals;
    }

private:
    void begin() {
        peak_ = landscape_->peak();
        floor_ = peak_ - interval_drop;
        ends_.clear();
        for (std::size_t at = 0; at < landscape_->size(); ++at) ends_.insert(ends_.end(), {{at, -1}, {at, 1}});
        walkers_.reserve(2 * ends_.size());
    }

    void follow_any_higher_peak() {
        if (landscape_->peak() < peak_ + 1e-4) return;
        Walker climber(*landscape_, visited_->coordinates(visited_->highest()));
        walk(*landscape_, {&climber, 1});
        if (landscape_->peak() > floor_ + interval_drop + 0.01) begin();
        peak_ = landscape_->peak();
    }

    double bound(const End& end) const {
        const Limits range = landscape_->range(end.parameter);
        return end.direction < 0 ? -range.least : range.most;
    }

    void set_out(End& end, const Coordinates& start) {
        walkers_.emplace_back(*landscape_, start, IntervalEnd{end.parameter, end.direction, floor_});
        walking_to_.push_back(&end);
    }

    void plan(End& end, std::span<const std::size_t> inside) {
        const auto own = [&](std::size_t point) { return end.direction * visited_->values(point)[end.parameter]; };
        const auto guessed = [&](std::size_t point) {
            return end.direction * landscape_->reach(point, end.parameter, end.direction, floor_);
        };
        std::size_t furthest = visited_->highest();
        for (const std::size_t point : inside) furthest = own(point) > own(furthest) ? point : furthest;
        const double margin = 0.02 * (own(furthest) - own(visited_->highest()));
        const bool first = std::isinf(end.tried);
        const bool is_news = own(furthest) > std::max(end.tried, end.reached) + margin;
        end.reached = std::max(end.reached, own(furthest));
        if (!is_news || own(furthest) >= bound(end)) return;
        end.tried = own(furthest);
        set_out(end, visited_->coordinates(furthest));
        if (!first) return;
        if (std::cmp_equal(end.parameter, landscape_->solved())) {
            const std::size_t boldest = std::ranges::max(inside, {}, guessed);
            set_out(end, landscape_->with_solved(boldest, end.direction * std::min(guessed(boldest), bound(end))));
        } else if ((landscape_->size() > 3 || landscape_->model().parameters[end.parameter].bounded_by != 0) &&
                   furthest != visited_->highest()) {
            set_out(end, visited_->coordinates(visited_->highest()));
        }
    }

    Landscape* landscape_;
    const Visited* visited_;
    double peak_ = 0;
    double floor_ = 0;
    std::vector<End> ends_;
    std::vector<Walker> walkers_;
    std::vector<End*> walking_to_;
};

}  // namespace

std::vector<Limits> find_intervals(Landscape& landscape) { return IntervalSearch(landscape).run(); }

}  // namespace stakes::inference
