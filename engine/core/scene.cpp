#include "engine/core/scene.hpp"

#include <array>
#include <bit>
#include <cmath>

#include "engine/core/hash.hpp"

namespace stakes {

// The digest reads dots as bytes, so they must hold no padding.
static_assert(sizeof(Point) == 8);

bool Box::contains(Point point) const {
    return std::abs(point.x - centre.x) <= width / 2 && std::abs(point.y - centre.y) <= height / 2;
}

void Scene::clear() {
    background = {};
    boxes.clear();
    dots.clear();
    dot_diameter = 0;
    pictures.clear();
    labels.clear();
    letters.clear();
    event = Event::none;
    patch_lit = false;
    targets.clear();
    content = 0;
}

void Scene::present(std::string_view what, int slot) {
    if (!what.empty()) content += hash(what, slot);
}

void Scene::paint(std::string_view text, Point at, const TextStyle& style, float squeeze) {
    if (text.empty()) return;
    labels.push_back(
        {at, style, squeeze, static_cast<std::uint32_t>(letters.size()), static_cast<std::uint32_t>(text.size())});
    letters += text;
}

void Scene::write(std::string_view text, Point at, const TextStyle& style) {
    present(text);
    paint(text, at, style);
}

int Scene::target_at(Point point) const {
    for (int index = 0; index < std::ssize(targets); ++index) {
        if (targets[index].contains(point)) return index + 1;
    }
    return 0;
}

std::uint32_t Scene::digest() const {
    const std::array<std::uint32_t, 3> rest{std::bit_cast<std::uint32_t>(dot_diameter),
                                            static_cast<std::uint32_t>(event), patch_lit ? 1U : 0U};
    const std::uint64_t with_dots = hash(std::as_bytes(std::span(dots)), content);
    return static_cast<std::uint32_t>(hash(std::as_bytes(std::span(rest)), with_dots));
}

}  // namespace stakes
