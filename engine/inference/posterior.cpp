#include "engine/inference/posterior.hpp"

#include "engine/inference/evidence.hpp"
#include "engine/inference/landscape.hpp"
#include "engine/model/convergence.hpp"

namespace stakes::inference {
namespace {

using Kind = GroupQuantity::Kind;
using Verdict = Posterior::Verdict;
using Narrow = std::array<float, Batch::count>;

// In iterations of each chain.
constexpr int first_warm_up = 200;
constexpr int first_length = 400;
constexpr int least_tried = 3500;
constexpr std::size_t most_group_draws = 4000;
constexpr std::size_t most_member_draws = 256;
constexpr int most_rescues = 5;

// Above this R-hat the chains may not have arrived yet, so what they drew counts as warm-up.
constexpr double unsettled_r_hat = 1.08;
constexpr double clear_separation = 8;

// Keeps evenly spaced items, and no more than `most`, however many are offered.
template <class Item>
class Thinned {
public:
    explicit Thinned(std::size_t most) : most_(most) {}

    void offer(const std::function<Item()>& make) {
        if (offered_++ % spacing_ != 0) return;
        items.push_back(make());
        if (items.size() <= most_) return;
        for (std::size_t at = 2; at < items.size(); at += 2) items[at / 2] = std::move(items[at]);
        items.resize((items.size() + 1) / 2);
        spacing_ *= 2;
    }

    std::vector<Item> items;

private:
    std::size_t most_;
    std::size_t spacing_ = 1;
    std::size_t offered_ = 0;
};

std::vector<GroupQuantity> quantities_of(const Crowd& crowd) {
    std::vector<bool> is_free(crowd.size());
    for (const std::vector<int>& members : crowd.of_condition()) {
        const Landscape landscape(crowd.model(), crowd.members()[members[0]].subject);
        for (std::size_t at = 0; at < crowd.size(); ++at) is_free[at] = is_free[at] || landscape.is_free(at);
    }
    std::vector<GroupQuantity> all;
    for (const Kind kind : {Kind::mean, Kind::sd, Kind::within_sd, Kind::difference}) {
        const std::size_t conditions = kind == Kind::mean || kind == Kind::difference ? crowd.conditions() : 1;
        for (std::size_t at = 0; at < crowd.size() && (kind != Kind::within_sd || crowd.has_repeats()); ++at) {
            for (std::size_t condition = kind == Kind::difference ? 1 : 0; condition < conditions && is_free[at];
                 ++condition)
                all.push_back({kind, at, condition});
        }
    }
    return all;
}

class Sampling {
public:
    Sampling(const Crowd& crowd, const SamplingOptions& options, const Work& work)
        : chains_(crowd, options.seed, work),
          crowd_(&crowd),
          options_(options),
          work_(&work),
          quantities_(quantities_of(crowd)) {}

    Posterior run() {
        bool was_separated = false;
        int rescues = 0;
        restart(first_warm_up, first_length);
        for (;;) {
            const bool converged = review();
            const bool unsettled = worst_r_hat_ > unsettled_r_hat;
            const bool separated = unsettled && separation_ > clear_separation;
            // R-hat² - 1 falls as the chains lengthen.
            const double shortfall = (std::pow(worst_r_hat_, 2) - 1) / (std::pow(wanted_r_hat, 2) - 1);
            const bool out_of_reach = done_ >= options_.most_iterations ||
                                      (done_ >= least_tried && length_ * shortfall > 2 * options_.most_iterations);
            if (chains_.is_stranded()) return finish(Verdict::undefined);
            if (converged) return finish(Verdict::converged);
            if (out_of_reach) return finish(separated || was_separated ? Verdict::several_modes : Verdict::too_slow);
            was_separated = separated;
            if (separated && rescues++ < most_rescues && rescue_strays()) {
                restart(first_warm_up, first_length);
            } else if (unsettled) {
                restart(length_ / 2, 2 * length_);
            } else {
                extend(std::min(options_.most_iterations - done_,
                                static_cast<int>(length_ * std::clamp(0.7 * shortfall - 1, 0.2, 1.0))));
            }
        }
    }

private:
    void count_iteration() {
        if (++done_ % 16 == 0 && work_->report) work_->report("Pooling " + crowd_->model().name, done_, planned_ + 1);
    }

    void restart(int warm_up, int length) {
        planned_ = done_ + warm_up + length;
        chains_.warm_up(warm_up, [&] { count_iteration(); });
        groups_ = Thinned<GroupDraw>(most_group_draws);
        members_ = Thinned<std::vector<Narrow>>(most_member_draws);
        length_ = 0;
        extend(length);
    }

    void extend(int iterations) {
        planned_ = done_ + iterations;
        length_ += iterations;
        chains_.sample(iterations, [&] {
            groups_.offer([&] { return chains_.groups(); });
            members_.offer([&] { return members_now(); });
            count_iteration();
        });
    }

    std::vector<Narrow> members_now() const {
        std::vector<Narrow> linked(crowd_->members().size() * crowd_->size());
        for (std::size_t at = 0; at < linked.size(); ++at) {
            for (std::size_t lane = 0; lane < Batch::count; ++lane)
                linked[at][lane] = static_cast<float>(chains_.linked(0)[at][lane]);
        }
        return linked;
    }

    Convergence convergence_of(const GroupQuantity& quantity) const {
        std::vector<Sample> by_chain(Batch::count, Sample(groups_.items.size()));
        for (std::size_t draw = 0; draw < groups_.items.size(); ++draw) {
            const Batch value = quantity.in(groups_.items[draw]);
            for (std::size_t lane = 0; lane < Batch::count; ++lane) by_chain[lane][draw] = value[lane];
        }
        return Convergence(by_chain);
    }

    // Returns whether every quantity has converged.
    bool review() {
        Sample separations(quantities_.size());
        parallel_for(work_->unreported(), "", quantities_.size(), [&](std::size_t at) {
            const Convergence found = convergence_of(quantities_[at]);
            quantities_[at].r_hat = found.r_hat();
            quantities_[at].bulk_draws = found.bulk_draws();
            quantities_[at].tail_draws = found.tail_draws();
            separations[at] = found.separation();
        });
        worst_r_hat_ = 1;
        separation_ = 0;
        bool enough = true;
        for (std::size_t at = 0; at < quantities_.size(); ++at) {
            worst_r_hat_ = std::max(worst_r_hat_, quantities_[at].r_hat);
            separation_ = std::max(separation_, separations[at]);
            enough = enough && std::min(quantities_[at].bulk_draws, quantities_[at].tail_draws) >= wanted_draws;
        }
        // With a margin, so that it does not round up to the limit when it is printed.
        return enough && worst_r_hat_ < wanted_r_hat - 0.0005;
    }

    // Returns whether there were any.
    bool rescue_strays() {
        const Batch strays = find_strays(*crowd_, chains_, groups_.items, options_.seed, *work_);
        const auto count = static_cast<int>(std::ranges::count(strays.each, 1));
        rescued_ += count;
        if (count > 0) chains_.scatter(strays);
        return count > 0;
    }

    // Each parameter's values at some draws on the links' scales, within one member's bounds.
    std::vector<Sample> values_at(std::size_t member, std::size_t draws,
                                  const std::function<Batch(std::size_t draw, std::size_t at)>& linked_at,
                                  Crowd::Room& room) const {
        std::vector<Sample> values(crowd_->size());
        std::vector<Batch> linked(crowd_->size());
        for (std::size_t draw = 0; draw < draws; ++draw) {
            for (std::size_t at = 0; at < linked.size(); ++at) linked[at] = linked_at(draw, at);
            crowd_->place(member, linked.data(), room);
            for (std::size_t at = 0; at < linked.size(); ++at)
                values[at].insert(values[at].end(), room.found.value(at).each.begin(), room.found.value(at).each.end());
        }
        return values;
    }

    Posterior finish(Verdict verdict) {
        Posterior made{verdict, std::move(groups_.items), quantities_, rescued_};
        if (verdict != Verdict::converged) return made;
        if (options_.with_predictions)
            made.predictions = predict_left_out(*crowd_, chains_, made.draws, options_.seed, *work_);
        const std::size_t size = crowd_->size();
        Crowd::Room own_room;
        for (std::size_t condition = 0; condition < crowd_->conditions(); ++condition) {
            const auto mean_at = [&](std::size_t draw, std::size_t at) {
                return made.draws[draw].means[condition * size + at];
            };
            made.typical.push_back(
                values_at(crowd_->of_condition()[condition][0], made.draws.size(), mean_at, own_room));
        }
        made.members.resize(crowd_->members().size());
        crowd_->for_each_member(*work_, [&](std::size_t member, Crowd::Room& room) {
            const auto own_at = [&](std::size_t draw, std::size_t at) {
                Batch widened;
                for (std::size_t lane = 0; lane < Batch::count; ++lane)
                    widened[lane] = members_.items[draw][member * size + at][lane];
                return widened;
            };
            std::vector<Sample> values = values_at(member, members_.items.size(), own_at, room);
            for (std::size_t at = 0; at < size; ++at)
                made.members[member].push_back(summary_of(crowd_->model().parameters[at].name, std::move(values[at])));
        });
        return made;
    }

    Chains chains_;
    const Crowd* crowd_;
    SamplingOptions options_;
    const Work* work_;
    std::vector<GroupQuantity> quantities_;
    Thinned<GroupDraw> groups_{most_group_draws};
    Thinned<std::vector<Narrow>> members_{most_member_draws};
    int rescued_ = 0;
    int done_ = 0;
    int planned_ = 0;
    int length_ = 0;  // since the last warm-up
    double worst_r_hat_ = infinity;
    double separation_ = 0;
};

// With no parameters there is nothing to learn from anyone else.
Posterior without_parameters(const Crowd& crowd) {
    Posterior made{.members = std::vector<Estimates>(crowd.members().size()), .predictions = Sample(crowd.people())};
    Crowd::Room room;
    for (std::size_t member = 0; member < crowd.members().size(); ++member)
        made.predictions[crowd.members()[member].person] += crowd.height(member, nullptr, room)[0];
    return made;
}

}  // namespace

Batch GroupQuantity::in(const GroupDraw& draw) const {
    if (kind == Kind::sd || kind == Kind::within_sd) return (kind == Kind::sd ? draw.sds : draw.within_sds)[parameter];
    return draw.means[condition * draw.sds.size() + parameter] - (kind == Kind::difference ? draw.means[parameter] : 0);
}

Estimate summary_of(std::string name, Sample draws) {
    const auto at = [&](auto from, double share) {
        const auto place = draws.begin() + std::lround(share * static_cast<double>(draws.size() - 1));
        std::nth_element(from, place, draws.end());
        return place;
    };
    const auto lower = at(draws.begin(), 0.025);
    const auto median = at(lower + 1, 0.5);
    return {std::move(name), *median, *lower, *at(median + 1, 0.975)};
}

Posterior sample_posterior(const formula::Model& model, std::span<const Member> members, const SamplingOptions& options,
                           const Work& work) {
    const Crowd crowd(model, members);
    if (crowd.size() == 0) return without_parameters(crowd);
    return Sampling(crowd, options, work).run();
}

}  // namespace stakes::inference
