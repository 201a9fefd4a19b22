#pragma once

#include <cmath>
#include <span>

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
    bool is_one_chance() const { return chances.size() == 2 && stretches() == 1; }
    bool has_changing_chances() const { return kind() == Kind::chance && stretches() > 1; }
    bool can_drift() const { return kind() == Kind::normal || (is_one_chance() && exact_in == 0); }
    // For a deck of one mean with an sd, or of one chance.
    Deck with_mean(double mean) const;

    // A deck of chances has a set of them for each stretch.
    std::size_t stretches() const { return std::max<std::size_t>(1, lengths.size()); }
    std::span<const double> chances_in(std::size_t stretch) const;
    double mean_by_chance(std::size_t stretch) const;

    void describe(SettingVisitor& visitor);
};

}  // namespace stakes::bandit
