#include "engine/inference/evidence.hpp"

#include <numbers>

#include "engine/formula/kernel.hpp"

namespace stakes::inference {
namespace {

// The mean of weights that come as logarithms.
class MeanWeight {
public:
    void add(const Batch& log_weight) {
        const Batch usable = where(log_weight - 2 * Crowd::undefined, log_weight, 2 * Crowd::undefined);
        const Batch top = where(usable - top_, usable, top_);
        const Batch kept = formula::exp(top_ - top);
        const Batch weight = formula::exp(usable - top);
        sum_ = sum_ * kept + weight;
        squares_ = squares_ * square(kept) + square(weight);
        top_ = top;
        ++count_;
    }

    int count() const { return count_; }
    Batch log_mean() const { return top_ + formula::log(sum_ / count_); }
    // Of the mean, over its square.
    double relative_variance() const { return mean((squares_ / square(sum_)).each) - 1.0 / count_; }

private:
    Batch top_ = -infinity;
    Batch sum_;
    Batch squares_;
    int count_ = 0;
};

// By importance sampling. Half the draws of a person's standing follow the approximation, which keeps up with the group
// quantities, and half their haunts, which know of other modes.
class EvidenceSampler {
public:
    EvidenceSampler(const Crowd& crowd, const Chains& chains, std::uint64_t seed, int person)
        : crowd_(&crowd),
          chains_(&chains),
          haunts_(&chains.haunts(person)),
          members_(crowd.of_person()[person]),
          size_(crowd.size()),
          random_(seed, "evidence", person),
          standard_(size_),
          of_person_(size_),
          of_member_(size_),
          middle_(size_),
          centre_(size_),
          standing_(size_),
          wobble_(size_),
          linked_(size_) {}

    // The log of an estimate is too low by half its relative variance, and an inverse too high by all of it, so that is
    // kept small.
    Batch log_evidence(const GroupDraw& draw) {
        constexpr int least_draws = 24;
        constexpr int most_draws = 400;
        constexpr double enough = 0.04;
        aim(draw);
        MeanWeight weights;
        while (weights.count() < least_draws ||
               (weights.count() < most_draws && weights.relative_variance() > enough)) {
            weights.add(log_weight(draw, false));
            weights.add(log_weight(draw, true));
        }
        return weights.log_mean();
    }

private:
    const Batch* means(const GroupDraw& draw, int member) const {
        return &draw.means[crowd_->members()[member].condition * size_];
    }

    void aim(const GroupDraw& draw) {
        std::ranges::fill(middle_, Batch());
        of_person_.begin(standard_);
        for (const int member : members_) {
            const Quadratic<double>& own = chains_->approximation(member);
            if (crowd_->has_repeats())
                of_person_.add(of_member_.summed_out(own, draw.within_sds.data()), draw.sds.data(),
                               means(draw, member));
            else
                of_person_.add(own, draw.sds.data(), means(draw, member));
            for (std::size_t at = 0; at < size_; ++at)
                middle_[at] += means(draw, member)[at] / static_cast<double>(members_.size());
        }
        of_person_.finish();
        log_volume_ = 0;
        for (const Batch& sd : draw.sds) log_volume_ += formula::log(sd);
    }

    Batch log_weight_of_standing(const GroupDraw& draw, bool from_haunts) {
        from_haunts ? haunts_->draw(random_, centre_.data()) : of_person_.draw(random_, standing_.data());
        for (std::size_t at = 0; at < size_; ++at) {
            if (from_haunts) standing_[at] = (centre_[at] - middle_[at]) / draw.sds[at];
            if (!from_haunts) centre_[at] = middle_[at] + draw.sds[at] * standing_[at];
        }
        MeanWeight density;
        density.add(of_person_.log_density(standing_.data()));
        density.add(haunts_->log_density(centre_.data()) + log_volume_);
        return dot(standing_.data(), standing_.data(), size_) * -0.5 - density.log_mean();
    }

    Batch log_weight(const GroupDraw& draw, bool from_haunts) {
        Batch sum = log_weight_of_standing(draw, from_haunts);
        for (const int member : members_) {
            for (std::size_t at = 0; at < size_; ++at)
                linked_[at] = means(draw, member)[at] + draw.sds[at] * standing_[at];
            if (crowd_->has_repeats()) {
                of_member_.begin(standard_);
                of_member_.add(chains_->approximation(member), draw.within_sds.data(), linked_.data());
                of_member_.finish();
                of_member_.draw(random_, wobble_.data());
                sum -= dot(wobble_.data(), wobble_.data(), size_) * 0.5 + of_member_.log_density(wobble_.data());
                for (std::size_t at = 0; at < size_; ++at) linked_[at] += draw.within_sds[at] * wobble_[at];
            }
            sum += crowd_->height(member, linked_.data(), room_);
        }
        return sum;
    }

    const Crowd* crowd_;
    const Chains* chains_;
    const Mixture* haunts_;
    std::span<const int> members_;
    std::size_t size_;
    Random random_;
    std::vector<formula::Prior> standard_;
    Proposal of_person_;
    Proposal of_member_;
    Batch log_volume_;           // of the SDs
    std::vector<Batch> middle_;  // of the members' conditions
    std::vector<Batch> centre_;
    std::vector<Batch> standing_;
    std::vector<Batch> wobble_;
    std::vector<Batch> linked_;
    Crowd::Room room_;
};

constexpr int least_turns = 16;
constexpr int most_turns = 256;

// However many turns are taken, they are spread evenly over the draws.
const GroupDraw& draw_in_turn(std::span<const GroupDraw> draws, int turn) {
    return draws[static_cast<std::size_t>(std::fmod(turn * std::numbers::phi, 1.0) *
                                          static_cast<double>(draws.size()))];
}

Batch log_prior_of(const formula::Model& model, const GroupDraw& draw) {
    Batch sum;
    for (std::size_t at = 0; at < draw.means.size(); ++at)
        sum += log_density(model.parameters[at % draw.sds.size()].group_mean, draw.means[at]);
    for (const std::vector<Batch>* sds : {&draw.sds, &draw.within_sds}) {
        for (std::size_t at = 0; const Batch& sd : *sds)
            sum += log_density(model.parameters[at++].group_sd, sd) + formula::log(sd);
    }
    return sum;
}

// Of each chain's draws, in the means and the SDs' logarithms, taken as independent.
Batch log_volume_of(std::span<const GroupDraw> draws) {
    Batch sum;
    for (const auto kind : {&GroupDraw::means, &GroupDraw::sds, &GroupDraw::within_sds}) {
        for (std::size_t at = 0; at < (draws[0].*kind).size(); ++at) {
            Batch first;
            Batch second;
            for (const GroupDraw& draw : draws) {
                const Batch value = kind == &GroupDraw::means ? draw.means[at] : formula::log((draw.*kind)[at]);
                first += value / static_cast<double>(draws.size());
                second += square(value) / static_cast<double>(draws.size());
            }
            sum += formula::log(second - square(first)) * 0.5;
        }
    }
    return sum;
}

}  // namespace

// Weighting each draw by the inverse of a person's evidence takes them out of the posterior. The further they are from
// the rest, the more draws that needs.
Sample predict_left_out(const Crowd& crowd, const Chains& chains, std::span<const GroupDraw> draws, std::uint64_t seed,
                        const Work& work) {
    constexpr double enough = 0.02;
    Sample predictions(crowd.people());
    parallel_for(work, "Cross-validating " + crowd.model().name, predictions.size(), [&](std::size_t person) {
        EvidenceSampler sampler(crowd, chains, seed, static_cast<int>(person));
        MeanWeight inverses;
        while (inverses.count() < least_turns ||
               (inverses.count() < most_turns && inverses.relative_variance() > enough))
            inverses.add(0 - sampler.log_evidence(draw_in_turn(draws, inverses.count())));
        const Batch by_chain = inverses.log_mean();
        const double top = std::ranges::max(by_chain.each);
        predictions[person] = -top - std::log(mean(formula::exp(by_chain - top).each));
    });
    return predictions;
}

// A chain's share of the posterior is judged by its mean log density and its volume.
Batch find_strays(const Crowd& crowd, const Chains& chains, std::span<const GroupDraw> draws, std::uint64_t seed,
                  const Work& work) {
    // Far beyond the error of that. Any mode that is nearer is left to be reported.
    constexpr double negligible = 50;
    std::vector<std::array<Batch, least_turns>> evidence(crowd.people());
    parallel_for(work, "Weighing the modes of " + crowd.model().name, evidence.size(), [&](std::size_t person) {
        EvidenceSampler sampler(crowd, chains, seed, static_cast<int>(person));
        for (int turn = 0; Batch & each : evidence[person]) each = sampler.log_evidence(draw_in_turn(draws, turn++));
    });
    std::array<Sample, Batch::count> densities;
    for (int turn = 0; turn < least_turns; ++turn) {
        Batch sum = log_prior_of(crowd.model(), draw_in_turn(draws, turn));
        for (const auto& person : evidence) sum += person.at(turn);
        for (std::size_t lane = 0; lane < Batch::count; ++lane) densities.at(lane).push_back(sum[lane]);
    }
    Batch masses = log_volume_of(draws);
    Sample errors;
    for (std::size_t lane = 0; lane < Batch::count; ++lane) {
        masses[lane] += mean(densities.at(lane));
        errors.push_back(summarise(densities.at(lane)).sd / std::sqrt(least_turns));
    }
    return where(masses - (std::ranges::max(masses.each) - negligible - 4 * quantile(errors, 0.5)), 0, 1);
}

}  // namespace stakes::inference
