#pragma once

#include "engine/analysis/dataset.hpp"
#include "engine/analysis/findings.hpp"
#include "engine/core/parallel.hpp"

namespace stakes {

struct Advice {
    Names warnings;
    Section section;
};

// A task's own measure of one session's quality.
struct QualityCheck {
    std::string name;  // of its column in the report
    double value = missing;
    std::string flag;  // what the experimenter should look at, if anything
};

// Something that happens in a trial, for a model of the brain's response to it.
struct TrialEvent {
    std::string_view name;
    Value time_ns;  // empty if it did not happen
    double seconds = 0;
};

// What a task says of its design and its data. Each part is optional.
class Reporting {
public:
    virtual ~Reporting() = default;

    virtual Findings analyse(const Dataset& /*data*/, const Fits& /*fits*/, const Work& /*work*/) const { return {}; }
    // A person's fit over their behaviour.
    virtual Figure portrait(const Dataset& /*data*/, const Person& /*person*/, std::span<const Fit> /*fits*/,
                            const Work& /*work*/) const {
        return {};
    }
    // From a session's records outside the main trials. The same checks come back, without values, if there are none.
    virtual std::vector<QualityCheck> checks(std::span<const Attempt> /*records*/) const { return {}; }
    // What an experimenter should know of a design before running it. `sketch` is the quick part, for live previews.
    virtual Advice advise(const Task& /*design*/, std::uint64_t /*seed*/, const Work& /*work*/) const { return {}; }
    virtual Figure sketch(const Task& /*design*/, std::uint64_t /*seed*/) const { return {}; }
    // Paragraphs for a paper, with the true values, those that are this project's own, and references.
    virtual Names methods(const Dataset& /*data*/) const { return {}; }
    // Fills in what a study's trials lack where their designs differ, or an earlier release recorded them.
    virtual void complete(Dataset& /*data*/) const {}
    // The same kinds in the same order for every row of a dataset, beginning with the trial's onset.
    virtual std::vector<TrialEvent> events(const Dataset& /*data*/, const Person& /*person*/,
                                           std::size_t /*row*/) const {
        return {};
    }
    // Whether the design sets those apart in time, so that each deserves a row of its own.
    virtual bool spaces_events(const Task& /*design*/) const { return false; }
    // The trials as hBayesDM reads them; empty if it has no model of this task.
    virtual Table for_hbayesdm(const Dataset& /*data*/) const { return {}; }
};

}  // namespace stakes
