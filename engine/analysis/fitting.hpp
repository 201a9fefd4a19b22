#pragma once

#include "engine/analysis/dataset.hpp"
#include "engine/analysis/findings.hpp"
#include "engine/core/error.hpp"
#include "engine/core/parallel.hpp"
#include "engine/core/random.hpp"

namespace stakes {

// No parameters would let the model play this design, as with a ratio of values that can be negative.
struct CannotPlay : InputError {
    using InputError::InputError;
};

// A task's models: fitting them, and letting them play.
class Fitting {
public:
    virtual ~Fitting() = default;

    // The first is the one that simulations use unless told otherwise.
    virtual std::vector<ModelInfo> models() const = 0;
    // One fit for each person and model, in the order given.
    virtual Fits fit(const Dataset& data, const Names& models, const Work& work) const = 0;
    // A plausible person's parameters, with any that are `given` in place. Throws CannotPlay, or InputError if those
    // are out of bounds.
    virtual Estimates draw_person(const Task& design, const std::string& model, const Estimates& given,
                                  Random& random) const = 0;
    virtual std::unique_ptr<Player> player(const Task& design, const std::string& model, const Estimates& parameters,
                                           const Random& random, const Work& work) const = 0;
    // A person's behaviour in a few numbers, for predictions and power.
    virtual Estimates outcomes(const Dataset& data, const Person& person) const = 0;

    // Those fitted as a session ends, and by `stakes fit` unless others are named.
    virtual Names default_models() const { return names_of(models()); }
    virtual Limits limits_of(std::string_view /*outcome*/) const { return {}; }
    // Those with columns in every table of fits, whatever was fitted, so that scripts can rely on them.
    virtual Names main_parameters() const { return {}; }
    virtual Findings pool(const Dataset& /*data*/, const Names& /*models*/, const Work& /*work*/) const { return {}; }
    // Tables too large to make unless they are to be written, such as a row for each trial.
    virtual std::vector<Exhibit> regressors(const Dataset& /*data*/, const Fits& /*fits*/) const { return {}; }
};

}  // namespace stakes
