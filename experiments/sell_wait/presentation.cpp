#include "experiments/sell_wait/presentation.hpp"

#include <algorithm>

#include "engine/core/lost_frames.hpp"
#include "stimuli/palette.hpp"

namespace stakes::sell_wait {

DotPresentation::DotPresentation(const Design& design, const Apparatus& apparatus, double coherence, int still_from,
                                 int onset, int frames, const Random& random)
    : apparatus_(&apparatus), still_from_(still_from), onset_(onset), end_(onset + frames) {
    if (!apparatus.visible) return;
    field_.emplace(design.dots, coherence, random);
    signal_dots_.resize(frames);
}

void DotPresentation::step(const Tick& tick, int direction, Attempt& attempt) {
    frame_ = tick.frame;
    for (const Flip& flip : tick.flips) {
        if (flip.frame >= end_ && flip.shown() && !gone_ns_) {
            gone_ns_ = flip.time_ns;
            gone_frame_ = flip.frame - onset_ + 1;
        }
        if (flip.frame >= onset_ && flip.frame < end_)
            attempt.frames.push_back({flip.frame - onset_ + 1, flip, field_ ? signal_dots_[flip.frame - onset_] : 0});
    }
    if (field_ && moving()) signal_dots_[frame_ - onset_] = field_->advance(direction);
    if (field_ && frame_ < onset_) field_->rest();
}

void DotPresentation::draw_fixation(Scene& scene) const {
    scene.present("fixation");
    const float length = apparatus_->points(0.4);
    const float width = apparatus_->points(0.06);
    scene.boxes.push_back({{}, length, width, 0, palette::loss});
    scene.boxes.push_back({{}, width, length, 0, palette::loss});
}

void DotPresentation::draw(Scene& scene) const {
    scene.background = palette::black;
    draw_fixation(scene);
    if (field_ && frame_ >= still_from_ && frame_ < end_) field_->draw(scene);
    scene.patch_lit = moving();
    if (frame_ == onset_ && moving()) scene.event = Event::onset;
    if (frame_ == end_) scene.event = Event::response;
}

int DotPresentation::on_screen(Nanoseconds time_ns, const Attempt& attempt) const {
    const ShownFrame* last = nullptr;
    for (const ShownFrame& frame : attempt.frames) {
        if (frame.flip.shown() && frame.flip.time_ns > time_ns) return last == nullptr ? 0 : last->frame;
        if (frame.flip.shown()) last = &frame;
    }
    if (gone_ns_) return last == nullptr ? 0 : last->frame;
    // The reports dried up, so the rest is reckoned from the last one.
    const int drawn = end_ - onset_;
    return last == nullptr ? drawn
                           : static_cast<int>(
                                 std::min<Nanoseconds>(drawn, last->frame + (time_ns - last->flip.time_ns) / frame_ns));
}

int DotPresentation::dropped_frames(const Attempt& attempt) const {
    LostFrames lost(*apparatus_);
    for (const ShownFrame& frame : attempt.frames) lost.add({frame.frame, frame.flip.time_ns, frame.flip.source});
    // The last frame can freeze too, and be what the participant answers.
    if (gone_ns_) lost.add({gone_frame_, *gone_ns_, TimeSource::swap});
    for (auto unreported = end_ - onset_ - std::ssize(attempt.frames); !gone_ns_ && unreported > 0; --unreported)
        lost.add({});
    return lost.count();
}

std::optional<Nanoseconds> DotPresentation::onset_ns(const Attempt& attempt) {
    const auto first = std::ranges::find_if(attempt.frames, [](const ShownFrame& frame) { return frame.flip.shown(); });
    return first == attempt.frames.end() ? std::nullopt : std::optional(first->flip.time_ns);
}

}  // namespace stakes::sell_wait
