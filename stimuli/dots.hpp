#pragma once

#include <vector>

#include "engine/core/random.hpp"
#include "engine/core/scene.hpp"
#include "engine/core/settings.hpp"

namespace stakes {

struct DotSettings {
    double aperture = 8;
    double density = 2;
    double size = 0.1;
    double speed = 5;
    int sets = 1;
    int lifetime = 0;
    std::string noise = "random-position";
    std::string signal = "different";

    int per_frame() const;  // in the square around the aperture
    void describe(SettingVisitor& visitor);
};

// Dots that wrap in a square and are seen through a circle, so their density stays even and one frame tells nothing.
// Only +, -, *, / and sqrt touch them, which give the same bits on every machine.
class DotField {
public:
    struct Dot {
        Point at;
        Point heading;   // of a noise dot that keeps its direction
        float rank = 0;  // a dot that keeps its role carries the signal if this is below the coherence
        int age = 0;
    };

    DotField(const DotSettings& settings, double coherence, const Random& random);

    // Moves to the next frame; `direction` is -1 for left. Returns how many visible dots carried the signal.
    int advance(int direction);
    // Moves to the next frame without any motion.
    void rest() { set_ = (set_ + 1) % sets_; }
    void draw(Scene& scene) const;
    // The current frame's dots, those outside the circle included.
    std::span<const Dot> dots() const { return std::span(dots_).subspan(set_ * count_, count_); }

private:
    enum class Noise { position, walk, direction };

    Point anywhere();
    Point any_heading();
    void reborn(Dot& dot);
    bool visible(Point at) const { return at.x * at.x + at.y * at.y < radius_ * radius_; }

    Random random_;
    std::size_t count_;
    std::size_t sets_;
    std::size_t set_ = 0;
    float radius_;
    float size_;
    float stride_;
    float coherence_;
    int lifetime_;
    Noise noise_;
    bool same_signal_;
    std::vector<Dot> dots_;
};

}  // namespace stakes
