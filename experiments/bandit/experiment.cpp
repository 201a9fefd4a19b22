#include "engine/analysis/experiment.hpp"
#include "experiments/bandit/analysis/analysis.hpp"
#include "experiments/bandit/fitting/models.hpp"
#include "experiments/bandit/importing/importing.hpp"
#include "experiments/bandit/player.hpp"
#include "experiments/bandit/record.hpp"

namespace stakes::bandit {
namespace {

constexpr int stimulus_version = 2;

class BanditFitting : public Fitting {
public:
    const Models& models() const override { return learning_models(); }

    std::optional<ModelInfo> read_model(const std::string& name, const std::string& text,
                                        const std::string& file) const override {
        return read_learning_model(name, text, file);
    }

    std::string mistake_in(const ModelInfo& model, const Dataset& data) const override {
        return bandit::mistake_in(model, data);
    }
    Names idle_settings(const Task& design, const Models& models) const override {
        return bandit::idle_settings(design_of(design).fit, models);
    }
    Section describe(const ModelInfo& model) const override { return describe_model(model); }
    Names main_parameters() const override { return {"alpha", "gamma", "beta"}; }

    Fits fit(const Dataset& data, const Models& models, const Work& work) const override {
        Fits fits(data.people.size());
        parallel_for(work, "Fitting learning models", fits.size(),
                     [&](std::size_t person) { fits[person] = fit_person(data, data.people[person], models); });
        return fits;
    }

    Estimates draw_person(const Task& design, const ModelInfo& model, const Estimates& given,
                          Random& random) const override {
        return draw_learner(design_of(design), model, given, random);
    }

    std::unique_ptr<Player> player(const Task& design, const ModelInfo& model, const Estimates& parameters,
                                   const Random& random, const Work& /*work*/) const override {
        return make_player(design_of(design), model, parameters, random);
    }

    Estimates outcomes(const Dataset& data, const Person& person) const override {
        return bandit::outcomes(data, person);
    }

    Limits limits_of(std::string_view outcome) const override {
        if (outcome == "points" || outcome == "net_score") return {};
        return outcome == "perseverative_errors" || outcome == "reversals" ? not_negative : share_limits;
    }

    Pooled pool(const Dataset& data, const Models& models, const PoolOptions& options,
                const Work& work) const override {
        return pooled(data, models, options, work);
    }

    std::vector<Exhibit> regressors(const Dataset& data, const Fits& fits) const override {
        return {bandit::regressors(data, fits)};
    }
};

class BanditReporting : public Reporting {
public:
    Findings analyse(const Dataset& data, const Fits& fits, const Work& work) const override {
        Findings findings = customary_findings(data);
        findings.append(behaviour(data));
        findings.append(choice_rules(data, fits, work));
        if (Section predicted = predicted_choices(data, fits); !predicted.figures.empty())
            findings.sections.push_back(std::move(predicted));
        findings.append(by_person(data, fits));
        return findings;
    }

    Figure portrait(const Dataset& data, const Person& person, std::span<const Fit> fits,
                    const Work& /*work*/) const override {
        return bandit::portrait(data, person, fits);
    }

    Advice advise(const Task& design, std::uint64_t seed, const Work& /*work*/) const override {
        return bandit::advise(design_of(design), seed);
    }
    Figure sketch(const Task& design, std::uint64_t seed) const override {
        return schedule_figure(design_of(design), seed);
    }
    Names methods(const Dataset& data) const override { return bandit::methods(data); }

    void complete(Dataset& data) const override { complete_trials(data); }
    std::vector<TrialEvent> events(const Dataset& data, const Person& person, std::size_t row) const override {
        return trial_events(data, person, row);
    }
    bool spaces_events(const Task& design) const override { return design_of(design).timing.spaces_events(); }
    Table for_hbayesdm(const Dataset& data) const override { return hbayesdm_table(data); }
};

class BanditImporting : public Importing {
public:
    std::vector<Role> roles() const override { return file_roles(); }
    void adopt(Import& import) const override { adopt_trials(import); }
    Options flags() const override { return file_flags(); }
    Names refit_settings() const override { return {"scale", "fit"}; }
};

}  // namespace

Experiment experiment() {
    TaskType type = task_type<Design, Record>("bandit", stimulus_version);
    type.is_learnt = true;
    return {std::move(type), std::make_shared<BanditFitting>(), std::make_shared<BanditImporting>(),
            std::make_shared<BanditReporting>()};
}

}  // namespace stakes::bandit
