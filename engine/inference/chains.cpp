#include "engine/inference/chains.hpp"

#include <numeric>

#include "engine/formula/kernel.hpp"

namespace stakes::inference {
namespace {

using formula::Prior;

std::vector<std::vector<int>> one_group(std::size_t members) {
    std::vector<int> all(members);
    std::iota(all.begin(), all.end(), 0);
    return {all};
}

std::vector<std::vector<int>> a_group_each(std::size_t members) {
    std::vector<std::vector<int>> groups;
    while (groups.size() < members) groups.push_back({static_cast<int>(groups.size())});
    return groups;
}

std::vector<Prior> priors_of(const formula::Model& model, Prior formula::Parameter::*which) {
    std::vector<Prior> priors;
    for (const formula::Parameter& parameter : model.parameters) priors.push_back(parameter.*which);
    return priors;
}

}  // namespace

Chains::Chains(const Crowd& crowd, std::uint64_t seed, const Work& work)
    : crowd_(&crowd),
      size_(crowd.size()),
      work_(work),
      random_(seed, "chains"),
      proposal_(size_),
      linked_(crowd.members().size() * size_),
      heights_(crowd.members().size()),
      approximations_(heights_.size(), Quadratic<double>(size_)),
      unit_(term_over(one_group(heights_.size()), {})),
      means_(term_over(crowd.of_condition(), priors_of(crowd.model(), &formula::Parameter::group_mean))),
      people_(level_over(crowd.of_person())),
      visits_(crowd.has_repeats() ? level_over(a_group_each(heights_.size())) : Level()),
      proposed_values_(linked_.size()),
      proposed_linked_(linked_.size()),
      proposed_heights_(heights_.size()),
      log_ratios_(heights_.size()) {
    std::ranges::fill(unit_.values, 1);
    scatter(1);
}

Chains::Term Chains::term_over(std::vector<std::vector<int>> members, std::vector<Prior> priors) const {
    const std::size_t groups = members.size();
    Term term{std::move(members), std::vector<int>(heights_.size()), std::move(priors),
              std::vector<Batch>(groups * size_), Sample(groups, 0.5)};
    for (std::size_t group = 0; group < groups; ++group) {
        for (const int member : term.members[group]) term.group_of[member] = static_cast<int>(group);
    }
    return term;
}

Chains::Level Chains::level_over(std::vector<std::vector<int>> members) const {
    Level level{term_over(one_group(heights_.size()), priors_of(crowd_->model(), &formula::Parameter::group_sd)),
                term_over(std::move(members), std::vector<Prior>(size_))};
    level.spread.is_spread = true;
    const std::vector<std::vector<int>>& groups = level.effects.members;
    std::vector<int> heads = one_group(crowd_->conditions())[0];
    const auto head_of = [&](int member) { return heads[means_.group_of[member]]; };
    for (const std::vector<int>& group : groups) {
        for (const int member : group) {
            if (head_of(member) != head_of(group[0])) std::ranges::replace(heads, head_of(member), head_of(group[0]));
        }
    }
    level.families.resize(heads.size());
    for (int condition = 0; condition < std::ssize(heads); ++condition)
        level.families[heads[condition]].conditions.push_back(condition);
    for (int group = 0; group < std::ssize(groups); ++group)
        level.families[head_of(groups[group][0])].groups.push_back(group);
    std::erase_if(level.families, [](const Family& family) { return family.conditions.empty(); });
    return level;
}

std::vector<Chains::Level*> Chains::levels() {
    if (crowd_->has_repeats()) return {&people_, &visits_};
    return {&people_};
}

// Each mean starts in another eighth of its prior's middle in each chain. Half of them then meet the whole likelihood
// at once, and fall into the nearest mode. The rest meet it gradually, and tend to find the widest.
void Chains::scatter(const Batch& which) {
    constexpr double widest_scale = 1.5;
    for (std::size_t lane = 0; lane < Batch::count; ++lane) annealed_[lane] = which[lane] > 0 && lane % 2 == 1 ? 1 : 0;
    for (std::size_t at = 0; at < size_; ++at) {
        std::vector<int> strata = one_group(Batch::count)[0];
        random_.shuffle(strata);
        const Prior& prior = means_.priors[at];
        for (std::size_t lane = 0; lane < Batch::count; ++lane) {
            if (which[lane] <= 0) continue;
            const double offset = 4 * (strata[lane] + 0.5) / Batch::count - 2;
            for (std::size_t first = 0; first < means_.values.size(); first += size_)
                means_.values[first + at][lane] = prior.centre + offset * std::min(prior.scale, widest_scale);
            for (Level* level : levels()) {
                const Prior& own = level->spread.priors[at];
                level->spread.values[at][lane] =
                    std::max(0.0, own.centre) + random_.uniform(0.1, 1.5) * std::min(own.scale, 1.0);
                for (std::size_t each = at; each < level->effects.values.size(); each += size_)
                    level->effects.values[each][lane] = random_.normal();
            }
        }
    }
    // Those would draw the new chains to where the others are.
    for (Level* level : levels()) level->haunts.clear();
    crowd_->for_each_member(work_, [&](std::size_t member, Crowd::Room& room) {
        for (std::size_t at = 0; at < size_; ++at) {
            const auto own = [&](const Term& term) { return term.values[term.group_of[member] * size_ + at]; };
            Batch& value = linked_[member * size_ + at] = own(means_);
            for (const Level* level : levels()) value += own(level->spread) * own(level->effects);
        }
        heights_[member] = crowd_->height(member, linked(member), room);
    });
}

bool Chains::is_stranded() const {
    return std::ranges::any_of(heights_,
                               [](const Batch& height) { return std::ranges::min(height.each) <= Crowd::undefined; });
}

void Chains::approximate(double weight) {
    crowd_->for_each_member(work_, [&](std::size_t member, Crowd::Room& room) {
        const Quadratic<double> fresh = crowd_->tangent(member, linked(member), room);
        // A proposal that is too wide wastes some steps, but one that is too narrow sticks in the tails.
        constexpr double temper = 0.5;
        const auto blend = [&](Sample& kept, const Sample& added) {
            for (std::size_t at = 0; at < kept.size(); ++at) kept[at] = std::lerp(kept[at], temper * added[at], weight);
        };
        blend(approximations_[member].linear, fresh.linear);
        blend(approximations_[member].curvature, fresh.curvature);
    });
}

void Chains::centre_of(const Term& term, std::size_t group, Batch* into) const {
    for (std::size_t at = 0; at < size_; ++at) {
        into[at] = 0;
        for (const int member : term.members[group]) into[at] += linked(member)[at];
        into[at] *= 1.0 / static_cast<double>(term.members[group].size());
    }
}

void Chains::remember(Level& level) const {
    level.history.resize(level.effects.members.size());
    for (std::size_t group = 0; group < level.history.size(); ++group) {
        std::vector<Batch>& own = level.history[group];
        own.resize(own.size() + size_);
        centre_of(level.effects, group, &own[own.size() - size_]);
    }
}

void Chains::learn_haunts(Level& level) {
    level.haunts.clear();
    for (const std::vector<Batch>& own : std::exchange(level.history, {}))
        level.haunts.emplace_back(own, size_, random_);
}

// Learns the haunts from all but its first iterations.
void Chains::run_window(int iterations, int forgotten, const std::function<void(int done)>& after_each) {
    // More draws find rarer modes, but learning from them should take neither much memory nor a large part of the time.
    const int affordable = std::clamp(static_cast<int>(1'000'000 / linked_.size()), 15 * static_cast<int>(size_),
                                      150 * static_cast<int>(size_));
    const int spacing = std::max(std::min(6, 1 + iterations / 100), 1 + iterations / affordable);
    for (int done = 0; done < iterations; ++done) {
        advance();
        after_each(done);
        for (Level* level : done >= forgotten && done % spacing == 0 ? levels() : std::vector<Level*>())
            remember(*level);
    }
    for (Level* level : levels()) learn_haunts(*level);
}

// In three windows, each of which learns from its own draws alone, since the chains are still arriving.
void Chains::warm_up(int iterations, const std::function<void()>& after_each) {
    constexpr int looks = 10;  // at the likelihoods' slopes, in each window
    constexpr double first_power = 0.01;
    for (const int window : {iterations / 4, iterations / 4, iterations / 2}) {
        const bool last = window == iterations / 2;
        tuning_rate_ = last ? 0.3 : 1;
        int looked = 0;
        run_window(window, last ? 0 : window / 3, [&](int done) {
            if (done % (window / looks) == 0) approximate(last ? 1.0 / ++looked : 1);
            power_ = where(annealed_, std::pow(first_power, 1 - (done + 1.0) / window), 1);
            after_each();
        });
        annealed_ = 0;
    }
    tuning_rate_ = 0;
}

void Chains::sample(int iterations, const std::function<void()>& after_each) {
    run_window(iterations, 0, [&](int /*done*/) { after_each(); });
}

void Chains::advance() {
    constexpr int turns_of_the_means = 3;  // they mix best
    const auto trade = [&](Level& level) {
        trade_means(level);
        trade_spread(level);
        if (crowd_->has_repeats()) trade_standings();
    };
    for (Level* level : levels()) {
        move(level->effects, level->spread);
        trade(*level);
        // The more parameters there are, the more modes a person has.
        for (std::size_t jumps = size_ > 3 ? 2 : 1; jumps > 0 && !level->haunts.empty(); --jumps) {
            jump(*level);
            trade(*level);
        }
        move(level->spread, level->effects);
        keep_positive(*level);
    }
    if (turn_++ % turns_of_the_means == 0) move(means_, unit_);
}

}  // namespace stakes::inference
