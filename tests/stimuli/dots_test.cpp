#include <array>

#include "engine/display/texture.hpp"
#include "stimuli/dots.hpp"
#include "tests/support/check.hpp"
#include "tests/support/virtual_screen.hpp"

namespace stakes {
namespace {

using Frame = std::vector<Point>;

std::vector<DotSettings> every_option() {
    std::vector<DotSettings> all;
    for (const char* noise : {"random-position", "random-walk", "random-direction"}) {
        for (const char* signal : {"different", "same"}) {
            for (const auto& [sets, lifetime] : {std::pair{1, 0}, {3, 0}, {1, 5}, {3, 5}})
                all.push_back(
                    {.density = 60, .speed = 6, .sets = sets, .lifetime = lifetime, .noise = noise, .signal = signal});
        }
    }
    return all;
}

Frame positions(const DotField& field) {
    Frame frame;
    for (const DotField::Dot& dot : field.dots()) frame.push_back(dot.at);
    return frame;
}

// The dots that moved exactly `stride` degrees to the right, wrapping in the square.
int moved_by(const Frame& before, const Frame& after, double stride, bool only_visible = false) {
    int count = 0;
    for (std::size_t at = 0; at < after.size(); ++at) {
        const bool moved =
            after[at].y == before[at].y && std::abs(std::remainder(after[at].x - before[at].x - stride, 8)) < 1e-5;
        count += moved && (!only_visible || after[at].x * after[at].x + after[at].y * after[at].y < 16) ? 1 : 0;
    }
    return count;
}

double unevenness(const Frame& frame) {
    std::array<double, 16> cells{};
    for (const Point& dot : frame)
        ++cells.at(static_cast<int>((dot.x + 4.0) / 2) * 4 + static_cast<int>((dot.y + 4.0) / 2));
    double chi_squared = 0;
    for (const double count : cells)
        chi_squared +=
            std::pow(count - static_cast<double>(frame.size()) / 16, 2) * 16 / static_cast<double>(frame.size());
    return chi_squared;
}

TEST_CASE("every option's positions give back the coherence, speed, direction and switch frame, at an even density") {
    constexpr int switch_frame = 70;
    for (const DotSettings& settings : every_option()) {
        CAPTURE(fmt::format("{} {} {} {}", settings.noise, settings.signal, settings.sets, settings.lifetime));
        DotField field(settings, 0.4, Random(1, "dots"));
        std::vector<Frame> frames;
        for (int still = 0; still < settings.sets; ++still) {
            field.rest();
            frames.push_back(positions(field));
        }
        const double stride = 6.0 * settings.sets / 60;
        const double surviving = settings.lifetime == 0 ? 1 : 1 - 1.0 / settings.lifetime;
        for (int frame = 1; frame <= 140; ++frame) {
            const int direction = frame < switch_frame ? -1 : 1;
            const int recorded = field.advance(direction);
            frames.push_back(positions(field));
            const Frame& before = frames[frame - 1];
            CHECK_NEAR(moved_by(before, frames.back(), direction * stride) / 3840.0, 0.4 * surviving, 0.04);
            CHECK(moved_by(before, frames.back(), -direction * stride) <= 2);
            CHECK_NEAR(moved_by(before, frames.back(), direction * stride, true), recorded, 2);
            if (frame % 70 == 69 || frame % 70 == 5)
                CHECK(unevenness(frames.back()) < 45);  // p = .0001 with 15 degrees of freedom
        }
        Scene scene;
        field.draw(scene);
        CHECK_NEAR(static_cast<double>(scene.dots.size()) / (16 * 3.14159), 60, 2.5);
    }
}

TEST_CASE("the signal is a draw for each dot, and the same dots keep it only if asked") {
    for (const bool same : {false, true}) {
        DotField field({.signal = same ? "same" : "different"}, 0.15, Random(2, "dots"));
        Sample counts;
        for (int frame = 0; frame < 3000; ++frame) {
            const Frame before = positions(field);
            field.advance(1);
            counts.push_back(moved_by(before, positions(field), 5.0 / 60));
        }
        CHECK_NEAR(summarise(counts).sd, same ? 0 : std::sqrt(128 * 0.15 * 0.85), 0.2);
    }
}

TEST_CASE("dots have their size and place on the pixels, to a fraction of one, at any density of screen") {
    const VirtualScreen screen;
    screen.adopt();
    const Window window("test", Window::Mode::hidden);
    Renderer renderer;
    Texture texture;
    Random random(4, "places");
    for (const auto& [size, per_degree] :
         {std::pair{Size{1024, 768}, 30.0}, {{1365, 767}, 47.3}, {{3840, 2160}, 150}}) {
        for (int repeat = 0; repeat < 4; ++repeat) {
            Scene scene{.dots = {{random.unit() * 8 - 4, random.unit() * 8 - 4}}, .dot_diameter = 0.1F};
            texture.draw(renderer, scene, size, per_degree);
            const Bitmap bitmap = texture.read();
            double light = 0;
            Sample centre(2);
            double furthest = 0;
            const Sample wanted{size.width / 2.0 + scene.dots[0].x * per_degree,
                                size.height / 2.0 + scene.dots[0].y * per_degree};
            for (int at = 0; at < std::ssize(bitmap.pixels); ++at) {
                if ((bitmap.pixels[at] & 255) == 0) continue;
                const auto [y, x] = std::div(at, size.width);
                const double own = std::pow((bitmap.pixels[at] & 255) / 255.0, 2);  // as a monitor turns it into light
                light += own;
                centre = {centre[0] + own * (x + 0.5), centre[1] + own * (y + 0.5)};
                furthest = std::max(furthest, std::hypot(x + 0.5 - wanted[0], y + 0.5 - wanted[1]));
            }
            CHECK_NEAR(centre[0] / light, wanted[0], 0.06);
            CHECK_NEAR(centre[1] / light, wanted[1], 0.06);
            CHECK_NEAR(2 * std::sqrt(light / 3.14159265), 0.1 * per_degree, 0.06);
            CHECK(furthest < 0.05 * per_degree + 0.5);
        }
    }
}

}  // namespace
}  // namespace stakes
