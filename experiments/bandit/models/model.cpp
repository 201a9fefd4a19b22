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

Limits Parameter::bounds(const FitSettings& settings) const {
    if (kind == Kind::learning_rate) return {settings.alpha_min, settings.alpha_max};
    return {least, kind == Kind::share ? settings.beta_max : most};
}

double LearningModel::in_points(double preference, const Range& range) const {
    return meaning == Meaning::none            ? missing
           : meaning == Meaning::summed_reward ? preference * range.width()
                                               : range.points(preference);
}

Limits LearningModel::limits_of(std::string_view parameter) const {
    const auto found = std::ranges::find(parameters, parameter, &Parameter::name);
    if (found == parameters.end()) return not_negative;  // gamma
    return found->least < 0 ? Limits() : found->most <= 1 ? share_limits : not_negative;
}

ModelInfo LearningModel::info() const {
    Names names = names_of(parameters);
    if (has_gamma()) names.insert(names.begin() + (names.empty() ? 0 : 1), "gamma");
    return {name, help, names};
}

}  // namespace stakes::bandit
