#include "engine/inference/likelihood.hpp"

#include "engine/formula/kernel.hpp"
#include "engine/inference/kernel.hpp"
#include "engine/inference/triangle.hpp"

namespace stakes::inference {
namespace {

// What so many events emit stays in the cache, and their sum is exact enough in single precision.
constexpr std::size_t events_a_stretch = 256;

template <class Item>
void grow(std::vector<Item>& items, std::size_t size) {
    if (items.size() < size) items.resize(size);
}

// The height is concave in the factor. The expected shortfall falls off much as an exponential does, so Newton's method
// on its logarithm needs few steps. Returns the height.
Batch solve_factor(const Gaps& gaps, double least, double rival, Factors& factors) {
    constexpr int most_rounds = 12;
    constexpr double tiny = 1e-30;
    constexpr double close_gain = 0.3;
    constexpr double hopeless_gap = 4;  // no peak and no end of an interval lies this far below the rival
    Batch& factor = factors.best = where(factors.best - least, factors.best, least);
    Batch below = -1;  // factors known to be too small and too large
    Batch above = 2;
    for (int round = 1;; ++round) {
        const Moments here = moments_at(gaps, factor);
        const Batch expected = where(here.expected_shortfall, here.expected_shortfall, 0) + tiny;
        const Batch leap = formula::log(expected / (here.shortfall + tiny)) * expected / (here.curvature + tiny);
        Batch height = here.height;
        bool settled = true;
        for (std::size_t lane = 0; lane < Batch::count; ++lane) {
            const double slope = expected[lane] - here.shortfall[lane];
            (slope > 0 ? below : above)[lane] = factor[lane];
            double next = std::clamp(factor[lane] + leap[lane], least, 1.0);
            const double gain = slope * (next - factor[lane]);
            const bool far = gain > std::max(close_gain, 0.7 * (rival - hopeless_gap - height[lane]));
            if (far && (next <= below[lane] || next >= above[lane]))
                next = (std::max(below[lane], least) + std::min(above[lane], 1.0)) / 2;
            if (!std::isnan(next) && (!far || round < most_rounds)) factor[lane] = next;
            height[lane] += far ? 0 : gain / 2;
            settled = settled && !far;
        }
        factors.curvature = here.curvature;
        if (settled || round == most_rounds) return height;
    }
}

}  // namespace

using formula::Program;

Likelihood::Likelihood(const formula::Model& model, const formula::Series& series, formula::ParameterSet by_share)
    : model_(&model),
      series_(&series),
      placing_(placing_program(model, series.first_options(), by_share)),
      gaps_(program_for(model, formula::Purpose::gaps, series.situations)),
      slopes_(program_for(model, formula::Purpose::slopes, series.situations)),
      rivals_(std::max(1, std::ranges::max(gaps_->results))) {}

void Likelihood::place(std::span<const Batch> given, Evaluation& into) const {
    into.size_ = given.size();
    grow(into.placed_, placing_->registers);
    std::ranges::copy(given, into.placed_.begin() + Program::first_parameter);
    formula::run_setup(*placing_, into.placed_.data());
    formula::run_events(*placing_, std::array{formula::Event()}, series_->numbers.data(), into.placed_.data(), 0,
                        nullptr);
}

void Likelihood::begin(const Program& program, Evaluation& placed) const {
    grow(placed.registers_, program.registers);
    for (std::size_t at = 0; at < placed.size_; ++at)
        placed.registers_[Program::first_parameter + at] = placed.value(at);
    formula::run_setup(program, placed.registers_.data());
    placed.height = 0;
}

Gaps Likelihood::run(const Program& program, std::size_t per_gap, std::span<const formula::Event> events,
                     Evaluation& placed) const {
    const std::size_t results = rivals_ * per_gap;
    grow(placed.gaps_, (events.size() / 2 + 1) * results);
    const std::size_t trials = formula::run_events(program, events, series_->numbers.data(), placed.registers_.data(),
                                                   results, placed.gaps_.data());
    // A trial with no rivals fills the last pair.
    for (std::size_t at = 0; at < results && trials % 2 == 1; ++at)
        std::fill_n(&placed.gaps_[trials / 2 * results + at].each[Batch::count], Batch::count,
                    at % per_gap == 0 ? -infinity : 0);
    return {std::span(placed.gaps_).first((trials + 1) / 2 * results), rivals_};
}

template <class Score>
void Likelihood::in_stretches(const Program& program, std::size_t per_gap, Evaluation& placed,
                              const Score& score) const {
    begin(program, placed);
    for (std::span<const formula::Event> left = series_->events; !left.empty();) {
        const auto events = left.first(std::min(left.size(), events_a_stretch));
        score(run(program, per_gap, events, placed));
        left = left.subspan(events.size());
    }
}

void Likelihood::measure(Evaluation& placed) const {
    in_stretches(*gaps_, 1, placed, [&](const Gaps& gaps) { add_heights(gaps, placed.height); });
}

void Likelihood::measure_with_slopes(Evaluation& placed) const {
    const std::size_t size = placed.size_;
    placed.in_values_.assign(size + triangle_size(size), 0);
    const std::span<Batch> sums = placed.in_values_;
    in_stretches(*slopes_, size + 1, placed,
                 [&](const Gaps& gaps) { add_slopes(gaps, placed.height, sums.first(size), sums.subspan(size)); });
    apply_chain_rule(placed);
}

void Likelihood::apply_chain_rule(Evaluation& placed) const {
    const std::size_t size = placed.size_;
    const auto moves = [&](std::size_t given, std::size_t value) {
        return given == value || (model_->parameters[value].bounded_by >> given & 1) != 0;
    };
    placed.gradient.assign(size, 0);
    placed.information.assign(triangle_size(size), 0);
    for (std::size_t row = 0; row < size; ++row) {
        for (std::size_t first = row; first < size; ++first) {
            if (!moves(row, first)) continue;
            const Batch& rate = placed.value_slope(first, row);
            placed.gradient[row] += rate * placed.in_values_[first];
            for (std::size_t column = 0; column <= row; ++column) {
                for (std::size_t second = column; second < size; ++second) {
                    if (moves(column, second))
                        placed.information[cell(row, column)] +=
                            rate * placed.value_slope(second, column) * placed.in_values_[size + cell(first, second)];
                }
            }
        }
    }
}

void Likelihood::measure_at_best_scale(Evaluation& placed, double least, double rival, Factors& factor) const {
    begin(*gaps_, placed);
    placed.height = solve_factor(run(*gaps_, 1, series_->events, placed), least, rival, factor);
    placed.placed_[placed.first_value() + model_->scale] *= factor.best;
}

}  // namespace stakes::inference
