#include "experiments/sell_wait/fitting/sale_likelihood.hpp"

#include <algorithm>

#include "engine/model/distributions.hpp"

namespace stakes::sell_wait {
namespace {

void add_scaled(std::span<float> sums, const float* values, float factor) {
    for (std::size_t at = 0; at < sums.size(); ++at) sums[at] += factor * values[at];
}

// Sums the rows of `lags` from the first delay on, four at a time to spare loads and stores.
void convolve(const std::vector<float>& lags, int first, const std::vector<float>& weights, std::vector<float>& sums) {
    const std::size_t size = sums.size();
    std::ranges::fill(sums, 0);
    const float* row = &lags[first * size];
    std::size_t delay = 0;
    for (; delay + 4 <= weights.size(); delay += 4, row += 4 * size) {
        const std::array w{weights[delay], weights[delay + 1], weights[delay + 2], weights[delay + 3]};
        for (std::size_t at = 0; at < size; ++at)
            sums[at] += w[0] * row[at] + w[1] * row[size + at] + w[2] * row[2 * size + at] + w[3] * row[3 * size + at];
    }
    for (; delay < weights.size(); ++delay, row += size) add_scaled(sums, row, weights[delay]);
}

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
    : family_(&family), layout_(&sales.layout), trials_(sales.layout.levels) {
    for (const Sale& sale : sales.trials) trials_[sale.cell.level].push_back(sale);
}

const SaleLikelihood::Floats& SaleLikelihood::lags(int level, int shape_index, int sigma_rung) {
    Floats& lags = lags_[(level * family_->shapes() + shape_index) * family_->sigma.rungs + sigma_rung];
    const std::vector<Sale>& trials = trials_[level];
    if (!lags.empty()) return lags;
    lags.resize(Delays::count * trials.size());
    std::array<float, Delays::count + 1> unsold{};
    for (std::size_t at = 0; at < trials.size(); ++at) {
        const Sale& sale = trials[at];
        family_->table.unsold(family_->agent(shape_index, sigma_rung, layout_->model_costs[sale.cell.cost]),
                              sale.cell.good_first, sale.switch_frame, sale.frame - Delays::count + 1, unsold);
        // The last frame also takes every sale that its delay would have carried beyond it.
        const float exact = sale.frame == layout_->market.frames ? 0 : 1;
        for (int delay = 0; delay < Delays::count; ++delay)
            lags[delay * trials.size() + at] =
                unsold[Delays::count - 1 - delay] - exact * unsold[Delays::count - delay];
    }
    return lags;
}

Sample SaleLikelihood::survey(int level, int shape_index, int sigma_rung, std::span<const Delays> delays,
                              double lapse) {
    Sample found(delays.size());
    Floats chances(trials_[level].size());
    for (std::size_t at = 0; at < delays.size() && !chances.empty(); ++at) {
        convolve(lags(level, shape_index, sigma_rung), delays[at].first, delays[at].chance, chances);
        double product = 1;
        for (const float chance : chances) {
            product *= (1 - lapse) * chance + lapse / layout_->market.frames;
            if (product < 1e-250) found[at] += std::log(std::exchange(product, 1));
        }
        found[at] += std::log(product);
    }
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
        const std::size_t count = trials_[level].size();
        if (count == 0) continue;
        Floats one(count);
        Floats chance(count);
        Floats by_delay(count);
        std::array<Floats, 3> by_position{one, one, one};
        for (const Family::Part& part : family_->blend(at, at[shapes + level])) {
            const Floats& agent = lags(level, part.shape_index, part.sigma_rung);
            convolve(agent, delays.first, delays.chance, one);
            for (std::size_t axis = 0; axis < by_position.size(); ++axis)
                add_scaled(by_position[axis], one.data(), static_cast<float>(part.slope[axis]));
            if (part.weight == 0) continue;
            add_scaled(chance, one.data(), static_cast<float>(part.weight));
            convolve(agent, delays.first, delays.slope, one);
            add_scaled(by_delay, one.data(), static_cast<float>(part.weight));
        }
        Sample gradient(at.size());
        for (std::size_t trial = 0; trial < count; ++trial) {
            // A blend can dip a little below 0 beside a cliff.
            const double planned = std::max(0.0F, chance[trial]);
            const double likelihood = (1 - lapse) * planned + lapse * stray;
            const double factor = planned > 0 ? (1 - lapse) / likelihood : 0;
            for (std::size_t axis = 0; axis < shapes; ++axis) gradient[axis] = factor * by_position[axis][trial];
            gradient[shapes + level] = factor * by_position[2][trial];
            gradient[delay_index] = factor * by_delay[trial];
            gradient.back() = (stray - planned) / likelihood;
            score.add(std::log(likelihood), gradient);
        }
    }
    return score;
}

}  // namespace stakes::sell_wait
