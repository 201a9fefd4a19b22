#pragma once

#include "engine/analysis/reporting.hpp"
#include "experiments/sell_wait/design.hpp"

namespace stakes::sell_wait {

// The left-or-right judgements before the task, and what they make of its coherences.
class MotionBlock {
public:
    MotionBlock(const Design& design, const Apparatus& apparatus, std::uint64_t seed);

    bool done() const {
        return design_->motion_check.mode == "off" || !apparatus_->visible ||
               std::ssize(levels_) >= design_->motion_check.trials;
    }
    std::string with_keys(const std::string& text) const;
    std::unique_ptr<Step> next(int step) const;
    void add(const Attempt& attempt);

    // The coherence that this participant gets for one of the design's.
    double coherence(double designed) const;

private:
    const Design* design_;
    const Apparatus* apparatus_;
    std::uint64_t seed_;
    Numbers levels_;  // so far
    double staircase_;
    int run_of_right_ = 0;
};

// The share of right judgements in the easier half of a motion check.
QualityCheck motion_accuracy(std::span<const Attempt> records);

}  // namespace stakes::sell_wait
