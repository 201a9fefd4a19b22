#include "engine/inference/mixture.hpp"

#include <algorithm>

#include "engine/formula/kernel.hpp"
#include "engine/formula/syntax.hpp"
#include "engine/inference/kernel.hpp"

namespace stakes::inference {
namespace {

constexpr std::size_t most_parts = 9;
constexpr int rounds = 10;
constexpr double borrowed_draws = 5;
// A proposal should be wider than its target, and should favour the modes that are seldom reached.
constexpr double inflation = 1.2;
constexpr double wide_inflation = 3;
constexpr double wide_weight = 0.1;

}  // namespace

// Weighted sums, of the points and of their products.
struct Mixture::Moments {
    explicit Moments(std::size_t size) : first(size), second(triangle_size(size)) {}

    void add(const Batch& weight, const Batch* point) {
        count += weight;
        for (std::size_t row = 0; row < first.size(); ++row) {
            const Batch weighted = weight * point[row];
            first[row] += weighted;
            for (std::size_t column = 0; column <= row; ++column) second[cell(row, column)] += weighted * point[column];
        }
    }

    Batch count;
    std::vector<Batch> first;
    std::vector<Batch> second;
};

Mixture::Mixture(std::span<const Batch> draws, std::size_t size, Random& random) : size_(size) {
    const std::size_t count = std::min(most_parts - 1, size + 2);
    const std::size_t batches = draws.size() / size;
    Moments all(size);
    for (std::size_t at = 0; at < draws.size(); at += size) all.add(1, &draws[at]);
    const Part whole = part_from(all, 1, 1);
    // Each part starts at a draw that the earlier ones explain badly, out of a few.
    for (parts_ = {whole}; parts_.size() < count;) {
        const Batch* candidates = &draws[random.below(static_cast<int>(batches)) * size];
        const Batch heights = log_density(candidates);
        const auto lane = std::ranges::min_element(heights.each) - heights.each.begin();
        Part& part = parts_.emplace_back(whole);
        for (std::size_t at = 0; at < size; ++at) part.centre[at] = candidates[at][lane];
    }
    std::array<Batch, most_parts> shares;
    for (int round = 1; round <= rounds; ++round) {
        std::vector<Moments> sums(count, Moments(size));
        for (std::size_t at = 0; at < draws.size(); at += size) {
            share_out(&draws[at], shares.data());
            for (std::size_t part = 0; part < count; ++part) sums[part].add(shares[part], &draws[at]);
        }
        for (std::size_t part = 0; part < count; ++part) {
            // A few draws' worth of the whole keeps a part from closing in on a chain that stood still.
            const double borrowed = borrowed_draws / total_of(all.count.each);
            Moments& own = sums[part];
            own.count += all.count * borrowed;
            for (std::size_t at = 0; at < size; ++at) own.first[at] += all.first[at] * borrowed;
            for (std::size_t at = 0; at < own.second.size(); ++at) own.second[at] += all.second[at] * borrowed;
            const double weight = total_of(own.count.each) / total_of(all.count.each);
            parts_[part] = round < rounds ? part_from(own, weight, 1) : part_from(own, std::sqrt(weight), inflation);
        }
    }
    double total = 0;
    for (const Part& part : parts_) total += part.weight;
    parts_.push_back(part_from(all, total * wide_weight, wide_inflation));
    total += parts_.back().weight;
    for (Part& part : parts_) {
        part.weight /= total;
        part.log_scale -= std::log(total);
    }
}

Mixture::Part Mixture::part_from(const Moments& own, double weight, double widening) const {
    constexpr double least_variance = 1e-10;
    const double count = total_of(own.count.each);
    Part part{weight, std::log(weight)};
    for (std::size_t row = 0; row < size_; ++row) {
        part.centre.push_back(total_of(own.first[row].each) / count);
        for (std::size_t column = 0; column <= row; ++column)
            part.factor.push_back(widening * (total_of(own.second[cell(row, column)].each) / count -
                                              part.centre[row] * part.centre[column]));
        part.factor.back() += least_variance * (1 + part.centre[row] * part.centre[row]);
    }
    factorise(part.factor.data(), size_);
    for (std::size_t row = 0; row < size_; ++row) part.log_scale += std::log(part.factor[cell(row, row)]);
    return part;
}

Batch Mixture::log_density(const Part& part, const Batch* point) const {
    Batch squares;
    std::array<double, Batch::count * formula::most_parameters> whitened;
    for (std::size_t row = 0; row < size_; ++row) {
        const double* factor = &part.factor[triangle_size(row)];
        double* own = &whitened[row * Batch::count];
        for (std::size_t lane = 0; lane < Batch::count; ++lane) own[lane] = point[row][lane] - part.centre[row];
        for (std::size_t at = 0; at < row; ++at) {
            for (std::size_t lane = 0; lane < Batch::count; ++lane)
                own[lane] -= factor[at] * whitened[at * Batch::count + lane];
        }
        for (std::size_t lane = 0; lane < Batch::count; ++lane) {
            own[lane] *= factor[row];
            squares[lane] += own[lane] * own[lane];
        }
    }
    return part.log_scale - squares * 0.5;
}

Batch Mixture::share_out(const Batch* point, Batch* shares) const {
    Batch top = -infinity;
    for (std::size_t at = 0; at < parts_.size(); ++at) {
        shares[at] = log_density(parts_[at], point);
        top = where(shares[at] - top, shares[at], top);
    }
    Batch total;
    for (std::size_t at = 0; at < parts_.size(); ++at) total += shares[at] = formula::exp(shares[at] - top);
    const Batch unit = 1 / total;
    for (std::size_t at = 0; at < parts_.size(); ++at) shares[at] *= unit;
    return top + formula::log(total);
}

Batch Mixture::log_density(const Batch* point) const {
    std::array<Batch, most_parts> shares;
    return share_out(point, shares.data());
}

void Mixture::draw(Random& random, Batch* to) const {
    draw_normals(random, {to, size_});
    for (std::size_t lane = 0; lane < Batch::count; ++lane) {
        const Part* part = parts_.data();
        for (double left = random.uniform() - part->weight; left > 0 && part != &parts_.back(); left -= part->weight)
            ++part;
        for (std::size_t row = size_; row-- > 0;) {
            const double* factor = &part->factor[triangle_size(row)];
            double value = part->centre[row] + to[row][lane] / factor[row];
            for (std::size_t at = 0; at < row; ++at) value += factor[at] * to[at][lane];
            to[row][lane] = value;
        }
    }
}

}  // namespace stakes::inference
