#include "engine/analysis/experiment.hpp"
#include "experiments/bandit/analysis/analysis.hpp"
#include "experiments/bandit/fitting/maximum.hpp"
#include "experiments/bandit/importing.hpp"
#include "experiments/bandit/player.hpp"
#include "experiments/bandit/record.hpp"
#include "experiments/bandit/trial.hpp"

namespace stakes::bandit {
namespace {

constexpr int stimulus_version = 1;

class BanditFitting : public Fitting {
public:
    std::vector<ModelInfo> models() const override {
        std::vector<ModelInfo> infos;
        for (const LearningModel& model : learning_models()) infos.push_back(model.info());
        return infos;
    }

    Names default_models() const override { return {"softmax", "matching", "unchosen"}; }
    Names main_parameters() const override { return {"alpha", "gamma", "beta"}; }

    Fits fit(const Dataset& data, const Names& models, const Work& work) const override {
        Fits fits(data.people.size());
        parallel_for(work, "Fitting learning models", fits.size(), [&](std::size_t person) {
            const Choices choices = choices_of(data, data.people[person]);
            for (const std::string& model : models) fits[person].push_back(fit_model(learning_model(model), choices));
        });
        return fits;
    }

    Estimates draw_person(const Task& design, const std::string& model, const Estimates& given,
                          Random& random) const override {
        return draw_learner(design_of(design), learning_model(model), given, random);
    }

    std::unique_ptr<Player> player(const Task& design, const std::string& model, const Estimates& parameters,
                                   const Random& random, const Work& /*work*/) const override {
        return make_player(design_of(design), learning_model(model), parameters, random);
    }

    Estimates outcomes(const Dataset& data, const Person& person) const override {
        return bandit::outcomes(data, person);
    }

    Limits limits_of(std::string_view outcome) const override { return outcome == "points" ? Limits() : share_limits; }

    Findings pool(const Dataset& data, const Names& models, const Work& work) const override {
        return pooled(data, models, work);
    }

    std::vector<Exhibit> regressors(const Dataset& data, const Fits& fits) const override {
        return {bandit::regressors(data, fits)};
    }
};

class BanditReporting : public Reporting {
public:
    Findings analyse(const Dataset& data, const Fits& fits, const Work& work) const override {
        Findings findings = behaviour(data);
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
    return {task_type<Design, Record>("bandit", stimulus_version), std::make_shared<BanditFitting>(),
            std::make_shared<BanditImporting>(), std::make_shared<BanditReporting>()};
}

}  // namespace stakes::bandit
