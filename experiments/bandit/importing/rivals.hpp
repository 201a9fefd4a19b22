#pragma once

#include <algorithm>

#include "experiments/bandit/importing/evidence.hpp"

namespace stakes::bandit {

// In log likelihood.
constexpr double clear_lead = 8;
constexpr double clear_loss = -2;

// In the names of columns that hold what the decks pay.
constexpr std::string_view words_for_cards =
    "prob probability p mean mu value ev reward payoff outcome points amount magnitude best optimal regret rank "
    "accuracy";

constexpr std::string_view words_for_accuracy = "correct iscorrect acc accuracy optimal";

// Other readings of the same trials, by which the probe makes more sense of them.
class Rivals {
public:
    Rivals(const Import& the_import, const Evidence& the_evidence)
        : import(&the_import), evidence(&the_evidence), present(support_for(the_evidence.draws)) {}

    const Import* import;
    const Evidence* evidence;
    Support present;

    // `change` gets each draw and its index.
    template <class Change>
    Support support_if(Change change) const {
        std::vector<Draw> draws = evidence->draws;
        for (std::size_t at = 0; at < draws.size(); ++at) change(draws[at], at);
        return support_for(draws);
    }

    // Where nobody learns, the reading that predicts least would otherwise lead.
    double lead_of(const Support& other) const { return other.choices - std::max(0.0, present.choices); }
    // Where a column's name already says what it is, only the opposite evidence clears it.
    bool is_no_worse(const Support& other) const { return other.choices > present.choices + clear_loss; }
    // It grows with the file, which would otherwise show any small way in which people differ from the probe.
    double least_lead() const;
    // Those with few enough values to label anything.
    Clues labels() const;

    void add(double lead, std::string cause, Fixes fixes, Clues clues);
    // Throws Doubt for the one that leads most, if there is any.
    void doubt_if_any();

private:
    struct Rival {
        double lead = 0;
        std::string cause;
        Fixes fixes;
        Clues clues;
    };

    std::vector<Rival> found_;
};

// rival_choices.cpp: the column of choices, or of rewards, may be something else.
void try_positions(Rivals& rivals);
void try_other_choices(Rivals& rivals);
void try_other_rewards(Rivals& rivals);

// rival_games.cpp: the trials may not be one stream of free choices among all the decks.
void try_sets(Rivals& rivals);
void try_other_games(Rivals& rivals);

}  // namespace stakes::bandit
