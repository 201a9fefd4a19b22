#include "experiments/bandit/best_draws.hpp"

#include <algorithm>

namespace stakes::bandit {
namespace {

using Plan = BestDraws::Plan;

bool includes(const Draws& more, const Draws& fewer) { return std::ranges::equal(more, fewer, std::greater_equal()); }

// Two decks that both stop where their cards are level or rising could trade draws at no loss. So some best plan has
// all decks but one stop at once or where their cards fall, and that one take the draws that are left.
class PlanSearch {
public:
    PlanSearch(const std::vector<Numbers>& sums, const std::vector<std::vector<int>>& falls, const Draws& made)
        : sums_(&sums), made_(made), left_(static_cast<int>(sums[0].size()) - 1 - count_of(made)), stops_(sums.size()) {
        for (std::size_t deck = 0; deck < sums.size(); ++deck) {
            stops_[deck].push_back(made[deck]);
            const auto first = std::ranges::upper_bound(falls[deck], made[deck]);
            stops_[deck].insert(stops_[deck].end(), first,
                                std::lower_bound(first, falls[deck].end(), made[deck] + left_));
            stops_[deck].push_back(made[deck] + left_);
        }
    }

    // A plan that lacks one draw from `deck` is most often best mended by taking it from another. The better the plan
    // in hand, the fewer are tried.
    void start_from(const Draws& earlier, std::size_t deck) {
        for (std::size_t other = 0; other < stops_.size(); ++other) {
            Draws fewer = earlier;
            if (--fewer[other] >= made_[other]) try_filling(fewer, deck, 1);
        }
    }

    Plan run() {
        if (left_ == 0) return {made_, total_of(made_)};
        plan_greedily();
        if (ceiling_ > best_.total) search({{made_}}, 0, stops_.size());
        return best_;
    }

private:
    struct Stretch {
        std::size_t end = 0;  // among the deck's stops
        double mean = -infinity;
    };

    // A plan for some of the decks.
    struct Part {
        Draws draws{};
        int further = 0;       // draws, beyond those made
        double shortfall = 0;  // from the ceiling
    };

    double sum(std::size_t deck, int draws) const { return (*sums_)[deck][draws]; }

    double total_of(const Draws& draws) const {
        double total = 0;
        for (std::size_t deck = 0; deck < stops_.size(); ++deck) total += sum(deck, draws[deck]);
        return total;
    }

    void try_filling(Draws draws, std::size_t deck, int count) {
        draws[deck] = static_cast<std::int16_t>(draws[deck] + count);
        if (const double total = total_of(draws); total > best_.total) best_ = {draws, total};
    }

    Stretch richest_stretch(std::size_t deck, std::size_t from) const {
        const std::vector<int>& stops = stops_[deck];
        Stretch richest;
        for (std::size_t end = from + 1; end < stops.size(); ++end) {
            const double mean = (sum(deck, stops[end]) - sum(deck, stops[from])) / (stops[end] - stops[from]);
            if (mean >= richest.mean) richest = {end, mean};
        }
        return richest;
    }

    // Takes the richest stretches until one does not fit. No plan earns more than if its mean held for the rest.
    void plan_greedily() {
        std::array<Stretch, most_played_decks> next;
        for (std::size_t deck = 0; deck < stops_.size(); ++deck) next[deck] = richest_stretch(deck, 0);
        greedy_ = made_;
        int spare = left_;
        for (;;) {
            const std::size_t deck = std::ranges::max_element(next, {}, &Stretch::mean) - next.begin();
            const int length = stops_[deck][next[deck].end] - greedy_[deck];
            price_ = next[deck].mean;
            if (length >= spare) break;
            spare -= length;
            greedy_[deck] = static_cast<std::int16_t>(greedy_[deck] + length);
            next[deck] = richest_stretch(deck, next[deck].end);
        }
        ceiling_ = total_of(greedy_) + price_ * spare;
        for (std::size_t deck = 0; deck < stops_.size(); ++deck) try_filling(greedy_, deck, spare);
    }

    // With each draw charged at that mean, no deck does better than at its greedy stop.
    double shortfall(std::size_t deck, int draws) const {
        return sum(deck, greedy_[deck]) - sum(deck, draws) - price_ * (greedy_[deck] - draws);
    }

    // `parts` stop every deck outside `from` to `to`. Halving shares their work among the decks that may take the rest.
    void search(const std::vector<Part>& parts, std::size_t from, std::size_t to) {
        if (to - from == 1) {
            for (const Part& part : parts) try_filling(part.draws, from, left_ - part.further);
            return;
        }
        const std::size_t middle = (from + to) / 2;
        search(extended(parts, middle, to), from, middle);
        search(extended(parts, from, middle), middle, to);
    }

    // Keeps the best part for each number of draws, unless it cannot beat the best plan.
    std::vector<Part> extended(std::vector<Part> parts, std::size_t from, std::size_t to) const {
        const double room = ceiling_ - best_.total;
        for (std::size_t deck = from; deck < to; ++deck) {
            std::ranges::sort(parts, {}, &Part::shortfall);
            std::vector<Part> longer;
            std::vector<std::int16_t> place(left_ + 1, -1);  // in `longer`, by further draws
            for (const int stop : stops_[deck]) {
                const double own = shortfall(deck, stop);
                for (Part part : parts) {
                    part.shortfall += own;
                    part.further += stop - made_[deck];
                    if (part.shortfall >= room) break;
                    if (part.further > left_) continue;
                    part.draws[deck] = static_cast<std::int16_t>(stop);
                    if (place[part.further] < 0) {
                        place[part.further] = static_cast<std::int16_t>(longer.size());
                        longer.push_back(part);
                    }
                    if (Part& rival = longer[place[part.further]]; part.shortfall < rival.shortfall) rival = part;
                }
            }
            parts = std::move(longer);
        }
        return parts;
    }

    const std::vector<Numbers>* sums_;
    Draws made_;
    int left_;
    std::vector<std::vector<int>> stops_;  // by deck
    Draws greedy_{};
    double price_ = 0;
    double ceiling_ = infinity;
    Plan best_;
};

}  // namespace

BestDraws::BestDraws(const std::vector<Numbers>& decks) {
    for (const Numbers& cards : decks) {
        Numbers& sums = sums_.emplace_back(1);
        std::vector<int>& falls = falls_.emplace_back();
        for (int at = 0; at < std::ssize(cards); ++at) {
            sums.push_back(sums.back() + cards[at]);
            if (at > 0 && cards[at] < cards[at - 1]) falls.push_back(at);
            rounding_ = std::max(rounding_, 1e-13 * static_cast<double>(cards.size()) * std::abs(cards[at]));
        }
    }
}

Plan BestDraws::plan(const Draws& made) const { return PlanSearch(sums_, falls_, made).run(); }

bool BestDraws::keeps_best(int deck, const Draws& made) {
    if (!last_ || !includes(made, planned_from_) || !includes(last_->draws, made)) last_ = plan(planned_from_ = made);
    if (last_->draws[deck] > made[deck]) return true;
    const double best = last_->total;
    planned_from_ = made;
    ++planned_from_[deck];
    PlanSearch search(sums_, falls_, planned_from_);
    search.start_from(last_->draws, deck);
    last_ = search.run();
    return last_->total >= best - rounding_;
}

}  // namespace stakes::bandit
