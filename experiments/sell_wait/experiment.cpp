#include <algorithm>

#include "experiments/sell_wait/analysis/analysis.hpp"
#include "experiments/sell_wait/fitting/fitter.hpp"
#include "experiments/sell_wait/importing.hpp"
#include "experiments/sell_wait/player.hpp"
#include "experiments/sell_wait/record.hpp"

namespace stakes::sell_wait {
namespace {

class SellWait : public Experiment {
public:
    const TaskType& type() const override { return task_type(); }
    std::vector<ModelInfo> models() const override { return models_; }
    Fits fit(const Dataset& data, const Names& models, const Work& work) const override {
        return fit_people(library_, data, models, work);
    }

    Estimates draw_person(const Task& design, const std::string& model, const Estimates& given,
                          Random& random) const override {
        return draw_trader(design_of(design), *std::ranges::find(models_, model, &ModelInfo::name), given, random);
    }

    std::unique_ptr<Player> player(const Task& design, const std::string& model, const Estimates& parameters,
                                   const Random& random, const Work& work) const override {
        return make_player(design_of(design), family_for(library_, model, layout_of(design_of(design)), work),
                           parameters, random);
    }

    Estimates outcomes(const Dataset& data, const Person& person) const override {
        return sell_wait::outcomes(data, person);
    }

    Names analysed_columns() const override {
        return {"first_state", "coherence", "cost",           "switch_frame", "sale_frame",
                "excluded",    "rt_ms",     "dropped_frames", "lost_focus"};
    }

    Findings analyse(const Dataset& data, const Fits& fits, const Work& work) const override {
        Findings findings = risk(data, fits);
        findings.append(groups(library_, data, fits, work));
        findings.append(distances(data, fits));
        findings.sections.push_back(policy(data, fits));
        return findings;
    }

    Figure portrait(const Dataset& data, const Person& person, std::span<const Fit> fits,
                    const Work& work) const override {
        return sell_wait::portrait(library_, data, person, fits, work);
    }

    Advice advise(const Task& design, std::uint64_t /*seed*/, const Work& work) const override {
        return sell_wait::advise(design_of(design), work);
    }
    Names methods(const Dataset& data) const override { return sell_wait::methods(data); }

    std::vector<Role> roles() const override { return file_roles(); }
    void adopt(Import& import) const override { adopt_trials(import); }
    Names refit_settings() const override {
        return {"coherences",    "costs",       "frames",     "earliest_switch",
                "latest_switch", "good_reward", "bad_reward", "fit"};
    }

private:
    std::vector<ModelInfo> models_ = agent_models();
    mutable AgentLibrary library_{cache_folder() / "agents"};
};

}  // namespace

std::unique_ptr<Experiment> experiment() { return std::make_unique<SellWait>(); }

}  // namespace stakes::sell_wait
