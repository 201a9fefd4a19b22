#pragma once

#include <cmath>

#include "engine/core/settings.hpp"

namespace stakes::bandit {

constexpr double most_points = 1e9;

inline bool is_whole(double number) { return std::abs(number - std::round(number)) < 1e-7; }

struct Card {
    double net = 0;
    double loss = 0;  // what it takes away after its gain, in a deck that lists the two apart

    bool operator==(const Card&) const = default;
};

struct Deck {
    enum class Kind { segments, normal, listed, chance };

    std::string name;
    Numbers means;
    Numbers lengths;
    Numbers cards;
    Numbers gains;
    Numbers losses;
    Numbers chances;
    int exact_in = 0;
    double sd = 0;
    double mean_sd = 0;
    std::string picture;

    Kind kind() const;
    std::vector<Card> listed() const;
    // How many it has before it runs out. One that never does has `needed`.
    int size(int needed) const;
    // If its mean never changes, and otherwise NaN.
    double steady_mean() const;
    bool can_drift() const {
        return kind() == Kind::normal || (kind() == Kind::chance && chances.size() == 2 && exact_in == 0);
    }

    void describe(SettingVisitor& visitor);
};

}  // namespace stakes::bandit
