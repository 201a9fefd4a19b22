#include "engine/inference/prediction.hpp"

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

}  // namespace

Evidence evidence_at(const Crowd& crowd, const Chains& chains, std::span<const GroupDraw> draws, std::uint64_t seed,
                     const Work& work) {
    Evidence evidence(crowd.people());
    parallel_for(work, "Weighing " + crowd.model().name, evidence.size(), [&](std::size_t person) {
        EvidenceSampler sampler(crowd, chains, seed, static_cast<int>(person));
        for (const GroupDraw& draw : draws) evidence[person].push_back(sampler.log_evidence(draw));
    });
    return evidence;
}

// Weighting each draw by the inverse of a person's evidence takes them out of the posterior.
Sample predict_left_out(const Evidence& evidence) {
    Sample predictions;
    for (const std::vector<Batch>& person : evidence) {
        MeanWeight inverses;
        for (const Batch& each : person) inverses.add(0 - each);
        const Batch by_chain = inverses.log_mean();
        const double top = std::ranges::max(by_chain.each);
        predictions.push_back(-top - std::log(mean(formula::exp(by_chain - top).each)));
    }
    return predictions;
}

std::vector<Batch> log_posteriors(const formula::Model& model, std::span<const GroupDraw> draws,
                                  const Evidence& evidence) {
    const std::size_t size = model.parameters.size();
    std::vector<Batch> sums(draws.size());
    for (std::size_t draw = 0; draw < draws.size(); ++draw) {
        for (const std::vector<Batch>& person : evidence) sums[draw] += person[draw];
        for (std::size_t at = 0; const Batch& mean : draws[draw].means)
            sums[draw] += log_density(model.parameters[at++ % size].group_mean, mean);
        for (const std::vector<Batch>* sds : {&draws[draw].sds, &draws[draw].within_sds}) {
            for (std::size_t at = 0; const Batch& sd : *sds)
                sums[draw] += log_density(model.parameters[at++].group_sd, sd) + formula::log(sd);
        }
    }
    return sums;
}

}  // namespace stakes::inference
