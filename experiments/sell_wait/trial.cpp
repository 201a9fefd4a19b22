#include "experiments/sell_wait/trial.hpp"

#include <fmt/core.h>

#include "stimuli/palette.hpp"

namespace stakes::sell_wait {
namespace {

constexpr int report_patience = 30;  // frames to wait for the flips that settle a sale
constexpr int feedback_delay = 12;   // frames from the end of the dots; the commit is done by then
constexpr int too_early_frames = 45;

DotPresentation presentation_for(const Trial::Setup& setup) {
    const Design& design = *setup.design;
    const int cue = to_frames(design.cue_seconds);
    const int wait = Random(setup.seed, "wait", setup.item.number, setup.step)
                         .between(to_frames(design.least_wait_seconds), to_frames(design.most_wait_seconds));
    return {design,
            *setup.apparatus,
            setup.item.coherence,
            cue,
            cue + wait,
            design.market.frames,
            Random(setup.seed, "dots", setup.item.number, setup.step)};
}

std::string points(double amount) { return replace_all(fmt::format("{:.2f}", amount), "-", "−"); }

}  // namespace

std::string cost_per_second(double cost) { return plain(cost * frames_per_second, 3); }

Trial::Trial(const Setup& setup) : setup_(setup), key_(key_named(setup.design->key)), dots_(presentation_for(setup)) {
    if (setup.apparatus->visible) cue_ = fill(setup.design->words.cue, {{"cost", cost_per_second(setup.item.cost)}});
}

void Trial::enter(State state, int frames) {
    state_ = state;
    entered_ = frame_;
    until_ = frame_ + frames;
}

bool Trial::step(const Tick& tick, Attempt& attempt) {
    const Design& design = *setup_.design;
    frame_ = tick.frame;
    for (const Press& press : tick.presses) {
        if (state_ != State::running || press_ || !answered_by(press.key)) continue;
        press_ = press;
        dots_.stop(tick);
    }
    const bool all_reported = dots_.gone_ns().has_value();
    dots_.step(tick,
               design.direction(Market::is_good(item().good_first, item().switch_frame, frame_ - dots_.onset() + 1)),
               attempt);
    if (state_ == State::running) {
        lost_focus_ = lost_focus_ || (tick.situation.unfocused && frame_ >= dots_.onset() && !press_);
        // Without a press, wait one more tick: a key that went down just before the last flip may still be on its way.
        const bool settled = press_ ? dots_.gone_ns() || dots_.end() <= dots_.onset() : all_reported;
        if (settled || frame_ >= dots_.end() + report_patience) settle(attempt);
        return true;
    }
    if (frame_ < until_) return true;
    if (state_ == State::saving) {
        if (!tick.situation.unsaved) enter(State::feedback, to_frames(design.feedback_seconds));
        return true;
    }
    const int saved = dots_.onset() + design.market.frames - dots_.end();
    if (state_ != State::feedback || !design.equal_time || saved == 0) return false;
    enter(State::pause, saved);
    return true;
}

int Trial::wake() const {
    if (state_ != State::running) return until_;
    return frame_ < dots_.onset() ? dots_.onset() : dots_.end();
}

Record Trial::planned_record() const {
    const Item& planned = item();
    return {.block = planned.block,
            .item = planned.number,
            .first_state = market_state(planned.good_first),
            .coherence = planned.coherence,
            .cost = planned.cost,
            .switch_frame = planned.switch_frame};
}

// Someone who has watched part of a trial would know it if it came again at once, so it goes to the end of its block.
void Trial::abandon(Attempt& attempt) const {
    if (frame_ > dots_.onset()) attempt.conclude(planned_record(), abandoned);
}

void Trial::settle(Attempt& attempt) {
    const Design& design = *setup_.design;
    const Item& planned = item();
    const auto gone_ns = dots_.gone_ns();
    forced_ = !press_ || (gone_ns && press_->time_ns >= *gone_ns);
    sale_frame_ = forced_ ? design.market.frames : dots_.on_screen(press_->time_ns, attempt);
    Record record = planned_record();
    if (!forced_) record.press_ns = press_->time_ns;
    if (sale_frame_ <= 0) {
        attempt.conclude(record, too_early);
        return enter(State::too_early, too_early_frames);
    }
    const bool good = Market::is_good(planned.good_first, planned.switch_frame, sale_frame_);
    const double payoff = design.market.payoff(good, sale_frame_, planned.cost);
    const int dropped = dots_.dropped_frames(attempt);
    const bool damaged = dropped > 0 || lost_focus_;
    record.sale_frame = sale_frame_;
    record.sale_state = market_state(good);
    record.forced = forced_;
    record.payoff = payoff;
    record.total = setup_.total + payoff;
    record.dropped_frames = dropped;
    record.lost_focus = lost_focus_;
    record.excluded = damaged && design.damaged_trials == "exclude";
    record.onset_ns = DotPresentation::onset_ns(attempt);
    if (!forced_) attempt.accept(*press_);
    if (!forced_ && record.onset_ns) record.rt_ms = to_ms(press_->time_ns - *record.onset_ns);
    attempt.conclude(record, damaged && setup_.may_repeat ? repeated : outcome::finished);
    enter(State::saving, dots_.end() + feedback_delay - frame_);
}

void Trial::draw(Scene& scene) const {
    const Design& design = *setup_.design;
    scene.background = palette::black;
    if (state_ == State::feedback) return draw_feedback(scene);
    if (state_ == State::too_early)
        return scene.write(design.words.too_early, {},
                           {.size = 36, .colour = palette::loss, .weight = 600, .wrap = 900});
    dots_.draw(scene);
    if (frame_ < to_frames(design.cue_seconds))
        scene.write(cue_, {0, -62}, {.size = 26, .colour = palette::ink, .weight = 500, .wrap = 900});
    if (dots_.moving() && dots_.due() == item().switch_frame) scene.event = Event::switched;
}

void Trial::draw_feedback(Scene& scene) const {
    const Design& design = *setup_.design;
    const Words& words = design.words;
    const bool good = Market::is_good(item().good_first, item().switch_frame, sale_frame_);
    const double payoff = design.market.payoff(good, sale_frame_, item().cost);
    const TextStyle small{.size = 21, .colour = palette::soft_ink, .wrap = 900};
    scene.write(fill(forced_ ? words.forced : words.sold, {{"state", words.states[good ? 0 : 1]}}), {0, -84},
                {.size = 26, .colour = palette::ink, .weight = 500, .wrap = 900});
    scene.write((payoff >= 0 ? "+" : "") + points(payoff), {},
                {.size = 72, .colour = good ? palette::gain : palette::highlight, .weight = 700});
    scene.write(fill(words.sum, {{"reward", points(design.market.payoff(good, 1, 0))},
                                 {"cost", points((sale_frame_ - 1) * item().cost)}}),
                {0, 72}, small);
    scene.write(phase == phase::main ? fill(words.total, {{"total", points(setup_.total + payoff)}}) : words.practice,
                {0, 126}, {.size = 24, .colour = palette::ink, .weight = 600, .wrap = 900});
    if (frame_ == entered_) scene.event = Event::feedback;
}

}  // namespace stakes::sell_wait
