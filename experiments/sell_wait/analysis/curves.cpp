#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "engine/analysis/fit_table.hpp"

#include "experiments/sell_wait/analysis/analysis.hpp"
#include "experiments/sell_wait/fitting/fitter.hpp"
#include "experiments/sell_wait/fitting/prediction.hpp"

namespace stakes::sell_wait {

Sample sold_by(const Sample& sale_frames, int frames) {
    Sample shares(frames);
    for (const double frame : sale_frames) ++shares[static_cast<std::size_t>(frame) - 1];
    std::partial_sum(shares.begin(), shares.end(), shares.begin());
    for (double& share : shares) share /= static_cast<double>(sale_frames.size());
    return shares;
}

Panel cell_panel(const Layout& layout, int cell) {
    const auto [level, cost, good_first] = layout.cell(cell);
    return {fmt::format("{} first\n{} coherence, cost {}", good_first ? "Good" : "Bad", layout.level_name(level),
                        layout.costs[cost]),
            {"Frame", 0},
            {cell % 4 == 0 ? "Share sold" : "", 0, 1}};
}

Figure portrait(AgentLibrary& library, const Dataset& data, const Person& person, std::span<const Fit> fits,
                const Work& work) {
    const Sales sales = sales_of(data, person);
    const Layout& layout = sales.layout;
    Figure figure{"sale_times", "Cumulative sale times (black), and those that the fitted models predict.", {}, {}, 4,
                  0.95};
    for (const char* model : {"risk-likelihood", "leaky-threshold"}) {
        if (find_fit(fits, model) != nullptr) figure.legend.emplace_back(model);
    }
    const std::vector<Sample> frames = sales.frames_by_cell();
    for (int cell = 0; cell < layout.cells(); ++cell) {
        Panel& panel = figure.panels.emplace_back(cell_panel(layout, cell));
        if (frames[cell].empty()) continue;
        panel.marks.push_back(
            {Mark::Kind::steps, ink, counting(layout.market.frames), sold_by(frames[cell], layout.market.frames)});
        for (int model = 0; model < std::ssize(figure.legend); ++model) {
            const Family& family = family_for(library, figure.legend[model], layout, work);
            panel.marks.push_back({model == 0 ? Mark::Kind::line : Mark::Kind::dashes, model,
                                   counting(layout.market.frames),
                                   predicted_sold_by(family, layout, find_fit(fits, figure.legend[model])->estimates,
                                                     layout.cell(cell))});
        }
    }
    return figure;
}

}  // namespace stakes::sell_wait
