#pragma once

#include "engine/formula/program.hpp"
#include "engine/inference/kernel.hpp"

namespace stakes::inference {

// One person's trials, and the part of each parameter's range that their study allows, in shares of it.
struct Subject {
    const formula::Series* series;
    std::vector<Limits> allowed;
};

// A likelihood at eight points, with the room that working it out needs. One serves many people in turn.
class Evaluation {
public:
    Batch height;                    // the log likelihood; NaN where the model is undefined
    std::vector<Batch> gradient;     // in what was given
    std::vector<Batch> information;  // Fisher's, likewise: a lower triangle by rows

    const Batch& value(std::size_t parameter) const { return placed_[first_value() + parameter]; }
    const Batch& value_slope(std::size_t parameter, std::size_t by) const {
        return placed_[first_value() + size_ * (1 + parameter) + by];
    }

private:
    friend class Likelihood;

    std::size_t first_value() const { return formula::Program::first_parameter + size_; }

    std::size_t size_ = 0;
    std::vector<Batch> placed_;
    std::vector<Batch> registers_;
    std::vector<Batch> in_values_;  // the gradient and the information, before the chain rule
    std::vector<formula::Pair> gaps_;
};

struct Factors {
    Batch best;
    Batch curvature;  // of the height, there
};

// The model and the series must outlive it.
class Likelihood {
public:
    // The parameters `by_share` are given as shares of the way from min to max, and the rest as they are.
    Likelihood(const formula::Model& model, const formula::Series& series, formula::ParameterSet by_share);

    // Finds the values alone.
    void place(std::span<const Batch> given, Evaluation& into) const;
    // The rest go on from there.
    void measure(Evaluation& placed) const;
    void measure_with_slopes(Evaluation& placed) const;
    // At the best factor, from `least` to 1, on the model's scale. `factor` holds guesses going in. It is solved only
    // roughly where the height stays far below `rival`.
    void measure_at_best_scale(Evaluation& placed, double least, double rival, Factors& factor) const;

private:
    void begin(const formula::Program& program, Evaluation& placed) const;
    Gaps run(const formula::Program& program, std::size_t per_gap, std::span<const formula::Event> events,
             Evaluation& placed) const;
    template <class Score>
    void in_stretches(const formula::Program& program, std::size_t per_gap, Evaluation& placed,
                      const Score& score) const;
    void apply_chain_rule(Evaluation& placed) const;

    const formula::Model* model_;
    const formula::Series* series_;
    formula::SharedProgram placing_;
    formula::SharedProgram gaps_;
    formula::SharedProgram slopes_;
    std::size_t rivals_;
};

}  // namespace stakes::inference
