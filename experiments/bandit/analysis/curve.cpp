#include "experiments/bandit/analysis/curve.hpp"

#include <map>

namespace stakes::bandit {
namespace {

using Places = std::vector<Sample>;

std::vector<Places> means_by_series(const Dataset& data, const Curve& curve, int condition) {
    std::map<std::string_view, std::vector<const Person*>> individuals;
    for (const Person& person : data.people) {
        if (person.condition == condition) individuals[person.participant].push_back(&person);
    }
    std::vector<Places> all(std::max<std::size_t>(1, curve.series.size()));
    for (const auto& [name, visits] : individuals) {
        std::vector<std::vector<std::pair<double, int>>> sums(all.size());
        const Curve::Add add = [&](int series, int place, double value) {
            if (std::isnan(value) || series < 0 || place < 0) return;
            if (place >= std::ssize(sums[series])) sums[series].resize(place + 1);
            sums[series][place].first += value;
            ++sums[series][place].second;
        };
        for (const Person* person : visits) curve.gather(*person, add);
        for (std::size_t series = 0; series < all.size(); ++series) {
            all[series].resize(std::max(all[series].size(), sums[series].size()));
            for (std::size_t place = 0; const auto& [sum, count] : sums[series])
                all[series][place++].push_back(count == 0 ? missing : sum / count);
        }
    }
    return all;
}

}  // namespace

void add_curve(Section& section, const Dataset& data, const Curve& curve) {
    constexpr std::size_t most_points = 12;
    const bool several = !curve.series.empty();
    const bool named = !curve.x.categories.empty();
    std::vector<std::vector<Places>> by_condition;
    std::size_t longest = 0;
    for (int condition = 0; condition < std::ssize(data.conditions); ++condition) {
        for (const Places& places : by_condition.emplace_back(means_by_series(data, curve, condition)))
            longest = std::max(longest, places.size());
    }
    const bool is_short = longest <= most_points;
    Axis x = curve.x;
    while (is_short && x.categories.size() < longest) x.categories.push_back(std::to_string(x.categories.size() + 1));
    Figure figure{curve.name, curve.caption + " Means of participants, with 95% intervals.",
                  {},         several ? curve.series : data.conditions.size() > 1 ? data.condition_labels() : Names(),
                  1,          0.4};
    Table table({"condition", "part", curve.place, "n", "mean", "lower", "upper"});
    for (int condition = 0; condition < std::ssize(data.conditions); ++condition) {
        if (data.anyone_in(condition) == nullptr) continue;
        if (several || figure.panels.empty())
            figure.panels.push_back({several && data.conditions.size() > 1 ? data.condition_label(condition) : "",
                                     x,
                                     curve.y,
                                     {},
                                     curve.rule});
        const std::vector<Places>& all = by_condition[condition];
        for (int series = 0; series < std::ssize(all); ++series) {
            const Places& places = all[series];
            const double aside =
                several ? 0 : 0.3 * ((condition + 0.5) / static_cast<double>(data.conditions.size()) - 0.5);
            Mark mark{is_short ? Mark::Kind::means : Mark::Kind::band, several ? series : condition,
                      counting(places.size(), is_short ? aside : 1)};
            for (std::size_t place = 0; place < places.size(); ++place) {
                const Summary found = summarise(places[place], curve.y.limits);
                mark.y.push_back(found.mean);
                mark.low.push_back(std::fmin(found.lower, found.mean));
                mark.high.push_back(std::fmax(found.upper, found.mean));
                table.add({data.condition_label(condition), several ? curve.series[series] : "",
                           named ? Value(curve.x.categories[place]) : Value(place + 1), found.count, found.mean,
                           found.lower, found.upper});
            }
            std::vector<Mark>& marks = figure.panels.back().marks;
            marks.push_back(mark);
            if (!named) marks.push_back({Mark::Kind::line, mark.series, mark.x, mark.y});
        }
    }
    if (table.rows() == 0) return;
    if (!several) table.columns.erase(table.columns.begin() + 1);
    const bool bulky = table.rows() > 40;
    section.tables.push_back({curve.name, figure.caption, std::move(table), bulky});
    section.figures.push_back(std::move(figure));
}

}  // namespace stakes::bandit
