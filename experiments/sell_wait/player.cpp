#include "experiments/sell_wait/player.hpp"

#include <algorithm>

#include "engine/core/error.hpp"
#include "experiments/sell_wait/fitting/prediction.hpp"
#include "experiments/sell_wait/trial.hpp"

namespace stakes::sell_wait {
namespace {

// What simulated people are drawn from, evenly.
struct UsualRange {
    double low;
    double high;
};

constexpr UsualRange usual_threshold{1, 3};
constexpr UsualRange usual_leak{0.03, 0.2};
constexpr UsualRange sigma_factor{0.75, 1.3};  // times usual_sigma()
constexpr UsualRange usual_delay{10, 25};      // frames
constexpr UsualRange usual_lapse{0.005, 0.04};
constexpr double sigma_at_full_coherence = 0.8;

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
    // The chance that the blend of agents sells on this frame or later.
    double unsold_until(int frame, const Item& item) const {
        const auto level = std::ranges::find(coherences_, item.coherence) - coherences_.begin();
        const double cost = design_->model_cost(item.cost);
        double unsold = 0;
        for (const Family::Part& part : blends_[level]) {
            const std::size_t agent = family_->agent(part.shape_index, part.sigma_node, cost);
            float chance = 0;
            family_->table.unsold(agent, item.good_first, item.switch_frame, frame, {&chance, 1});
            unsold += part.weight * chance;
        }
        return unsold;
    }

    // By bisection: the last frame whose chance of being reached is at least a uniform draw.
    int draw_sale(const Item& item) {
        const double drawn = random_.uniform();
        int earliest = 1;
        int latest = design_->market.frames;
        while (earliest < latest) {
            const int middle = (earliest + latest + 1) / 2;
            if (unsold_until(middle, item) >= drawn) {
                earliest = middle;
            } else {
                latest = middle - 1;
            }
        }
        return earliest;
    }

    const Design* design_;
    const Family* family_;
    Estimates parameters_;
    Random random_;
    Sample coherences_;
    std::vector<std::vector<Family::Part>> blends_;
};

}  // namespace

double usual_sigma(double coherence) {
    return std::clamp(sigma_at_full_coherence / coherence, least_sigma, most_sigma);
}

int with_motor_noise(int frame, int frames, const Estimates& parameters, Random& random) {
    const double delay = value_of(parameters, "delay");
    if (std::isnan(delay)) return frame;
    if (random.uniform() < value_of(parameters, "lapse")) return random.between(1, frames);
    const auto drawn_delay = static_cast<int>(std::lround(delay + delay_sd * random.normal()));
    return std::min(frames, frame + std::max(0, drawn_delay));
}

Estimates draw_trader(const Design& design, const ModelInfo& model, const Estimates& given, Random& random) {
    Estimates drawn;
    const auto settle = [&](const std::string& name, UsualRange range, double least, double most) {
        const double usual = std::clamp(random.uniform(range.low, range.high), least, most);
        const double value = find_estimate(given, name) != nullptr ? value_of(given, name) : usual;
        if (index_of(model.parameters, name) < 0) return;
        if (value < least || value > most)
            refuse("--parameter: {} is {}, but must be from {} to {}", name, value, least, most);
        drawn.push_back({name, value});
    };
    const ParameterGrid lambda = lambda_grid(design.market);
    const ParameterGrid threshold = threshold_grid();
    const ParameterGrid leak = leak_grid();
    settle("lambda", {lambda.least, lambda.most}, lambda.least, lambda.most);
    settle("threshold", usual_threshold, threshold.least, threshold.most);
    settle("leak", usual_leak, leak.least, leak.most);
    const Layout layout = layout_of(design);
    const Sample coherences = distinct(design.coherences);
    for (int level = 0; level < layout.levels; ++level) {
        const double sigma = usual_sigma(coherences[level]);
        settle(layout.sigma_name(level), {sigma_factor.low * sigma, sigma_factor.high * sigma}, least_sigma,
               most_sigma);
    }
    settle("delay", usual_delay, 0, most_delay);
    settle("lapse", usual_lapse, 0, most_lapse);
    return drawn;
}

std::unique_ptr<Player> make_player(const Design& design, const Family& family, const Estimates& parameters,
                                    const Random& random) {
    return std::make_unique<Trader>(design, family, parameters, random);
}

}  // namespace stakes::sell_wait
