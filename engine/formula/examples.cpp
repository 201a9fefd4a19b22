#include <algorithm>

#include "engine/core/random.hpp"
#include "engine/formula/checking.hpp"
#include "engine/formula/trace.hpp"
#include "engine/formula/unrolling.hpp"

namespace stakes::formula {
namespace {

constexpr int most_example_options = 16;
constexpr int example_trials = 8;

// The first two options are chosen in turn, and every number is its example's or a little less.
Series example_game(const Model& model, int options, Random& random) {
    SeriesBuilder builder;
    builder.add({.options = options, .opens = true}, model.vocabulary->examples(Input::Is::game_number));
    for (int trial = 0; trial < example_trials; ++trial) {
        Sample numbers = model.vocabulary->examples(Input::Is::trial_number);
        numbers.resize(numbers.size() + model.columns.size() + 1, 1);
        for (double& number : numbers) number *= random.uniform(0.5, 1);
        builder.add({.options = options, .scored = true, .learns = true, .chosen = trial % 2}, numbers);
    }
    return builder.finish();
}

Sample example_values(const Model& model, int options, Random& random) {
    const Sample numbers = model.vocabulary->examples(Input::Is::game_number);
    Sample values;
    for (const Parameter& parameter : model.parameters) {
        const double least = value_of(parameter.min, model, options, numbers, values);
        const double most = value_of(parameter.max, model, options, numbers, values);
        if (least > most && parameter.min.expression.is_number() && parameter.max.expression.is_number())
            throw ModelFault(model.file, parameter.min.expression.spot,
                             fmt::format("the min of {} is above its max. Swap them.", parameter.name));
        values.push_back(std::lerp(least, most, random.uniform(0.2, 0.6)));
    }
    return values;
}

}  // namespace

void check_on_examples(const Model& model) {
    Random random(0, "examples");
    std::optional<Obstacle> first;
    for (int options = 2; options <= most_example_options; ++options) {
        const Sample values = example_values(model, options, random);
        if (model.ends_in_softmax()) return;
        const auto obstacle = trace(model, example_game(model, options, random), values).obstacle;
        if (!obstacle || obstacle->kind != Obstacle::Kind::not_probabilities) return;
        if (!first) first = obstacle;
    }
    throw fault_of(model, *first, fmt::format("in an example with two {}s", model.vocabulary->option));
}

}  // namespace stakes::formula
