#pragma once

#include "engine/analysis/experiment.hpp"
#include "experiments/bandit/design.hpp"

namespace stakes::bandit {

// behaviour.cpp: what people did, with no model.
Estimates outcomes(const Dataset& data, const Person& person);
Findings behaviour(const Dataset& data);

// measures.cpp: what is customarily reported of each kind of design.
struct Measure {
    std::string name;
    Axis axis;
    std::function<double(const Person&)> of;
};
std::vector<Measure> customary_measures(const Dataset& data);
Findings customary_findings(const Dataset& data);

// for_others.cpp: a study's trials, as other programs need them.
void complete_trials(Dataset& data);
std::vector<TrialEvent> trial_events(const Dataset& data, const Person& person, std::size_t row);
Table hbayesdm_table(const Dataset& data);

// by_person.cpp: each person's own fits, compared.
Findings by_person(const Dataset& data, const Fits& fits);

// Whether the slides' model of this name was fitted, and not a lab's own that has taken its name.
bool has_slides_model(const Dataset& data, const Names& fitted, const std::string& name);

// choice_rules.cpp: the slides' test of softmax against matching across conditions.
Findings choice_rules(const Dataset& data, const Fits& fits, const Work& work);

// trial_by_trial.cpp: what the fitted models expect on each trial.
Section predicted_choices(const Dataset& data, const Fits& fits);
Figure portrait(const Dataset& data, const Person& person, std::span<const Fit> fits);

// regressors.cpp: all that the fitted models hold on each trial.
Exhibit regressors(const Dataset& data, const Fits& fits);

// pooled.cpp: hierarchical estimates.
Pooled pooled(const Dataset& data, const Models& models, const PoolOptions& options, const Work& work);

// advice.cpp: a design before it is run, and in a paper.
Figure schedule_figure(const Design& design, std::uint64_t seed);
Advice advise(const Design& design, std::uint64_t seed);
Names methods(const Dataset& data);

}  // namespace stakes::bandit
