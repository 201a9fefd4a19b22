#pragma once

#include "engine/inference/crowd.hpp"
#include "engine/inference/mixture.hpp"

namespace stakes::inference {

// The group quantities of eight chains, on the links' scales.
struct GroupDraw {
    std::vector<Batch> means;       // by condition, and then by parameter
    std::vector<Batch> sds;         // between people
    std::vector<Batch> within_sds;  // between one person's visits and conditions; empty if nobody recurs
};

// Eight Markov chains, one in each lane, over a hierarchy in which a member's parameters are
//     the condition's mean + sd × the person's standing + within sd × the member's wobble.
// Each of those five terms is moved with the others held, which mixes well where data are weak. Terms are also traded
// against each other with the members' parameters held, which mixes well where data are strong (Yu and Meng, 2011).
// And people jump to where any chain has had them before, which takes them between their own modes.
class Chains {
public:
    // They start far apart.
    Chains(const Crowd& crowd, std::uint64_t seed, const Work& work);

    // Tunes the proposals as it goes, so its draws are no sample.
    void warm_up(int iterations, const std::function<void()>& after_each);
    // Its proposals stay as they are until it ends, and then take in what it saw.
    void sample(int iterations, const std::function<void()>& after_each);
    // Starts the chains whose lanes are above 0 anew. A warm-up must follow.
    void scatter(const Batch& which);

    GroupDraw groups() const { return {means_.values, people_.spread.values, visits_.spread.values}; }
    const Batch* linked(std::size_t member) const { return &linked_[member * size_]; }
    // Whether some chain is where the model is undefined for someone.
    bool is_stranded() const;

    // What the warm-up learnt.
    const Quadratic<double>& approximation(std::size_t member) const { return approximations_[member]; }
    const Mixture& haunts(std::size_t person) const { return people_.haunts[person]; }  // of the mean of their members

private:
    struct Term {
        std::vector<std::vector<int>> members;  // by group
        std::vector<int> group_of;              // by member
        std::vector<formula::Prior> priors;     // by parameter
        std::vector<Batch> values;              // by group, and then by parameter
        Sample strides;                         // by group
        bool is_spread = false;                 // its sign means nothing
    };

    // Conditions whose means can shift together against some of a level's effects.
    struct Family {
        std::vector<int> conditions;
        std::vector<int> groups;
    };

    // An SD, and the standard normal effects that it multiplies.
    struct Level {
        Term spread;
        Term effects;
        std::vector<Family> families;
        std::vector<std::vector<Batch>> history;  // by group, during a warm-up
        std::vector<Mixture> haunts;              // by group
    };

    // chains.cpp
    Term term_over(std::vector<std::vector<int>> members, std::vector<formula::Prior> priors) const;
    Level level_over(std::vector<std::vector<int>> members) const;
    std::vector<Level*> levels();
    void advance();
    void run_window(int iterations, int forgotten, const std::function<void(int done)>& after_each);
    void approximate(double weight);
    void centre_of(const Term& term, std::size_t group, Batch* into) const;
    void remember(Level& level) const;
    void learn_haunts(Level& level);

    // moves.cpp: Metropolis steps, each of which takes one pass over the data.
    Batch threshold();
    Batch log_prior(const Term& term, const Batch* values) const;
    void move(Term& term, const Term& partner);
    void jump(Level& level);
    void judge(Term& term, bool tunes);
    void keep_positive(Level& level) const;

    // trades.cpp: steps that leave the members' parameters, and so their likelihoods, as they are.
    void trade_means(Level& level);
    void trade_spread(Level& level);
    void trade_standings();

    const Crowd* crowd_;
    std::size_t size_;
    Work work_;
    Random random_;
    Proposal proposal_;
    double tuning_rate_ = 0;
    Batch annealed_;   // 1 for the chains that the next warm-up brings the likelihood in gradually for
    Batch power_ = 1;  // of the likelihood
    int turn_ = 0;

    std::vector<Batch> linked_;   // by member, and then by parameter
    std::vector<Batch> heights_;  // by member
    std::vector<Quadratic<double>> approximations_;
    Term unit_;  // multiplies the means
    Term means_;
    Level people_;
    Level visits_;  // empty if nobody recurs

    // Of the move in hand.
    std::vector<Batch> proposed_values_;
    std::vector<Batch> proposed_linked_;
    std::vector<Batch> proposed_heights_;
    std::vector<Batch> log_ratios_;
};

}  // namespace stakes::inference
