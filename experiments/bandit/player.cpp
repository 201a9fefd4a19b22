#include "experiments/bandit/player.hpp"

#include "engine/analysis/fitting.hpp"
#include "engine/core/error.hpp"
#include "experiments/bandit/fitting/trajectory.hpp"
#include "experiments/bandit/trial.hpp"

namespace stakes::bandit {
namespace {

Choices setting_of(const Design& design) {
    return {.decks = design.deck_count(),
            .range = {design.shown(design.reward_min), design.shown(design.reward_max)},
            .settings = design.fit};
}

class BanditPlayer : public Player {
public:
    BanditPlayer(Chooser chooser, int decks, const Random& random)
        : chooser_(std::move(chooser)), decks_(decks), random_(random) {}

    std::optional<Response> respond(const Step& step) override {
        const auto& trial = dynamic_cast<const Trial&>(step);
        const bool counts = trial.phase == phase::main;
        const int deck = counts ? chooser_.choose(random_) : random_.below(decks_);
        if (counts) chooser_.learn(deck, trial.points_from(deck));
        return Response{trial.key_for(deck), random_.between(20, 70)};
    }

private:
    Chooser chooser_;
    int decks_;
    Random random_;
};

}  // namespace

Estimates draw_learner(const Design& design, const LearningModel& model, const Estimates& given, Random& random) {
    Choices setting = setting_of(design);
    setting.settings = {.start = design.fit.start, .start_value = design.fit.start_value};
    setting.draws.resize(1);
    const Space space(model, setting);
    if (const auto obstacle = space.obstacle())
        throw CannotPlay(fmt::format("{} cannot play this task: {}", model.name, *obstacle));
    Estimates drawn;
    const auto settle = [&](const std::string& name, double usual, double least, double most) {
        const double value = find_estimate(given, name) != nullptr ? value_of(given, name) : usual;
        if (value < least || value > most * (1 + 1e-12))
            refuse("--parameter: {} is {}, but must be from {} to {} here", name, value, plain(least), plain(most));
        drawn.push_back({name, value});
    };
    for (std::size_t index = 0; index < model.parameters.size(); ++index) {
        const Parameter& parameter = model.parameters[index];
        const double unit = space.unit(index, drawn.empty() ? 0 : drawn[0].value);
        double usual = unit * random.uniform(parameter.usual_least, parameter.usual_most);
        // A given beta needs an alpha at least as large.
        for (std::size_t later = 1; index == 0 && later < model.parameters.size(); ++later) {
            if (model.parameters[later].kind != Parameter::Kind::share) continue;
            usual =
                std::min(1.0, std::fmax(usual, value_of(given, model.parameters[later].name) / space.unit(later, 1)));
        }
        settle(parameter.name, usual, unit * parameter.least, unit * parameter.most);
    }
    if (!model.has_gamma()) return drawn;
    // Up to 10, so that it stays within the fit's bound where rewards are ten times as large.
    const double strength = 3 * std::pow(10.0 / 3, random.uniform());
    settle("gamma", model.rule == Rule::matching ? strength / 2 : strength / (design.reward_max - design.reward_min), 0,
           1e9);
    return drawn;
}

Chooser::Chooser(const Design& design, const LearningModel& model, const Estimates& parameters)
    : model_(&model),
      setting_(setting_of(design)),
      preferences_(design.decks.size()),
      probabilities_(design.decks.size()) {
    for (std::size_t index = 0; index < model.parameters.size(); ++index)
        values_[index] = value_of(parameters, model.parameters[index].name);
    if (model.has_gamma()) gamma_ = value_of(parameters, "gamma") / Space(model, setting_).gamma_per_point();
}

int Chooser::choose(Random& random) {
    for (int deck = 0; learner_ && deck < setting_.decks; ++deck) preferences_[deck] = learner_->preference(deck);
    choice_probabilities(preferences_, gamma_, Space(*model_, setting_).ratio_unit(), probabilities_, 0);
    double left = random.uniform();
    for (int deck = 0; deck + 1 < setting_.decks; ++deck) {
        left -= probabilities_[deck];
        if (left <= 0) return deck;
    }
    return setting_.decks - 1;
}

void Chooser::learn(int deck, double points) {
    const double reward = setting_.range.share(points);
    if (!learner_) learner_ = model_->learner(values_, setting_.game(reward));
    learner_->learn(deck, reward);
}

std::unique_ptr<Player> make_player(const Design& design, const LearningModel& model, const Estimates& parameters,
                                    const Random& random) {
    return std::make_unique<BanditPlayer>(Chooser(design, model, parameters), design.deck_count(), random);
}

}  // namespace stakes::bandit
