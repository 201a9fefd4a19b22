#include "experiments/sell_wait/player.hpp"

#include <algorithm>

#include "engine/core/error.hpp"
#include "experiments/sell_wait/fitting/prediction.hpp"
#include "experiments/sell_wait/trial.hpp"

namespace stakes::sell_wait {
namespace {

class Trader : public Player {
public:
    Trader(const Design& design, const Family& family, Estimates parameters, const Random& random)
        : design_(&design),
          family_(&family),
          parameters_(std::move(parameters)),
          random_(random),
          coherences_(distinct(design.coherences)) {
        const Layout layout = layout_of(design);
        for (int level = 0; level < layout.levels; ++level)
            blends_.push_back(blend_for(family, layout, parameters_, level));
    }

    std::optional<Response> respond(const Step& step) override {
        const auto& trial = dynamic_cast<const Trial&>(step);
        const int frames = design_->market.frames;
        const int frame = with_motor_noise(draw_sale(trial.item()), frames, parameters_, random_);
        return frame < frames ? std::optional(trial.sell_on(frame)) : std::nullopt;
    }

private:
    int draw_sale(const Item& item) {
        const auto& blend = blends_[std::ranges::find(coherences_, item.coherence) - coherences_.begin()];
        const double cost = design_->model_cost(item.cost);
        const double drawn = random_.uniform();
        int low = 1;
        for (int high = design_->market.frames; low < high;) {
            const int middle = (low + high + 1) / 2;
            double unsold = 0;
            for (const Family::Part& part : blend) {
                float chance = 0;
                family_->table.unsold(family_->agent(part.shape_index, part.sigma_node, cost), item.good_first,
                                      item.switch_frame, middle, {&chance, 1});
                unsold += part.weight * chance;
            }
            (unsold >= drawn ? low : high) = unsold >= drawn ? middle : middle - 1;
        }
        return low;
    }

    const Design* design_;
    const Family* family_;
    Estimates parameters_;
    Random random_;
    Sample coherences_;
    std::vector<std::vector<Family::Part>> blends_;
};

}  // namespace

double usual_sigma(double coherence) { return std::clamp(0.8 / coherence, 1.0, 12.0); }

int with_motor_noise(int frame, int frames, const Estimates& parameters, Random& random) {
    const double delay = value_of(parameters, "delay");
    if (std::isnan(delay)) return frame;
    if (random.uniform() < value_of(parameters, "lapse")) return random.between(1, frames);
    return std::min(frames, frame + std::max(0, static_cast<int>(std::lround(delay + delay_sd * random.normal()))));
}

Estimates draw_trader(const Design& design, const ModelInfo& model, const Estimates& given, Random& random) {
    Estimates drawn;
    const auto settle = [&](const std::string& name, double low, double high, double least, double most) {
        const double usual = std::clamp(random.uniform(low, high), least, most);
        const double value = find_estimate(given, name) != nullptr ? value_of(given, name) : usual;
        if (index_of(model.parameters, name) < 0) return;
        if (value < least || value > most)
            refuse("--parameter: {} is {}, but must be from {} to {}", name, value, least, most);
        drawn.push_back({name, value});
    };
    const ParameterGrid lambda = lambda_grid(design.market);
    const std::vector<ParameterGrid> rival = accumulator_grids();
    settle("lambda", lambda.least, lambda.most, lambda.least, lambda.most);
    settle("threshold", 1, 3, rival[0].least, rival[0].most);
    settle("leak", 0.03, 0.2, rival[1].least, rival[1].most);
    const Layout layout = layout_of(design);
    const Sample coherences = distinct(design.coherences);
    for (int level = 0; level < layout.levels; ++level)
        settle(layout.sigma_name(level), 0.75 * usual_sigma(coherences[level]), 1.3 * usual_sigma(coherences[level]), 1,
               12);
    settle("delay", 10, 25, 0, most_delay);
    settle("lapse", 0.005, 0.04, 0, most_lapse);
    return drawn;
}

std::unique_ptr<Player> make_player(const Design& design, const Family& family, const Estimates& parameters,
                                    const Random& random) {
    return std::make_unique<Trader>(design, family, parameters, random);
}

}  // namespace stakes::sell_wait
