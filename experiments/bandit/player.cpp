#include "experiments/bandit/player.hpp"

#include <algorithm>

#include "engine/analysis/fitting.hpp"
#include "engine/formula/unrolling.hpp"
#include "engine/model/distributions.hpp"
#include "experiments/bandit/chooser.hpp"
#include "experiments/bandit/trial.hpp"

namespace stakes::bandit {
namespace {

using formula::Link;

class BanditPlayer : public Player {
public:
    BanditPlayer(const Design& design, const ModelInfo& model, const Estimates& parameters, const Random& random)
        : chooser_(design, model, parameters), random_(random) {}

    std::optional<Response> respond(const Step& step) override {
        constexpr double lapse = 0.02;  // how often they let a deadline pass
        const auto& trial = dynamic_cast<const Trial&>(step);
        const int deadline = trial.deadline_frames();
        if (deadline != never && random_.uniform() < lapse) return {};
        const Dealer& dealer = trial.dealer();
        const int deck = trial.phase == phase::main ? chooser_.draw(dealer, random_)
                                                    : random_.below(static_cast<int>(dealer.turn().decks.size()));
        return Response{trial.key_for(deck), random_.between(std::min(20, deadline / 3), std::min(70, deadline - 1))};
    }

private:
    Chooser chooser_;
    Random random_;
};

class LearnerDraw {
public:
    LearnerDraw(const Design& design, const formula::Model& model, const Estimates& given)
        : model_(&model),
          given_(&given),
          decks_(design.deck_count()),
          adjusted_(game_numbers({design.reward_min, design.reward_max}, design.fit, missing)),
          shown_(game_numbers(shown_range(design), design.fit, missing)) {}

    // Parameters that are not given go `towards_max`, from 0 to 1, from a usual value. Returns what is wrong, if
    // anything.
    std::string attempt(double towards_max, Random& random) {
        values.clear();
        for (const formula::Parameter& parameter : model_->parameters) {
            const double usual = usual_value(parameter, random.uniform());
            const Estimate* given = find_estimate(*given_, parameter.name);
            if (given == nullptr) {
                const bool bounds_another = std::ranges::any_of(
                    model_->parameters,
                    [&](const formula::Parameter& other) { return (other.bounded_by >> values.size() & 1) != 0; });
                const bool moves = towards_max != 0 && bounds_another;
                values.push_back(moves
                                     ? std::lerp(usual, bound(towards_max > 0 ? parameter.max : parameter.min, shown_),
                                                 std::abs(towards_max))
                                     : usual);
                continue;
            }
            const double least = bound(parameter.min, shown_);
            const double most = parameter.link == Link::log ? 1e9 : bound(parameter.max, shown_);
            if (given->value < least || given->value > most + 1e-12 * std::abs(most))
                return fmt::format("{} is {}, but must be from {} to {} here", parameter.name, given->value,
                                   plain(least), plain(most));
            values.push_back(given->value);
        }
        return {};
    }

    Sample values;

private:
    double bound(const formula::Written& written, std::span<const double> game) const {
        return value_of(written, *model_, decks_, game, values);
    }

    // Unless the file says otherwise, from within 1 of the prior's centre on the link's scale.
    double usual_value(const formula::Parameter& parameter, double share) const {
        const std::span<const double> game = parameter.link == Link::log ? adjusted_ : shown_;
        const double least = bound(parameter.min, game);
        const double most = bound(parameter.max, game);
        const auto within = [&](double value) { return std::fmin(most, std::fmax(least, value)); };
        if (parameter.usual.empty()) {
            const double linked = parameter.group_mean.centre + 2 * share - 1;
            if (parameter.link == Link::probit) return std::lerp(least, most, normal_below(linked));
            return within(parameter.link == Link::log ? std::exp(linked) : linked);
        }
        const double low = bound(parameter.usual[0], game);
        const double high = bound(parameter.usual[1], game);
        if (parameter.link == Link::log && low > 0) return low * std::pow(high / low, share);
        if (parameter.bounded_by == 0 && least < most && (low > most || high < least))
            throw CannotPlay(fmt::format("{} cannot play this task: the usual {} is from {} to {}, outside its bounds",
                                         model_->name, parameter.name, plain(low), plain(high)));
        return std::lerp(within(low), within(high), share);
    }

    const formula::Model* model_;
    const Estimates* given_;
    int decks_;
    std::array<double, 3> adjusted_;
    std::array<double, 3> shown_;
};

}  // namespace

Estimates draw_learner(const Design& design, const ModelInfo& model, const Estimates& given, Random& random) {
    if (!model.columns.empty()) throw CannotPlay(model.why_it_cannot_play());
    LearnerDraw draw(design, *model.formulas, given);
    // A given value may need room from the parameters that bound it, as beta does from alpha.
    const std::string fault = draw.attempt(0, random);
    bool fits = fault.empty();
    for (const double towards_max : {0.25, -0.25, 0.5, -0.5, 0.75, -0.75, 1.0, -1.0})
        fits = fits || draw.attempt(towards_max, random).empty();
    if (!fits) refuse("--parameter: {}", fault);
    Estimates drawn;
    for (const double value : draw.values) drawn.push_back({model.parameters[drawn.size()], value});
    return drawn;
}

std::unique_ptr<Player> make_player(const Design& design, const ModelInfo& model, const Estimates& parameters,
                                    const Random& random) {
    return std::make_unique<BanditPlayer>(design, model, parameters, random);
}

}  // namespace stakes::bandit
