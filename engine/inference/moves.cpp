#include "engine/formula/kernel.hpp"
#include "engine/inference/chains.hpp"

namespace stakes::inference {

// A step is accepted where its log ratio is above this.
Batch Chains::threshold() {
    Batch drawn;
    for (double& each : drawn.each) each = random_.uniform();
    return formula::log(drawn);
}

Batch Chains::log_prior(const Term& term, const Batch* values) const {
    Batch sum;
    for (std::size_t at = 0; at < size_; ++at)
        sum +=
            log_density(term.priors[at], term.is_spread ? where(values[at], values[at], 0 - values[at]) : values[at]);
    return sum;
}

void Chains::move(Term& term, const Term& partner) {
    const auto weights = [&](std::size_t member) { return &partner.values[partner.group_of[member] * size_]; };
    for (std::size_t group = 0; group < term.members.size(); ++group) {
        const Batch* values = &term.values[group * size_];
        Batch* proposed = &proposed_values_[group * size_];
        proposal_.begin(term.priors);
        for (const int member : term.members[group]) {
            Batch* rest = &proposed_linked_[member * size_];
            for (std::size_t at = 0; at < size_; ++at) rest[at] = linked(member)[at] - weights(member)[at] * values[at];
            proposal_.add(approximations_[member], weights(member), rest);
        }
        proposal_.finish();
        log_ratios_[group] = proposal_.step(values, term.strides[group], random_, proposed);
        for (const int member : term.members[group]) {
            for (std::size_t at = 0; at < size_; ++at)
                proposed_linked_[member * size_ + at] += weights(member)[at] * proposed[at];
        }
    }
    judge(term, true);
}

void Chains::jump(Level& level) {
    Term& effects = level.effects;
    std::vector<Batch> from(size_);
    std::vector<Batch> to(size_);
    for (std::size_t group = 0; group < effects.members.size(); ++group) {
        const Mixture& haunts = level.haunts[group];
        centre_of(effects, group, from.data());
        haunts.draw(random_, to.data());
        log_ratios_[group] = haunts.log_density(from.data()) - haunts.log_density(to.data());
        for (std::size_t at = 0; at < size_; ++at) {
            const Batch shift = to[at] - from[at];
            proposed_values_[group * size_ + at] = effects.values[group * size_ + at] + shift / level.spread.values[at];
            for (const int member : effects.members[group])
                proposed_linked_[member * size_ + at] = linked(member)[at] + shift;
        }
    }
    judge(effects, false);
}

// The term's groups share no member, so one pass over the data serves them all. Only that pass uses threads, and it
// draws nothing.
void Chains::judge(Term& term, bool tunes) {
    constexpr double wanted_acceptance = 0.35;
    constexpr double least_stride = 1e-4;
    crowd_->for_each_member(work_, [&](std::size_t member, Crowd::Room& room) {
        proposed_heights_[member] = crowd_->height(member, &proposed_linked_[member * size_], room);
    });
    for (std::size_t group = 0; group < term.members.size(); ++group) {
        Batch margin = log_ratios_[group] + log_prior(term, &proposed_values_[group * size_]) -
                       log_prior(term, &term.values[group * size_]) - threshold();
        for (const int member : term.members[group]) margin += (proposed_heights_[member] - heights_[member]) * power_;
        const auto take = [&](std::vector<Batch>& kept, const std::vector<Batch>& proposed, std::size_t index,
                              std::size_t count) {
            for (std::size_t at = index * count; at < (index + 1) * count; ++at)
                kept[at] = where(margin, proposed[at], kept[at]);
        };
        take(term.values, proposed_values_, group, size_);
        for (const int member : term.members[group]) {
            take(linked_, proposed_linked_, member, size_);
            take(heights_, proposed_heights_, member, 1);
        }
        if (!tunes || tuning_rate_ == 0) continue;
        const double accepted = mean(where(margin, 1, 0).each);
        term.strides[group] = std::clamp(term.strides[group] * std::exp(tuning_rate_ * (accepted - wanted_acceptance)),
                                         least_stride, 1.0);
    }
}

// An SD moves freely through 0, where it would otherwise stick, and then turns over together with its effects.
void Chains::keep_positive(Level& level) const {
    for (std::size_t at = 0; at < size_; ++at) {
        const Batch sign = where(level.spread.values[at], 1, -1);
        level.spread.values[at] *= sign;
        for (std::size_t each = at; each < level.effects.values.size(); each += size_)
            level.effects.values[each] *= sign;
    }
}

}  // namespace stakes::inference
