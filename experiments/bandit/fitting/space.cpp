#include "experiments/bandit/fitting/space.hpp"

#include <fmt/core.h>

namespace stakes::bandit {
namespace {

using Kind = Parameter::Kind;

// From 0 to 1, evenly in log odds from `low` to `high`.
template <int low, int high>
double logistic_spacing(double position) {
    return position <= 0 || position >= 1
               ? position
               : (logistic(low + (high - low) * position) - logistic(low)) / (logistic(high) - logistic(low));
}

}  // namespace

Space::Space(const LearningModel& model, const Choices& choices) : model_(&model), choices_(&choices) {
    if (!model.has_gamma()) return;
    const double span = model.rule == Rule::matching ? std::log(choices.range.most / choices.range.least) : 1;
    gamma_least_ = choices.settings.gamma_min / span;
    gamma_most_ = choices.settings.gamma_max / span;
}

std::optional<std::string> Space::obstacle() const {
    const Range& range = choices_->range;
    if (choices_->draws.empty()) return "no trial has a choice";
    if (choices_->decks < 2) return "there is only one deck";
    if (!(range.width() > 0)) return "the reward range has no width";
    if (model_->rule != Rule::matching) return {};
    if (range.least <= 0)
        return fmt::format("matching needs a positive reward range, and this one starts at {}", range.least);
    if (choices_->settings.start == "value" && choices_->settings.start_value <= 0)
        return "matching needs a positive start value";
    return {};
}

std::vector<int> Space::survey_points() const {
    const std::size_t count = model_->parameters.size();
    std::vector<int> points;
    for (const Parameter& parameter : model_->parameters) {
        points.push_back(count == 1                      ? 48
                         : parameter.kind == Kind::plain ? 8
                         : parameter.kind == Kind::share ? 10
                         : count == 2                    ? 32
                                                         : 16);
    }
    return points;
}

double Space::unit(std::size_t index, double first_value) const {
    return model_->parameters[index].kind == Kind::share ? first_value / (choices_->decks - 1) : 1;
}

double Space::value(const UnitPoint& at, std::size_t index) const {
    return (model_->parameters[index].kind == Kind::share ? unit(index, own_value(at[0], 0)) : 1) *
           own_value(at[index], index);
}

double Space::own_value(double position, std::size_t index) const {
    const Parameter& parameter = model_->parameters[index];
    const auto [least, most] = parameter.bounds(choices_->settings);
    if (parameter.is_rate()) return std::lerp(least, most, logistic_spacing<-8, 3>(position));
    if (parameter.kind == Kind::share) return most * logistic_spacing<-1, 6>(position);
    if (parameter.kind == Kind::plain) return std::lerp(least, most, position);
    if (position <= 0 || position >= 1) return position <= 0 ? least : most;
    const double fine = most / 2000;
    return fine * std::sinh(std::lerp(std::asinh(least / fine), std::asinh(most / fine), position));
}

Values Space::values(const UnitPoint& at) const {
    Values found{};
    for (std::size_t index = 0; index < model_->parameters.size(); ++index)
        found[index] = unit(index, found[0]) * own_value(at[index], index);
    return found;
}

double Space::gamma_per_point() const { return model_->rule == Rule::softmax ? 1 / choices_->range.width() : 1; }

double Space::ratio_unit() const {
    return model_->rule == Rule::matching ? choices_->range.width() / choices_->range.middle() : 0;
}

}  // namespace stakes::bandit
