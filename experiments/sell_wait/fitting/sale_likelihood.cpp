#include "experiments/sell_wait/fitting/sale_likelihood.hpp"

#include <algorithm>

#include "engine/model/distributions.hpp"
#include "engine/model/vectorised.hpp"

namespace stakes::sell_wait {
namespace {

std::size_t blocks_of(const std::vector<Sale>& trials) { return (trials.size() + Lanes::count - 1) / Lanes::count; }

// Sums a block's rows from the first delay on. With two sums, neither waits for the other.
Lanes convolve(const Lanes* lags, std::size_t block, int first, const std::vector<float>& weights) {
    const Lanes* rows = lags + block * Delays::count + first;
    Lanes even;
    Lanes odd;
    std::size_t delay = 0;
    for (; delay + 1 < weights.size(); delay += 2) {
        even.each += rows[delay].each * weights[delay];
        odd.each += rows[delay + 1].each * weights[delay + 1];
    }
    if (delay < weights.size()) even.each += rows[delay].each * weights[delay];
    return even + odd;
}

// The blended agents' chances of sixteen sales, and their slopes.
struct Chances {
    Lanes planned;
    Lanes by_delay;
    std::array<Lanes, 3> by_position;
};

}  // namespace

// Beyond five SDs the chance is under a tenth of the least lapse's.
Delays::Delays(double delay) : first(std::max(0, static_cast<int>(delay - 5 * delay_sd))) {
    const auto edge = [&](int frames) { return frames < 0 ? -infinity : (frames + 0.5 - delay) / delay_sd; };
    for (int frames = first; frames < count && frames <= delay + 5 * delay_sd + 1; ++frames) {
        chance.push_back(static_cast<float>(normal_below(edge(frames)) - normal_below(edge(frames - 1))));
        slope.push_back(
            static_cast<float>((normal_density(edge(frames - 1)) - normal_density(edge(frames))) / delay_sd));
    }
}

SaleLikelihood::SaleLikelihood(const Family& family, const Sales& sales)
    : family_(&family),
      layout_(&sales.layout),
      trials_(sales.layout.levels),
      lags_(trials_.size() * family.shapes() * family.sigma.nodes) {
    for (const Sale& sale : sales.trials) trials_[sale.cell.level].push_back(sale);
    // In the order of the agents' tables, which are far larger than the processor's cache.
    for (std::vector<Sale>& trials : trials_)
        std::ranges::stable_sort(trials, {}, [](const Sale& sale) {
            return std::tuple(sale.cell.cost, sale.cell.good_first, sale.switch_frame);
        });
}

const Lanes* SaleLikelihood::lags(int level, int shape_index, int sigma_node) {
    std::vector<Lanes>& lags = lags_[(level * family_->shapes() + shape_index) * family_->sigma.nodes + sigma_node];
    const std::vector<Sale>& trials = trials_[level];
    if (!lags.empty()) return lags.data();
    const auto agent = [&](const Sale& sale) {
        return family_->agent(shape_index, sigma_node, layout_->model_costs[sale.cell.cost]);
    };
    for (const Sale& sale : trials)
        family_->table.prefetch(agent(sale), sale.cell.good_first, sale.switch_frame, sale.frame);
    lags.resize(Delays::count * blocks_of(trials));
    std::array<float, Delays::count + 1> unsold{};
    for (std::size_t at = 0; at < trials.size(); ++at) {
        const Sale& sale = trials[at];
        family_->table.unsold(agent(sale), sale.cell.good_first, sale.switch_frame, sale.frame - Delays::count + 1,
                              unsold);
        // The last frame also takes every sale that its delay would have carried beyond it.
        const float exact = sale.frame == layout_->market.frames ? 0 : 1;
        Lanes* rows = &lags[at / Lanes::count * Delays::count];
        for (int delay = 0; delay < Delays::count; ++delay)
            rows[delay].each[at % Lanes::count] =
                unsold[Delays::count - 1 - delay] - exact * unsold[Delays::count - delay];
    }
    return lags.data();
}

Sample SaleLikelihood::survey(int level, int shape_index, int sigma_node, std::span<const Delays> delays,
                              double lapse) {
    Sample found(delays.size());
    const std::size_t count = trials_[level].size();
    const Lanes* agent = lags(level, shape_index, sigma_node);
    vectorised([&] {
        for (std::size_t at = 0; at < delays.size(); ++at) {
            double product = 1;
            for (std::size_t first = 0; first < count; first += Lanes::count) {
                const Lanes chances =
                    convolve(agent, first / Lanes::count, delays[at].first, delays[at].chance) * (1 - lapse) +
                    lapse / layout_->market.frames;
                for (std::size_t lane = 0; lane < std::min(Lanes::count, count - first); ++lane)
                    product *= chances.each[lane];
                if (product < 1e-150) found[at] += std::log(std::exchange(product, 1));
            }
            found[at] += std::log(product);
        }
    });
    return found;
}

Score SaleLikelihood::score(const Sample& at) {
    const std::size_t shapes = family_->shape.size();
    const std::size_t delay_index = at.size() - 2;
    const double lapse = at.back();
    const double stray = 1.0 / layout_->market.frames;
    const Delays delays(at[delay_index]);
    Score score(at.size());
    for (int level = 0; level < layout_->levels; ++level) {
        if (trials_[level].empty()) continue;
        std::vector<Chances> blocks(blocks_of(trials_[level]));
        for (const Family::Part& part : family_->blend(at, at[shapes + level])) {
            const Lanes* agent = lags(level, part.shape_index, part.sigma_node);
            vectorised([&] {
                for (std::size_t block = 0; block < blocks.size(); ++block) {
                    const Lanes one = convolve(agent, block, delays.first, delays.chance);
                    for (std::size_t axis = 0; axis < part.slope.size(); ++axis)
                        blocks[block].by_position[axis] += one * part.slope[axis];
                    if (part.weight == 0) continue;
                    blocks[block].planned += one * part.weight;
                    blocks[block].by_delay += convolve(agent, block, delays.first, delays.slope) * part.weight;
                }
            });
        }
        Sample gradient(at.size());
        for (std::size_t trial = 0; trial < trials_[level].size(); ++trial) {
            const Chances& block = blocks[trial / Lanes::count];
            const std::size_t lane = trial % Lanes::count;
            // A blend can dip a little below 0 beside a cliff.
            const double planned = std::max<double>(0, block.planned.each[lane]);
            const double likelihood = (1 - lapse) * planned + lapse * stray;
            const double factor = planned > 0 ? (1 - lapse) / likelihood : 0;
            for (std::size_t axis = 0; axis < shapes; ++axis)
                gradient[axis] = factor * block.by_position[axis].each[lane];
            gradient[shapes + level] = factor * block.by_position[2].each[lane];
            gradient[delay_index] = factor * block.by_delay.each[lane];
            gradient.back() = (stray - planned) / likelihood;
            score.add(std::log(likelihood), gradient);
        }
    }
    return score;
}

}  // namespace stakes::sell_wait
