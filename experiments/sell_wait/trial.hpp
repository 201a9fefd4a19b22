#pragma once

#include "experiments/sell_wait/plan.hpp"
#include "experiments/sell_wait/presentation.hpp"
#include "experiments/sell_wait/record.hpp"

namespace stakes::sell_wait {

std::string cost_per_second(double cost);

// The cost cue, still dots, moving dots until the sale, the payoff, and a pause.
class Trial : public Step {
public:
    struct Setup {
        const Design* design;
        const Apparatus* apparatus;
        Item item;
        double total;     // before this trial
        bool may_repeat;  // if it is damaged
        std::uint64_t seed;
        int step;
    };

    explicit Trial(const Setup& setup);

    bool step(const Tick& tick, Attempt& attempt) override;
    void draw(Scene& scene) const override;
    bool busy() const override { return frame_ >= dots_.onset() && state_ != State::pause; }
    int wake() const override;
    void abandon(Attempt& attempt) const override;
    bool answered_by(Key key) const override { return key == key_ || (is_button(key) && !is_button(key_)); }

    // For a simulated participant.
    const Item& item() const { return setup_.item; }
    Response sell_on(int frame) const { return {key_, dots_.onset() + frame - 1}; }

private:
    enum class State { running, saving, feedback, too_early, pause };

    Record planned_record() const;
    void settle(Attempt& attempt);
    void enter(State state, int frames);
    void draw_feedback(Scene& scene) const;

    Setup setup_;
    Key key_;
    DotPresentation dots_;
    std::string cue_;
    State state_ = State::running;
    int frame_ = 0;
    int entered_ = 0;
    int until_ = never;
    std::optional<Press> press_;
    bool lost_focus_ = false;
    bool forced_ = false;
    int sale_frame_ = 0;
};

}  // namespace stakes::sell_wait
