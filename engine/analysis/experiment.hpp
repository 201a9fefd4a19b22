#pragma once

#include "engine/analysis/dataset.hpp"
#include "engine/analysis/findings.hpp"
#include "engine/core/parallel.hpp"
#include "engine/core/random.hpp"

namespace stakes {

// What a column of someone's file may stand for.
struct Role {
    enum class Holds { labels, numbers };

    std::string name;
    Names usual_names;  // in order of preference
    Holds holds = Holds::numbers;
    bool decisive = false;  // two candidates for it are an ambiguity, and not a matter of preference
    bool response = false;  // a row without it is no trial, and --missing may name a number for that
};

struct ImportOptions {
    Names columns;  // ROLE=NAME
    Names where;    // COLUMN=VALUE or COLUMN!=VALUE
    Names missing;  // further codes for an empty cell
    std::string encoding = "UTF-8";
    std::string decimal;  // "point" or "comma", where numbers could be read either way
    Numbers reward_range;
    int decks = 0;
};

// Imported trials on their way to being a Dataset.
struct Import {
    Dataset data;
    const ImportOptions* options = nullptr;
    Names files;
    Names notes;  // what was read, and how
    Names overrides;
    Names unused;  // columns

    std::string place(std::size_t row) const;                                         // FILE:LINE
    bool sets(std::string_view setting) const;                                        // with --set
    bool from_stakes() const { return data.trials.find("session_kind") != nullptr; }  // if so, designs are as recorded
};

struct Advice {
    Names warnings;
    Section section;
};

// Everything that the program knows of one experiment. The first group is all that a new one must supply.
class Experiment {
public:
    virtual ~Experiment() = default;

    virtual const TaskType& type() const = 0;
    // The first is the one that simulations use unless told otherwise.
    virtual std::vector<ModelInfo> models() const = 0;
    // One fit for each person and model, in the order given. A fit that cannot be made says why in its note.
    virtual Fits fit(const Dataset& data, const Names& models, const Work& work) const = 0;
    // A plausible person's parameters, with any that are `given` in place. Throws InputError if those are out of
    // bounds.
    virtual Estimates draw_person(const Task& design, const std::string& model, const Estimates& given,
                                  Random& random) const = 0;
    virtual std::unique_ptr<Player> player(const Task& design, const std::string& model, const Estimates& parameters,
                                           const Random& random, const Work& work) const = 0;
    // A person's behaviour in a few numbers, for predictions and power.
    virtual Estimates outcomes(const Dataset& data, const Person& person) const = 0;

    // The columns that analyses read.
    virtual Names analysed_columns() const { return names_of(type().columns); }
    virtual Findings analyse(const Dataset& /*data*/, const Fits& /*fits*/, const Work& /*work*/) const { return {}; }
    virtual Findings pool(const Dataset& /*data*/, const Names& /*models*/, const Work& /*work*/) const { return {}; }
    // Tables too large to make unless they are to be written, such as a row for each trial.
    virtual std::vector<Exhibit> regressors(const Dataset& /*data*/, const Fits& /*fits*/) const { return {}; }
    // A person's fit over their behaviour.
    virtual Figure portrait(const Dataset& /*data*/, const Person& /*person*/, std::span<const Fit> /*fits*/,
                            const Work& /*work*/) const {
        return {};
    }
    // What an experimenter should know of a design before running it. `sketch` is the quick part, for live previews.
    virtual Advice advise(const Task& /*design*/, std::uint64_t /*seed*/, const Work& /*work*/) const { return {}; }
    virtual Figure sketch(const Task& /*design*/, std::uint64_t /*seed*/) const { return {}; }
    // Paragraphs for a paper, with the true values, those that are this project's own, and references.
    virtual Names methods(const Dataset& /*data*/) const { return {}; }
    // Models fitted as a session ends, and by `stakes fit` unless others are named.
    virtual Names default_models() const { return names_of(models()); }

    // Importing: the roles beyond participant, condition, game and trial; and the checks that only this experiment
    // knows.
    virtual std::vector<Role> roles() const { return {}; }
    virtual void adopt(Import& /*import*/) const {}
    // The trials as hBayesDM reads them; empty if it has no model of this task.
    virtual Table for_hbayesdm(const Dataset& /*data*/) const { return {}; }
    // The top-level settings that fits depend on, which exports carry along.
    virtual Names refit_settings() const { return {}; }
};

}  // namespace stakes
