#pragma once

#include "engine/core/bitmap.hpp"
#include "engine/display/renderer.hpp"

namespace stakes {

// A picture on the graphics card, with its top row first. It must not outlive the window.
class Texture {
public:
    Texture() = default;
    Texture(const Texture&) = delete;
    Texture& operator=(const Texture&) = delete;
    ~Texture();

    void load(const Bitmap& bitmap);
    void draw(Renderer& renderer, const Scene& scene, Size size, double pixels_per_degree);
    Bitmap read() const;

    unsigned name() const { return name_; }
    Size size() const { return size_; }

private:
    void allocate(Size size, const void* pixels);

    unsigned name_ = 0;
    Size size_;
};

}  // namespace stakes
