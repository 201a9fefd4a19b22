#pragma once

#include "engine/core/clock.hpp"
#include "engine/core/record.hpp"
#include "experiments/bandit/design.hpp"

namespace stakes::bandit {

enum class Side { left, middle, right };
constexpr auto spellings(Side /*side*/) { return std::array{"left", "middle", "right"}; }

// What is known only once the trial is over.
struct Ending {
    std::optional<Nanoseconds> feedback_ns;
    std::optional<Nanoseconds> loss_ns;
    std::optional<int> dropped_frames;

    void describe(RecordVisitor& visitor);
};

// Each is empty unless the design has a use for it.
struct Particulars {
    std::optional<int> game;
    std::optional<int> game_trial;
    std::optional<std::string> game_kind;
    std::optional<int> stage;
    std::optional<bool> transfer;
    std::optional<std::string> offer;
    std::optional<bool> forced;
    std::optional<bool> missed;
    double gain = missing;
    double loss = missing;
    std::optional<std::string> symbol;
    std::array<std::optional<std::string>, most_played_decks> options;
    std::array<std::optional<double>, most_played_decks> outcomes;
    std::array<std::optional<double>, most_played_decks> expected;

    void describe(RecordVisitor& visitor);
};

struct Record {
    std::optional<std::string> choice;
    std::optional<Side> side;
    std::optional<int> position;
    double reward = missing;
    double adjusted_reward = missing;
    double total = missing;
    std::optional<bool> optimal;
    double rt_ms = missing;
    int decks = 0;
    double reward_min = missing;
    double reward_max = missing;
    std::optional<Nanoseconds> onset_ns;
    std::optional<Nanoseconds> press_ns;
    Ending ending;
    std::optional<Particulars> particulars;

    void describe(RecordVisitor& visitor);
};

// Which of those a design has a use for.
struct Uses {
    explicit Uses(const Design& design);

    bool any() const { return games || expected || stages || forced || misses || losses || symbols || options; }

    bool games, kinds, expected, stages, transfer, offers, forced, misses, losses, symbols, options, outcomes;
};

}  // namespace stakes::bandit
