#include "experiments/sell_wait/motion_check.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "engine/model/statistics.hpp"
#include "experiments/sell_wait/presentation.hpp"
#include "experiments/sell_wait/record.hpp"
#include "stimuli/palette.hpp"

namespace stakes::sell_wait {
namespace {

constexpr int fixation_frames = 24;
constexpr int still_frames = 18;
constexpr int feedback_frames = 30;
constexpr double staircase_step = 1.26;  // a tenth of a decade

// Recorded in the task's own columns: first_state is the true direction's state, and sale_state the judged one's.
class Judgement : public Step {
public:
    Judgement(const Design& design, const Apparatus& apparatus, double coherence, bool good, std::string question,
              const Random& random)
        : design_(&design),
          coherence_(coherence),
          good_(good),
          question_(std::move(question)),
          keys_{key_named(design.motion_check.keys[0]), key_named(design.motion_check.keys[1])},
          dots_(design, apparatus, coherence, fixation_frames, fixation_frames + still_frames,
                design.motion_check.frames, random),
          window_(dots_.onset()) {}

    bool answered_by(Key key) const override {
        return key == keys_[0] || key == keys_[1] || key == button_key(0) || key == button_key(1);
    }
    bool busy() const override { return dots_.moving(); }

    bool step(const Tick& tick, Attempt& attempt) override {
        frame_ = tick.frame;
        dots_.step(tick, design_->direction(good_), attempt);
        if (until_ != never) return frame_ < until_;
        const auto press = window_.response(tick, [&](const Press& each) { return answered_by(each.key); });
        if (!press || !dots_.gone_ns()) return true;
        const bool left = press->key == keys_[0] || (press->key != keys_[1] && press->key == button_key(0));
        right_ = left == (design_->direction(good_) < 0);
        Record record;
        record.first_state = market_state(good_);
        record.coherence = coherence_;
        record.sale_state = market_state(good_ == right_);
        record.rt_ms = to_ms(press->time_ns - window_.onset_ns());
        record.dropped_frames = dots_.dropped_frames(attempt);
        record.onset_ns = window_.onset_ns();
        record.press_ns = press->time_ns;
        attempt.accept(*press);
        attempt.conclude(record);
        until_ = frame_ + feedback_frames;
        return true;
    }

    void draw(Scene& scene) const override {
        dots_.draw(scene);
        if (scene.event == Event::response) scene.event = Event::none;  // the answer may come after the dots
        if (!dots_.gone_ns()) return;
        const bool answered = until_ != never;
        scene.write(answered ? design_->words.check_feedback[right_ ? 0 : 1] : question_, {0, -62},
                    {.size = 26,
                     .colour = !answered ? palette::ink
                               : right_  ? palette::gain
                                         : palette::loss,
                     .weight = 500,
                     .wrap = 900});
    }

private:
    const Design* design_;
    double coherence_;
    bool good_;
    std::string question_;
    std::array<Key, 2> keys_;
    DotPresentation dots_;
    ResponseWindow window_;
    int frame_ = 0;
    int until_ = never;
    bool right_ = false;
};

}  // namespace

MotionBlock::MotionBlock(const Design& design, const Apparatus& apparatus, std::uint64_t seed)
    : design_(&design), apparatus_(&apparatus), seed_(seed), staircase_(std::ranges::max(design.coherences)) {}

std::string MotionBlock::with_keys(const std::string& text) const {
    const Names& keys = design_->motion_check.keys;
    return fill(text,
                {{"left", apparatus_->label(key_named(keys[0]))}, {"right", apparatus_->label(key_named(keys[1]))}});
}

std::unique_ptr<Step> MotionBlock::next(int step) const {
    const int index = static_cast<int>(levels_.size());
    const Numbers& designed = design_->coherences;
    const double level =
        design_->motion_check.mode == "staircase"
            ? staircase_
            : designed[balanced_option(seed_, "check levels", index, static_cast<int>(designed.size()))];
    const bool good = Random(seed_, "check direction", index, step).below(2) == 0;
    auto judgement =
        std::make_unique<Judgement>(*design_, *apparatus_, level, good, with_keys(design_->words.check_question),
                                    Random(seed_, "check dots", index, step));
    judgement->phase = motion_check;
    judgement->trial = index + 1;
    return judgement;
}

// Two down, one up.
void MotionBlock::add(const Attempt& attempt) {
    const auto record = attempt.as<Record>();
    levels_.push_back(record.coherence);
    const bool right = record.sale_state == record.first_state;
    run_of_right_ = right ? run_of_right_ + 1 : 0;
    if (right && run_of_right_ % 2 != 0) return;
    staircase_ = std::clamp(right ? staircase_ / staircase_step : staircase_ * staircase_step, 0.01, 1.0);
}

QualityCheck motion_accuracy(std::span<const Attempt> records) {
    constexpr double least_share = 0.7;
    Sample coherences;
    Sample right;
    for (const Attempt& attempt : records) {
        if (attempt.phase != motion_check || attempt.outcome != outcome::finished) continue;
        const auto record = attempt.as<Record>();
        coherences.push_back(record.coherence);
        right.push_back(record.sale_state == record.first_state ? 1 : 0);
    }
    const double middle = mean(coherences) - 1e-9;  // so that rounding cannot put equal coherences below their mean
    for (std::size_t at = 0; at < right.size(); ++at) {
        if (coherences[at] < middle) right[at] = missing;
    }
    QualityCheck check{"motion_correct", mean(right)};
    if (check.value < least_share)
        check.flag = fmt::format("saw the motion on only {} of checks", percent(check.value));
    return check;
}

double MotionBlock::coherence(double designed) const {
    if (design_->motion_check.mode != "staircase" || levels_.empty()) return designed;
    const auto [lowest, highest] = std::ranges::minmax(design_->coherences);
    const double threshold = mean(std::span(levels_).subspan(levels_.size() / 2));
    return std::round(designed * std::min(threshold / lowest, 1 / highest) * 1e4) / 1e4;
}

}  // namespace stakes::sell_wait
