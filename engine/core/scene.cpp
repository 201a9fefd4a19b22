#include "engine/core/scene.hpp"

#include <array>
#include <bit>
#include <cmath>

#include "engine/core/hash.hpp"

namespace stakes {

// The digest reads these as bytes, so they must hold no padding.
static_assert(sizeof(Box) == 24 && sizeof(Label) == 40 && sizeof(Point) == 8);

bool Box::contains(Point point) const {
    return std::abs(point.x - centre.x) <= width / 2 && std::abs(point.y - centre.y) <= height / 2;
}

void Scene::clear() {
    background = {};
    boxes.clear();
    dots.clear();
    dot_diameter = 0;
    labels.clear();
    letters.clear();
    event = Event::none;
    patch_lit = false;
}

void Scene::write(std::string_view text, Point at, const TextStyle& style, float squeeze) {
    if (text.empty()) return;
    labels.push_back(
        {at, style, squeeze, static_cast<std::uint32_t>(letters.size()), static_cast<std::uint32_t>(text.size())});
    letters += text;
}

std::uint32_t Scene::digest() const {
    const std::array<std::uint32_t, 4> rest{std::bit_cast<std::uint32_t>(background),
                                            std::bit_cast<std::uint32_t>(dot_diameter),
                                            static_cast<std::uint32_t>(event), patch_lit ? 1U : 0U};
    std::uint64_t sum = hash(letters);
    for (const auto part : {std::as_bytes(std::span(boxes)), std::as_bytes(std::span(dots)),
                            std::as_bytes(std::span(labels)), std::as_bytes(std::span<const std::uint32_t>(rest))}) {
        sum = hash(part, sum);
    }
    return static_cast<std::uint32_t>(sum);
}

}  // namespace stakes
