#include "engine/display/texture.hpp"

#include <glad/gl.h>

#include <array>

#include "engine/core/error.hpp"

namespace stakes {

Texture::~Texture() {
    if (name_ != 0) glDeleteTextures(1, &name_);
}

void Texture::allocate(Size size, const void* pixels) {
    if (name_ == 0) glGenTextures(1, &name_);
    size_ = size;
    glBindTexture(GL_TEXTURE_2D, name_);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, size.width, size.height, 0, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

void Texture::load(const Bitmap& bitmap) { allocate({bitmap.width, bitmap.height}, bitmap.pixels.data()); }

void Texture::draw(Renderer& renderer, const Scene& scene, Size size, double pixels_per_degree) {
    // OpenGL draws with the bottom row first, so the scene goes through a second target and is turned over.
    Texture drawn;
    drawn.allocate(size, nullptr);
    allocate(size, nullptr);
    std::array<GLuint, 2> targets{};
    glGenFramebuffers(2, targets.data());
    // Deleting them also puts the window back as the target, even if drawing throws.
    const std::shared_ptr<void> release(nullptr, [&](void*) { glDeleteFramebuffers(2, targets.data()); });
    glBindFramebuffer(GL_FRAMEBUFFER, targets[0]);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, drawn.name_, 0);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        fail("cannot draw at {} × {} pixels", size.width, size.height);
    renderer.draw(scene, size, pixels_per_degree);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, targets[1]);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, name_, 0);
    glBlitFramebuffer(0, 0, size.width, size.height, 0, size.height, size.width, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

Bitmap Texture::read() const {
    Bitmap bitmap{size_.width, size_.height,
                  std::vector<std::uint32_t>(static_cast<std::size_t>(size_.width) * size_.height)};
    glBindTexture(GL_TEXTURE_2D, name_);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, bitmap.pixels.data());
    return bitmap;
}

}  // namespace stakes
