#include "stimuli/dots.hpp"

#include <fmt/core.h>

#include <cmath>

#include "engine/core/clock.hpp"

namespace stakes {

int DotSettings::per_frame() const { return static_cast<int>(std::lround(density * aperture * aperture)); }

void DotSettings::describe(SettingVisitor& visitor) {
    visitor.field({"aperture", "The diameter of the circle.", "degrees", 1, 60}, &aperture);
    visitor.field({"density", "Dots on each frame.", "per square degree", 0.01, 1000}, &density);
    visitor.field({"size", "A dot's diameter.", "degrees", 0.01, 1}, &size);
    visitor.field({"speed", "Of the signal dots.", "degrees per second", 0.1, 60}, &speed);
    visitor.field(
        {"sets", "Interleaved sets, shown in turn. 3 sets at density 0.28 is the Shadlen stimulus.", "", 1, 6}, &sets);
    visitor.field(
        {"lifetime", "A dot is replotted after it has been shown this often. 0 is unlimited.", "frames", 0, 1000},
        &lifetime);
    visitor.field(one_of("noise", "What the other dots do.", {"random-position", "random-walk", "random-direction"}),
                  &noise);
    visitor.field(one_of("signal", "Whether the signal dots are drawn anew on each frame, or keep their role.",
                         {"different", "same"}),
                  &signal);
    if (!visitor.sound()) return;
    constexpr int most_dots = 20'000;
    if (per_frame() < 1 || per_frame() > most_dots) {
        visitor.object("density",
                       fmt::format("gives {} dots in this aperture, but 1 to {} are needed", per_frame(), most_dots));
    }
    if (speed * sets / frames_per_second >= aperture / 2) {
        visitor.object("speed",
                       "moves a dot half the aperture or more in one step, which looks like the opposite direction");
    }
    if (lifetime == 1) visitor.object("lifetime", "of 1 would show no motion. Use 0 for unlimited, or 2 and more.");
}

DotField::DotField(const DotSettings& settings, double coherence, const Random& random)
    : random_(random),
      count_(settings.per_frame()),
      sets_(settings.sets),
      radius_(static_cast<float>(settings.aperture / 2)),
      size_(static_cast<float>(settings.size)),
      stride_(static_cast<float>(settings.speed * settings.sets / frames_per_second)),
      coherence_(static_cast<float>(coherence)),
      lifetime_(settings.lifetime),
      noise_(settings.noise == "random-position" ? Noise::position
             : settings.noise == "random-walk"   ? Noise::walk
                                                 : Noise::direction),
      same_signal_(settings.signal == "same"),
      dots_(count_ * sets_) {
    for (Dot& dot : dots_) {
        reborn(dot);
        if (lifetime_ > 0) dot.age = random_.below(lifetime_);
    }
}

Point DotField::anywhere() {
    const float x = (2 * random_.unit() - 1) * radius_;
    return {x, (2 * random_.unit() - 1) * radius_};
}

Point DotField::any_heading() {
    for (;;) {
        const Point at = anywhere();
        const float length = std::sqrt(at.x * at.x + at.y * at.y);
        if (length < radius_ && length > radius_ / 16) return {at.x / length, at.y / length};
    }
}

void DotField::reborn(Dot& dot) {
    dot.at = anywhere();
    if (noise_ == Noise::direction) dot.heading = any_heading();
    if (same_signal_) dot.rank = random_.unit();
    dot.age = 0;
}

int DotField::advance(int direction) {
    rest();
    const auto wrap = [&](float at) {
        return at >= radius_ ? at - 2 * radius_ : at < -radius_ ? at + 2 * radius_ : at;
    };
    const auto move = [&](Dot& dot, Point heading) {
        dot.at = {wrap(dot.at.x + heading.x * stride_), wrap(dot.at.y + heading.y * stride_)};
    };
    int carriers = 0;
    for (Dot& dot : std::span(dots_).subspan(set_ * count_, count_)) {
        if (lifetime_ > 0 && ++dot.age == lifetime_) {
            reborn(dot);
        } else if ((same_signal_ ? dot.rank : random_.unit()) < coherence_) {
            move(dot, {static_cast<float>(direction), 0});
            carriers += visible(dot.at) ? 1 : 0;
        } else if (noise_ == Noise::position) {
            dot.at = anywhere();
        } else {
            move(dot, noise_ == Noise::walk ? any_heading() : dot.heading);
        }
    }
    return carriers;
}

void DotField::draw(Scene& scene) const {
    scene.dot_diameter = size_;
    // Room for all at once, so that a fuller frame never allocates.
    scene.dots.resize(count_);
    std::size_t shown = 0;
    for (const Dot& dot : dots()) {
        scene.dots[shown] = dot.at;
        shown += visible(dot.at) ? 1 : 0;
    }
    scene.dots.resize(shown);
}

}  // namespace stakes
