#pragma once

#include "engine/analysis/dataset.hpp"
#include "engine/analysis/findings.hpp"

namespace stakes {

// Compares measures between conditions: means with intervals, ANOVA, and corrected pairwise tests.
class Comparison {
public:
    // Of groups that share nobody, each named by what holds for its people, as in "where NAME".
    explicit Comparison(Names groups);
    // Of samples from Dataset::by_condition(). Everyone counts once in a condition. If most are in several, the tests
    // are paired.
    explicit Comparison(const Dataset& data);

    // Returns the result in a sentence, or nothing if no one has a value.
    std::string add(const std::string& measure, std::span<const Sample> samples, Limits limits);
    // Adds the tables that have rows, named NAME, NAME_anova and NAME_pairwise.
    void finish(Section& section, const std::string& name, const std::string& subject);

private:
    std::vector<Sample> by_individual(std::span<const Sample> samples) const;

    Names conditions_;
    std::string_view subject_ = "groups";
    std::string_view preposition_ = "where";
    std::vector<std::vector<std::size_t>> whose_;  // by condition, for each value; empty if nobody recurs
    std::vector<int> first_conditions_;            // by individual
    bool paired_ = false;
    bool is_mixed_ = false;  // most are in several conditions, but nobody is in all
    Table means_;
    Table anovas_;
    Table pairs_;
};

}  // namespace stakes
