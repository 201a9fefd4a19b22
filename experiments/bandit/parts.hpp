#pragma once

#include "engine/core/settings.hpp"

// The sections of a bandit's settings.
namespace stakes::bandit {

enum class Feedback { chosen, complete, none };
constexpr auto spellings(Feedback /*feedback*/) { return std::array{"chosen", "complete", "none"}; }

struct Offer {
    std::string name;
    Names decks;
    int times = 1;
    std::string feedback;
    std::string forced;

    void describe(SettingVisitor& visitor);
};

struct GameKind {
    std::string name;
    std::optional<double> trials;
    Names forced;
    Numbers means;

    void describe(SettingVisitor& visitor);
};

struct Drift {
    double sd = 0;
    double pull = 0;

    void describe(SettingVisitor& visitor);
};

struct Reversal {
    Numbers after;
    Numbers correct;
    bool in_a_row = false;
    Numbers misleading;
    int stages = 0;
    bool first_choice_is_best = false;

    bool happens() const { return !after.empty() || !correct.empty(); }
    bool moves_cards() const { return happens() || first_choice_is_best; }
    bool follows_choices() const { return !correct.empty() || first_choice_is_best; }
    bool ends_games() const { return !correct.empty() && stages > 0; }
    void describe(SettingVisitor& visitor);
};

struct Timing {
    std::optional<double> deadline_seconds;
    double miss_seconds = 1;
    Numbers wait_seconds;
    std::optional<double> trial_seconds;
    Numbers gap_seconds;
    int break_every = 0;

    bool spaces_events() const { return deadline_seconds || !wait_seconds.empty() || !gap_seconds.empty(); }
    void describe(SettingVisitor& visitor);
};

struct Show {
    bool meter = true;
    bool total = true;
    bool bonus = true;
    std::string faces = "points";
    std::string symbols = "suits";
    Names pictures;

    bool deals_symbols() const { return symbols != "suits" || !pictures.empty(); }
    void describe(SettingVisitor& visitor);
};

struct FitSettings {
    std::string start = "midpoint";
    double start_value = 0;
    double alpha_min = 0;
    double alpha_max = 1;
    double gamma_min = 0;
    double gamma_max = 100;
    double beta_max = 1;
    Names models;

    void describe(SettingVisitor& visitor);
};

}  // namespace stakes::bandit
