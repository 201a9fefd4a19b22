#include "experiments/sell_wait/agents/monte_carlo.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "engine/core/random.hpp"
#include "engine/model/distributions.hpp"

namespace stakes::sell_wait {
namespace {

using Agents = std::uint64_t;  // a bit each

template <class State>
struct Walk {
    State state;
    Agents unsold;
    int trial;  // whose noise it gets
};

// `see(state, frame, good, draw, unsold)` takes in one frame and returns the agents that would sell.
template <class State, class See>
class MonteCarlo {
public:
    MonteCarlo(std::size_t agents, const Noise& noise, SaleTable& table, std::size_t first, See see)
        : agents_(agents), noise_(&noise), table_(&table), first_(first), see_(see) {}

    void run(bool good_first) {
        const int frames = table_->market().frames;
        const std::vector<int>& knots = table_->knots();
        if (agents_ == 0) return;
        Walks walks(noise_->trials, {State(), ~Agents{0} >> (most_at_once - agents_), 0});
        for (int trial = 0; trial < noise_->trials; ++trial) walks[trial].trial = trial;
        Counts left = count(walks);
        std::size_t knot = 0;
        for (int frame = 1; frame <= knots.back(); ++frame) {
            for (std::size_t agent = 0; agent < agents_; ++agent)
                table_->before(first_ + agent, good_first)[frame - 1] = left[agent];
            if (frame == knots[knot]) {
                Walks branch(walks.begin(),
                             walks.begin() + std::min<std::ptrdiff_t>(std::ssize(walks), noise_->branches));
                for (auto& walk : branch)
                    walk.trial = static_cast<int>((walk.trial + 997 * (knot + 1)) % noise_->trials);
                Counts branch_left = count(branch);
                for (int later = frame; later <= frames && !branch.empty(); ++later) {
                    for (std::size_t agent = 0; agent < agents_; ++agent)
                        table_->after(first_ + agent, good_first, knot)[later - frame] = branch_left[agent];
                    show(branch, later, !good_first, branch_left);
                }
                ++knot;
            }
            show(walks, frame, good_first, left);
        }
    }

private:
    using Walks = std::vector<Walk<State>>;
    using Counts = std::array<SaleTable::Count, most_at_once>;

    static Counts count(const Walks& walks) {
        Counts counts{};
        for (const auto& walk : walks) {
            for (Agents rest = walk.unsold; rest != 0; rest &= rest - 1) ++counts[std::countr_zero(rest)];
        }
        return counts;
    }

    void show(Walks& walks, int frame, bool good, Counts& left) {
        const std::uint16_t* draws = &noise_->order[static_cast<std::size_t>(frame - 1) * noise_->trials];
        auto kept = walks.begin();
        for (Walk<State> walk : walks) {
            const Agents selling = see_(walk.state, frame, good, draws[walk.trial], walk.unsold) & walk.unsold;
            for (Agents rest = selling; rest != 0; rest &= rest - 1) --left[std::countr_zero(rest)];
            walk.unsold ^= selling;
            *kept = walk;
            kept += walk.unsold != 0 ? 1 : 0;
        }
        walks.erase(kept, walks.end());
    }

    std::size_t agents_;
    const Noise* noise_;
    SaleTable* table_;
    std::size_t first_;
    See see_;
};

template <class State, class See>
void simulate_sales(std::size_t agents, const Noise& noise, SaleTable& table, std::size_t first, See see) {
    MonteCarlo<State, See> monte_carlo(agents, noise, table, first, see);
    monte_carlo.run(true);
    monte_carlo.run(false);
}

}  // namespace

Noise::Noise(int frames, int trial_count, int branch_count) : trials(trial_count), branches(branch_count) {
    for (int trial = 0; trial < trials; ++trial)
        quantiles.push_back(static_cast<float>(normal_quantile((trial + 0.5) / trials)));
    std::vector<std::uint16_t> shuffled(trials);
    std::iota(shuffled.begin(), shuffled.end(), 0);
    for (int frame = 1; frame <= frames; ++frame) {
        Random(0, "rehearsal", frame).shuffle(shuffled);
        order.insert(order.end(), shuffled.begin(), shuffled.end());
    }
}

void simulate_planners(std::span<const Policy> policies, std::size_t agents, double sigma, const Noise& noise,
                       SaleTable& table, std::size_t first) {
    const double separation = 2 / sigma;
    std::array<std::vector<float>, 2> ratios;  // in the bad state, and in the good
    for (const float z : noise.quantiles) {
        const double ratio = std::exp(std::min(35.0, separation * (separation / 2 + z)));
        ratios[0].push_back(static_cast<float>(1 / ratio));
        ratios[1].push_back(static_cast<float>(ratio));
    }
    std::vector<float> hazards;
    for (int frame = 0; frame <= table.market().frames; ++frame)
        hazards.push_back(static_cast<float>(table.market().hazard(frame)));
    simulate_sales<Belief>(agents, noise, table, first,
                           [&](Belief& belief, int frame, bool good, int draw, Agents unsold) {
                               belief.advance(hazards[frame]);
                               belief.observe(ratios[good ? 1 : 0][draw]);
                               Agents selling = 0;
                               for (std::size_t group = 0; group < policies.size(); ++group) {
                                   if ((unsold >> (lanes * group) & 0xFFFF) != 0)
                                       selling |= Agents{policies[group].sellers(frame, belief)} << (lanes * group);
                               }
                               return selling;
                           });
}

void simulate_accumulators(std::span<const double> thresholds, double leak, double sigma, const Noise& noise,
                           SaleTable& table, std::size_t first) {
    const auto kept = static_cast<float>(1 - leak);
    const auto drift = static_cast<float>(1 / sigma);
    std::vector<float> levels;
    for (const double threshold : thresholds)
        levels.push_back(static_cast<float>(threshold / std::sqrt(1 - kept * kept)));
    simulate_sales<float>(
        levels.size(), noise, table, first, [&](float& sum, int /*frame*/, bool good, int draw, Agents unsold) {
            sum = kept * sum + (good ? drift : -drift) + noise.quantiles[draw];
            Agents selling = 0;
            for (std::size_t agent = std::countr_zero(unsold); agent < levels.size() && sum >= levels[agent]; ++agent)
                selling |= Agents{1} << agent;
            return selling;
        });
}

void tabulate_planners(std::span<const Attitude> agents, double sigma, const Noise& noise, SaleTable& table,
                       std::size_t first, const Resolution& resolution) {
    for (std::size_t from = 0; from < agents.size(); from += most_at_once) {
        const std::size_t count = std::min(most_at_once, agents.size() - from);
        std::vector<Policy> policies;
        for (std::size_t at = from; at < from + count; at += lanes) {
            policies.push_back(
                solve(table.market(), sigma, agents.subspan(at, std::min(lanes, from + count - at)), resolution));
        }
        simulate_planners(policies, count, sigma, noise, table, first + from);
    }
}

}  // namespace stakes::sell_wait
