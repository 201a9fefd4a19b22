#include <algorithm>

#include "engine/analysis/experiment.hpp"
#include "experiments/sell_wait/analysis/analysis.hpp"
#include "experiments/sell_wait/fitting/fitter.hpp"
#include "experiments/sell_wait/importing.hpp"
#include "experiments/sell_wait/motion_check.hpp"
#include "experiments/sell_wait/player.hpp"
#include "experiments/sell_wait/record.hpp"
#include "experiments/sell_wait/solve_command.hpp"

namespace stakes::sell_wait {
namespace {

constexpr int stimulus_version = 1;

using SharedLibrary = std::shared_ptr<AgentLibrary>;

class SellWaitFitting : public Fitting {
public:
    explicit SellWaitFitting(SharedLibrary library) : library_(std::move(library)) {}

    const Models& models() const override { return models_; }
    Names main_parameters() const override { return {"lambda", "sigma_low", "sigma_high"}; }

    Fits fit(const Dataset& data, const Models& models, const Work& work) const override {
        return fit_people(*library_, data, names_of(models), work);
    }

    Estimates draw_person(const Task& design, const ModelInfo& model, const Estimates& given,
                          Random& random) const override {
        return draw_trader(design_of(design), model, given, random);
    }

    std::unique_ptr<Player> player(const Task& design, const ModelInfo& model, const Estimates& parameters,
                                   const Random& random, const Work& work) const override {
        return make_player(design_of(design), family_for(*library_, model.name, layout_of(design_of(design)), work),
                           parameters, random);
    }

    Estimates outcomes(const Dataset& data, const Person& person) const override {
        return sell_wait::outcomes(data, person);
    }

    Limits limits_of(std::string_view outcome) const override {
        return outcome == "sold_good" ? share_limits : outcome == "sale_frame" ? not_negative : Limits();
    }

private:
    Models models_ = agent_models();
    SharedLibrary library_;
};

class SellWaitReporting : public Reporting {
public:
    explicit SellWaitReporting(SharedLibrary library) : library_(std::move(library)) {}

    Findings analyse(const Dataset& data, const Fits& fits, const Work& work) const override {
        Findings findings = risk(data, fits);
        findings.append(groups(*library_, data, fits, work));
        findings.append(distances(data, fits));
        findings.sections.push_back(policy(data, fits));
        return findings;
    }

    Figure portrait(const Dataset& data, const Person& person, std::span<const Fit> fits,
                    const Work& work) const override {
        return sell_wait::portrait(*library_, data, person, fits, work);
    }

    std::vector<QualityCheck> checks(std::span<const Attempt> records) const override {
        return {motion_accuracy(records)};
    }

    Advice advise(const Task& design, std::uint64_t /*seed*/, const Work& work) const override {
        return sell_wait::advise(design_of(design), work);
    }
    Names methods(const Dataset& data) const override { return sell_wait::methods(data); }

private:
    SharedLibrary library_;
};

class SellWaitImporting : public Importing {
public:
    std::vector<Role> roles() const override { return file_roles(); }
    void adopt(Import& import) const override { adopt_trials(import); }
    Names refit_settings() const override {
        return {"coherences",    "costs",       "frames",     "earliest_switch",
                "latest_switch", "good_reward", "bad_reward", "fit"};
    }
};

}  // namespace

Experiment experiment() {
    TaskType type = task_type<Design, Record>("sell_wait", stimulus_version);
    type.frame_column = {signal_dots_column};
    const auto library = std::make_shared<AgentLibrary>(cache_folder() / "agents");
    return {std::move(type),
            std::make_shared<SellWaitFitting>(library),
            std::make_shared<SellWaitImporting>(),
            std::make_shared<SellWaitReporting>(library),
            {{"solve", "Solve one sell/wait agent", solve_command}}};
}

}  // namespace stakes::sell_wait
