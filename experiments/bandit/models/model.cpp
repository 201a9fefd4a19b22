#include "experiments/bandit/models/model.hpp"

#include <algorithm>

#include "engine/core/error.hpp"

namespace stakes::bandit {

#define MODEL(function) LearningModel function();
#include "experiments/bandit/models/list.inc"
#undef MODEL

const std::vector<LearningModel>& learning_models() {
    static const std::vector<LearningModel> models{
#define MODEL(function) function(),
#include "experiments/bandit/models/list.inc"
#undef MODEL
    };
    return models;
}

const LearningModel& learning_model(std::string_view name) {
    const auto found = std::ranges::find(learning_models(), name, &LearningModel::name);
    if (found == learning_models().end())
        refuse("there is no bandit model {}. {}", name, suggest(name, names_of(learning_models())));
    return *found;
}

double LearningModel::in_points(double preference, const Range& range) const {
    return meaning == Meaning::none            ? missing
           : meaning == Meaning::summed_reward ? preference * range.width()
                                               : range.points(preference);
}

ModelInfo LearningModel::info() const {
    Names names = names_of(parameters);
    if (has_gamma()) names.insert(names.begin() + (names.empty() ? 0 : 1), "gamma");
    return {name, help, names};
}

}  // namespace stakes::bandit
