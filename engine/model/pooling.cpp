#include "engine/model/pooling.hpp"

#include <algorithm>

#include <numeric>

#include <array>
#include "engine/core/random.hpp"
#include "engine/model/distributions.hpp"
#include "engine/model/linear_algebra.hpp"
#include "engine/model/scoring.hpp"
#include "engine/model/vectorised.hpp"

namespace stakes {
namespace {

constexpr double spread_prior_median = 0.7;
constexpr double spread_prior_sd = 0.8;  // of its logarithm
constexpr double proposal_width = 1.15;  // a proposal must be wider than its target

using Weights = std::vector<float>;

// A normal's mass in each cell of an axis, and how that changes with the mean and with the log of the SD.
struct Cells {
    Weights mass;
    Weights by_mean;
    Weights by_spread;

    Cells(const PooledAxis& axis, double mean, double sd) {
        for (int cell = 0; cell < axis.points; ++cell) {
            const double from = cell == 0 ? -40 : (std::midpoint(axis.node(cell - 1), axis.node(cell)) - mean) / sd;
            const double to =
                cell + 1 == axis.points ? 40 : (std::midpoint(axis.node(cell), axis.node(cell + 1)) - mean) / sd;
            mass.push_back(static_cast<float>(
                1e-10 + (from > 0 ? normal_below(-from) - normal_below(-to) : normal_below(to) - normal_below(from))));
            by_mean.push_back(static_cast<float>((normal_density(from) - normal_density(to)) / sd));
            by_spread.push_back(static_cast<float>(from * normal_density(from) - to * normal_density(to)));
        }
    }
};

using Population = std::vector<Cells>;  // by axis

// Sums rows as long as `sums`, each times its weight, from column `at` on. A strip of sums fits in registers.
template <std::size_t width = 64>
void weigh_rows(const float* rows, const Weights& weights, std::span<float> sums, std::size_t at = 0) {
    for (; at + width <= sums.size(); at += width) {
        std::array<float, width> strip{};
        const float* cells = rows + at;
        for (const float weight : weights) {
#pragma GCC unroll 4
            for (std::size_t lane = 0; lane < width; ++lane) strip[lane] += weight * cells[lane];
            cells += sums.size();
        }
        std::ranges::copy(strip, &sums[at]);
    }
    if constexpr (width > 1) weigh_rows<width / 8>(rows, weights, sums, at);
}

// Sums out every axis but `kept`, each against its masses. The last axis goes first, so the inner loops are long.
Weights sum_out(const Weights& grid, const Population& population, std::size_t kept) {
    Weights left;
    const Weights* from = &grid;
    std::size_t outer = 1;
    for (std::size_t axis = population.size(); axis-- > 0;) {
        const Weights& mass = population[axis].mass;
        if (axis == kept) {
            outer = mass.size();
            continue;
        }
        Weights sums(from->size() / mass.size());
        const std::size_t inner = sums.size() / outer;
        vectorised([&] {
            for (std::size_t block = 0; block < outer; ++block)
                weigh_rows(from->data() + block * mass.size() * inner, mass,
                           std::span(sums).subspan(block * inner, inner));
        });
        left = std::move(sums);
        from = &left;
    }
    return *from;
}

double dot(const Weights& a, const Weights& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

// The unknowns are each group's means, axis by axis, and then the logs of the SDs.
class Hierarchy {
public:
    Hierarchy(std::span<const PooledAxis> axes, std::vector<PooledPerson> people, int groups, const Work& work)
        : axes_(axes), people_(std::move(people)), groups_(groups), work_(work) {
        for (PooledPerson& person : people_) {
            const float top = std::ranges::max(person.log_likelihood);
            tops_.push_back(top);
            // The floor keeps products clear of denormal numbers, which are slow.
            for (float& cell : person.log_likelihood) cell = cell - top < -30 ? 0 : std::exp(cell - top);
        }
        for (std::size_t at = 0; at < (groups_ + 1) * axes.size(); ++at) {
            const PooledAxis& axis = axes[at % axes.size()];
            const bool is_mean = at < spread_index(0);
            centre_.push_back(is_mean ? std::midpoint(axis.low, axis.high) : std::log(spread_prior_median));
            width_.push_back(is_mean ? (axis.high - axis.low) / 4 : spread_prior_sd);
        }
    }

    Pooled estimate() {
        Scoring scoring{[&](const Sample& at) { return score(at); }};
        for (std::size_t at = 0; at < centre_.size(); ++at) {
            scoring.least.push_back(centre_[at] - 4 * width_[at]);
            scoring.most.push_back(centre_[at] + 4 * width_[at]);
        }
        Pooled pooled;
        pooled.log_evidence = sample_around(scoring.climb(centre_, -1, 1e-4).at);
        pooled.groups.resize(groups_);
        pooled.differences.resize(groups_);
        for (std::size_t group = 0; group < groups_; ++group) {
            pooled.differences[group].resize(group);
            for (std::size_t axis = 0; axis < axes_.size(); ++axis) summarise_group(pooled, group, axis);
        }
        for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
            pooled.spreads.push_back(interval(
                axes_[axis].name, [&](const Sample& at) { return at[spread_index(axis)]; },
                [](double log) { return std::exp(log); }));
        }
        summarise_people(pooled);
        return pooled;
    }

private:
    std::size_t mean_index(std::size_t group, std::size_t axis) const { return group * axes_.size() + axis; }
    std::size_t spread_index(std::size_t axis) const { return mean_index(groups_, axis); }

    std::vector<Population> populations(const Sample& at) const {
        std::vector<Population> all(groups_);
        for (std::size_t group = 0; group < groups_; ++group) {
            for (std::size_t axis = 0; axis < axes_.size(); ++axis)
                all[group].emplace_back(axes_[axis], at[mean_index(group, axis)], std::exp(at[spread_index(axis)]));
        }
        return all;
    }

    double log_prior(const Sample& at) const {
        double sum = 0;
        for (std::size_t index = 0; index < at.size(); ++index)
            sum += std::log(normal_density((at[index] - centre_[index]) / width_[index]) / width_[index]);
        return sum;
    }

    static constexpr std::size_t people_a_chunk = 16;
    std::vector<Chunk> chunks() const { return chunks_of(people_.size(), people_a_chunk); }

    template <class Visit>
    void each_person(Visit visit) const {
        const std::vector<Chunk> all = chunks();
        parallel_for(work_.unreported(), "", all.size(), [&](std::size_t chunk) {
            for (std::size_t at = all[chunk].first; at < all[chunk].end; ++at) visit(chunk, people_[at]);
        });
    }

    Score score(const Sample& at) const {
        const std::vector<Population> all = populations(at);
        std::vector<Score> parts(chunks().size(), Score(at.size()));
        each_person([&](std::size_t chunk, const PooledPerson& person) {
            const Population& population = all[person.group];
            Sample gradient(at.size());
            double evidence = 1;
            for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
                const Weights along = sum_out(person.log_likelihood, population, axis);
                evidence = dot(along, population[axis].mass) + 1e-300;
                gradient[mean_index(person.group, axis)] = dot(along, population[axis].by_mean) / evidence;
                gradient[spread_index(axis)] = dot(along, population[axis].by_spread) / evidence;
            }
            parts[chunk].add(std::log(evidence), gradient);
        });
        Score score(at.size());
        for (const Score& part : parts) score += part;
        score.log_likelihood += log_prior(at);
        for (std::size_t index = 0; index < at.size(); ++index) {
            score.gradient[index] -= (at[index] - centre_[index]) / std::pow(width_[index], 2);
            score.information[index * (at.size() + 1)] += 1 / std::pow(width_[index], 2);
        }
        return score;
    }

    // Fills the weighted draws, and returns the log evidence.
    double sample_around(const Sample& peak) {
        const std::size_t size = peak.size();
        Sample precision(size * size);
        for (std::size_t row = 0; row < size; ++row) {
            constexpr double step = 0.05;
            for (const double side : {-1, 1}) {
                Sample beside = peak;
                beside[row] += side * step;
                const Sample gradient = score(beside).gradient;
                for (std::size_t column = 0; column < size; ++column)
                    precision[row * size + column] -= side * gradient[column] / (2 * step);
            }
        }
        const NormalShape shape = normal_shape(precision, size, 1 / std::pow(std::ranges::max(width_), 2));

        // With many people the posterior is all but normal, and few draws will do.
        const std::size_t count = 2 * std::clamp<std::size_t>(20'000 / people_.size(), 100, 500);
        draws_.assign(count, peak);
        weights_.resize(count);
        std::vector<std::vector<Population>> drawn(count);
        parallel_for(work_, "Pooling", count, [&](std::size_t draw) {
            Random random(0, "pooling", static_cast<int>(draw / 2));
            double log_proposal = -shape.log_determinant;
            for (std::size_t column = 0; column < size; ++column) {
                const double z = (draw % 2 == 0 ? 1 : -1) * random.normal();  // mirrored pairs steady the means
                log_proposal += std::log(normal_density(z) / proposal_width);
                for (std::size_t row = 0; row < size; ++row)
                    draws_[draw][row] += proposal_width * z * shape.transform[row * size + column];
            }
            drawn[draw] = populations(draws_[draw]);
            weights_[draw] = log_prior(draws_[draw]) - log_proposal;
        });
        // A person's grid stays in the processor's cache for all the draws.
        std::vector<Sample> parts(chunks().size(), Sample(count));
        each_person([&](std::size_t chunk, const PooledPerson& person) {
            for (std::size_t draw = 0; draw < count; ++draw)
                parts[chunk][draw] +=
                    std::log(sum_out(person.log_likelihood, drawn[draw][person.group], axes_.size())[0] + 1e-300);
        });
        for (const Sample& part : parts) std::ranges::transform(weights_, part, weights_.begin(), std::plus());
        const double top = std::ranges::max(weights_);
        for (double& weight : weights_) weight = std::exp(weight - top);
        const double total = std::accumulate(weights_.begin(), weights_.end(), 0.0);
        for (double& weight : weights_) weight /= total;
        return top + std::log(total / static_cast<double>(count)) + std::accumulate(tops_.begin(), tops_.end(), 0.0);
    }

    template <class Quantity, class Scale>
    Estimate interval(const std::string& name, Quantity quantity, Scale scale) const {
        double first = 0;
        double second = 0;
        for (std::size_t draw = 0; draw < draws_.size(); ++draw) {
            const double value = quantity(draws_[draw]);
            first += weights_[draw] * value;
            second += weights_[draw] * value * value;
        }
        const double margin = z_95 * std::sqrt(std::max(0.0, second - first * first));
        return {name, scale(first), scale(first - margin), scale(first + margin)};
    }

    void summarise_group(Pooled& pooled, std::size_t group, std::size_t index) const {
        const PooledAxis& axis = axes_[index];
        pooled.groups[group].push_back(interval(
            axis.name, [&](const Sample& at) { return at[mean_index(group, index)]; }, axis.natural));
        for (std::size_t other = 0; other < group; ++other) {
            const auto gap = [&](const Sample& at) {
                return axis.natural(at[mean_index(group, index)]) - axis.natural(at[mean_index(other, index)]);
            };
            pooled.differences[group][other].push_back(interval(axis.name, gap, std::identity()));
        }
    }

    static Estimate from_cells(const PooledAxis& axis, const Sample& mass) {
        const double total = std::accumulate(mass.begin(), mass.end(), 0.0);
        const auto at_share = [&](double share) {
            int cell = 0;
            double left = share * total;
            for (; cell + 1 < axis.points && left > mass[cell]; ++cell) left -= mass[cell];
            return axis.natural(axis.node(cell) + (axis.node(1) - axis.node(0)) * (left / mass[cell] - 0.5));
        };
        return {axis.name, at_share(0.5), at_share(0.025), at_share(0.975)};
    }

    void summarise_people(Pooled& pooled) const {
        constexpr int resampled = 32;
        std::vector<std::vector<Population>> kept;
        double reached = 0;
        for (std::size_t draw = 0; draw < draws_.size(); ++draw) {
            reached += weights_[draw];
            while ((static_cast<double>(kept.size()) + 0.5) / resampled < reached)
                kept.push_back(populations(draws_[draw]));
        }
        pooled.people.resize(people_.size());
        pooled.person_evidence.resize(people_.size());
        parallel_for(work_, "Pooling", people_.size(), [&](std::size_t index) {
            const PooledPerson& person = people_[index];
            double mean_evidence = 0;
            for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
                Sample mass(axes_[axis].points);
                for (const auto& all : kept) {
                    const Weights& prior = all[person.group][axis].mass;
                    const Weights along = sum_out(person.log_likelihood, all[person.group], axis);
                    const double evidence = dot(along, prior) + 1e-300;
                    for (std::size_t cell = 0; cell < mass.size(); ++cell)
                        mass[cell] += static_cast<double>(along[cell]) * prior[cell] / evidence;
                    if (axis == 0) mean_evidence += evidence / resampled;
                }
                pooled.people[index].push_back(from_cells(axes_[axis], mass));
            }
            pooled.person_evidence[index] = tops_[index] + std::log(mean_evidence);
        });
    }

    std::span<const PooledAxis> axes_;
    std::vector<PooledPerson> people_;  // their grids now hold likelihoods relative to `tops_`
    std::size_t groups_;
    Work work_;
    Sample tops_;
    Sample centre_;  // of the normal priors
    Sample width_;
    std::vector<Sample> draws_;
    Sample weights_;
};

}  // namespace

Pooled pool(std::span<const PooledAxis> axes, std::vector<PooledPerson> people, int groups, const Work& work) {
    return Hierarchy(axes, std::move(people), groups, work).estimate();
}

}  // namespace stakes
