#pragma once

#include <array>
#include <memory>

#include "engine/model/lanes.hpp"
#include "engine/model/vectorised.hpp"
#include "experiments/bandit/choices.hpp"

namespace stakes::bandit {

// How preferences become probabilities.
enum class Rule {
    softmax,   // in proportion to exp(gamma × preference)
    matching,  // in proportion to (preference in points) ^ gamma
    given,     // preferences are log probabilities; there is no gamma
};

// What a preference stands for, in exported regressors.
enum class Meaning { expected_reward, biased_reward, summed_reward, none };

// A parameter other than gamma, which is solved for.
struct Parameter {
    enum class Kind {
        learning_rate,  // a rate within the study's alpha bounds
        rate,           // 0 to 1, searched finely near 0
        share,          // of alpha / (decks - 1), where alpha is the first parameter; searched finely near its bound
        plain,          // evenly from least to most
        spread,         // searched finely near 0, whether that is the least value or in the middle
    };

    std::string name;
    Kind kind = Kind::learning_rate;
    double least = 0;
    double most = 1;
    double usual_least = 0.1;  // simulated people are drawn evenly from this range
    double usual_most = 0.8;

    bool is_rate() const { return kind == Kind::learning_rate || kind == Kind::rate; }
    // Before its unit, in a study with these settings.
    Limits bounds(const FitSettings& settings) const;
};

class Learner {
public:
    virtual ~Learner() = default;
    virtual double preference(int deck) const = 0;
    virtual void learn(int chosen, double reward) = 0;
};

struct LearningModel {
    std::string name;
    std::string help;
    Rule rule = Rule::softmax;
    std::vector<Parameter> parameters;
    Meaning meaning = Meaning::expected_reward;

    std::unique_ptr<Learner> (*learner)(std::span<const double> parameters, const Game& game) = nullptr;
    // Writes every deck's preference before each draw.
    void (*sweep)(std::span<const Lanes> parameters, const Choices& choices, Lanes* preferences) = nullptr;

    bool has_gamma() const { return rule != Rule::given; }
    ModelInfo info() const;
    Limits limits_of(std::string_view parameter) const;
    double in_points(double preference, const Range& range) const;
};

const std::vector<LearningModel>& learning_models();
const LearningModel& learning_model(std::string_view name);

template <template <class> class Definition>
void sweep(std::span<const Lanes> parameters, const Choices& choices, Lanes* preferences) {
    const int decks = choices.decks;
    for (auto draw = choices.draws.begin(); draw != choices.draws.end();) {
        Definition<Lanes> state(parameters, choices.game(draw->reward));
        do {
            // Adding 0 keeps the compiler from calling memcpy, which costs more than the model does.
            for (int deck = 0; deck < decks; ++deck) *preferences++ = state.preference(deck) + 0;
            state.learn(draw->deck, draw->reward);
        } while (++draw != choices.draws.end() && !draw->opens_game);
    }
}

// Completes a model from its one definition: a template over the number type, with a constructor from parameters and
// Game, preference(deck) and learn(chosen, reward).
template <template <class> class Definition>
LearningModel define(LearningModel model) {
    struct Single : Learner {
        Single(std::span<const double> parameters, const Game& game) : state(parameters, game) {}
        double preference(int deck) const override { return state.preference(deck); }
        void learn(int chosen, double reward) override { state.learn(chosen, reward); }
        Definition<double> state;
    };
    model.learner = [](std::span<const double> parameters, const Game& game) -> std::unique_ptr<Learner> {
        return std::make_unique<Single>(parameters, game);
    };
    model.sweep = [](std::span<const Lanes> parameters, const Choices& choices, Lanes* preferences) {
        vectorised([&] { sweep<Definition>(parameters, choices, preferences); });
    };
    return model;
}

}  // namespace stakes::bandit
