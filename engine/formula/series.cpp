#include "engine/formula/series.hpp"

namespace stakes::formula {

void SeriesBuilder::add(const Situation& situation, std::span<const double> numbers) {
    const std::uint32_t index = known_.try_emplace(situation, known_.size()).first->second;
    series_.events.push_back({index, static_cast<std::uint32_t>(series_.numbers.size())});
    series_.numbers.insert(series_.numbers.end(), numbers.begin(), numbers.end());
    series_.scored += situation.scored ? 1 : 0;
}

void SeriesBuilder::append(const Series& games) {
    for (std::size_t at = 0; at < games.events.size(); ++at) {
        const std::size_t end = at + 1 < games.events.size() ? games.events[at + 1].first_number : games.numbers.size();
        add(games.situation(at), std::span(games.numbers).first(end).subspan(games.events[at].first_number));
    }
}

Series SeriesBuilder::finish() {
    std::vector<std::uint32_t> places(known_.size());
    for (const auto& [situation, index] : known_) {
        places[index] = series_.situations.size();
        series_.situations.push_back(situation);
    }
    for (Event& event : series_.events) event.situation = places[event.situation];
    return std::move(series_);
}

}  // namespace stakes::formula
