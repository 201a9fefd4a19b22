#pragma once

#include "engine/core/task.hpp"

namespace stakes::sell_wait {

enum class MarketState { bad, good };

constexpr auto spellings(MarketState /*state*/) { return std::array{"bad", "good"}; }
constexpr MarketState market_state(bool good) { return good ? MarketState::good : MarketState::bad; }

// A trial that was cut short has no sale, and a motion check has no market.
struct Record {
    std::optional<int> block;
    std::optional<int> item;
    MarketState first_state = MarketState::good;
    double coherence = missing;
    double cost = missing;
    std::optional<int> switch_frame;
    std::optional<int> sale_frame;
    std::optional<MarketState> sale_state;
    std::optional<bool> forced;
    double payoff = missing;
    double total = missing;
    double rt_ms = missing;
    std::optional<int> dropped_frames;
    std::optional<bool> lost_focus;
    std::optional<bool> excluded;
    std::optional<Nanoseconds> onset_ns;
    std::optional<Nanoseconds> press_ns;

    void describe(RecordVisitor& visitor);
};

constexpr ColumnSpec signal_dots_column{
    .name = "signal_dots", .help = "Visible dots that moved with the signal", .type = Type::integer};

constexpr std::string_view too_early = "too_early";  // outcomes
constexpr std::string_view repeated = "repeated";
constexpr std::string_view abandoned = "abandoned";
constexpr std::string_view motion_check = "motion_check";  // a phase

}  // namespace stakes::sell_wait
