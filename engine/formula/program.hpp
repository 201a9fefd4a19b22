#pragma once

#include <functional>
#include <mutex>

#include "engine/formula/model.hpp"
#include "engine/formula/series.hpp"
#include "engine/formula/tape.hpp"

namespace stakes::formula {

constexpr double probability_rounding = 1e-6;  // how far a sum may be from 1, or a probability below 0

// What a model's tapes emit.
enum class Purpose {
    // On a scored trial, a gap for each rival of the chosen option, such that the log likelihood of the choice is
    // -log(1 + Σ exp(gap)). For a softmax they are the differences between its arguments. Any other rule has one.
    // A trial with fewer rivals than another has gaps of -infinity for the rest.
    gaps,
    // Each gap, and after it its slope in each parameter.
    slopes,
    // On every trial, what TracedTrial reads. The formulas are followed to the letter.
    trace,
};

using SharedProgram = std::shared_ptr<const Program>;

// Any thread may ask for these. Throws InputError if the program would be too large.
SharedProgram program_for(const Model& model, Purpose purpose, const std::vector<Situation>& situations);

// One tape, for a game's opening. It takes the parameters `by_share` as shares of the way from min to max, and the rest
// as they are. The registers after those get each one's value, and then the slopes of each value in turn.
SharedProgram placing_program(const Model& model, int options, ParameterSet by_share);

// Most people's trials have the same situations, so their programs are made once.
class ProgramCache {
public:
    using Key = std::tuple<std::optional<Purpose>, ParameterSet, std::vector<Situation>>;

    SharedProgram get(const Key& key, const std::function<Program()>& make);

private:
    std::mutex guard_;
    std::map<Key, SharedProgram> programs_;
    std::size_t instructions_ = 0;
};

}  // namespace stakes::formula
