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

struct PoolOptions {
    int seed = 1;
    bool with_draws = false;
    bool in_passing = false;  // as part of something else, which a hard model should not hold up for long
    bool only_if_quick = false;
};

struct Pooled {
    Findings findings;
    std::vector<Exhibit> draws;  // a table for each model, if they were asked for
};

// A task's models: fitting them, and letting them play.
class Fitting {
public:
    virtual ~Fitting() = default;

    // The built-in ones. The first is the one that simulations use unless told otherwise.
    virtual const Models& models() const = 0;
    // One fit for each person and model, in the order given.
    virtual Fits fit(const Dataset& data, const Models& models, const Work& work) const = 0;
    // A plausible person's parameters, with any that are `given` in place. Throws CannotPlay, or InputError if those
    // are out of bounds.
    virtual Estimates draw_person(const Task& design, const ModelInfo& model, const Estimates& given,
                                  Random& random) const = 0;
    virtual std::unique_ptr<Player> player(const Task& design, const ModelInfo& model, const Estimates& parameters,
                                           const Random& random, const Work& work) const = 0;
    // A person's behaviour in a few numbers, for predictions and power.
    virtual Estimates outcomes(const Dataset& data, const Person& person) const = 0;

    // A user's own model, if this task takes any. Throws InputError for a mistake in its file.
    virtual std::optional<ModelInfo> read_model(const std::string& /*name*/, const std::string& /*text*/,
                                                const std::string& /*file*/) const {
        return {};
    }
    // One that shows only on these data, such as a column that they lack; empty if there is none.
    virtual std::string mistake_in(const ModelInfo& /*model*/, const Dataset& /*data*/) const { return {}; }
    // A sentence for each setting that the design changes, and that none of these models takes.
    virtual Names idle_settings(const Task& /*design*/, const Models& /*models*/) const { return {}; }
    // For a report: its equations, bounds and priors.
    virtual Section describe(const ModelInfo& /*model*/) const { return {}; }
    virtual Limits limits_of(std::string_view /*outcome*/) const { return {}; }
    // Those with columns in every table of fits, whatever was fitted, so that scripts can rely on them.
    virtual Names main_parameters() const { return {}; }
    virtual Pooled pool(const Dataset& /*data*/, const Models& /*models*/, const PoolOptions& /*options*/,
                        const Work& /*work*/) const {
        return {};
    }
    // Tables too large to make unless they are to be written, such as a row for each trial.
    virtual std::vector<Exhibit> regressors(const Dataset& /*data*/, const Fits& /*fits*/) const { return {}; }
};

}  // namespace stakes
