#include "engine/display/renderer.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/core/error.hpp"
#include "engine/core/hash.hpp"

namespace stakes {
namespace {

float share(std::uint8_t level) { return static_cast<float>(level) / 255; }

void attribute(unsigned index, int count, GLenum type, int stride, std::size_t offset, unsigned divisor) {
    glEnableVertexAttribArray(index);
    glVertexAttribPointer(index, count, type, type == GL_UNSIGNED_BYTE ? GL_TRUE : GL_FALSE, stride,
                          reinterpret_cast<void*>(offset));  // NOLINT(performance-no-int-to-ptr): as OpenGL asks
    glVertexAttribDivisor(index, divisor);
}

template <class Vertex>
GLsizei upload(unsigned buffer, const std::vector<Vertex>& vertices) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(vertices.size() * sizeof(Vertex)), vertices.data(),
                 GL_STREAM_DRAW);
    return static_cast<GLsizei>(vertices.size());
}

}  // namespace

Renderer::Pass Renderer::make_pass(const std::string& placing, const std::string& painting, const char* first_uniform,
                                   const char* second_uniform) {
    Pass pass{.program = glCreateProgram()};
    for (const auto& [kind, file] :
         {std::pair{GL_VERTEX_SHADER, placing + ".vert"}, std::pair{GL_FRAGMENT_SHADER, painting + ".frag"}}) {
        const char* source = asset("shaders/" + file).data();
        const GLuint stage = glCreateShader(kind);
        glShaderSource(stage, 1, &source, nullptr);
        glCompileShader(stage);
        glAttachShader(pass.program, stage);
        glDeleteShader(stage);
    }
    glLinkProgram(pass.program);
    GLint linked = GL_FALSE;
    glGetProgramiv(pass.program, GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        std::array<char, 1000> log{};
        glGetProgramInfoLog(pass.program, log.size(), nullptr, log.data());
        fail("the graphics driver rejected the {} shader: {}", painting, log.data());
    }
    pass.first_uniform = glGetUniformLocation(pass.program, first_uniform);
    pass.second_uniform = glGetUniformLocation(pass.program, second_uniform);
    glGenVertexArrays(1, &pass.vertices);
    glGenBuffers(1, &pass.buffer);
    glBindVertexArray(pass.vertices);
    glBindBuffer(GL_ARRAY_BUFFER, pass.buffer);
    return pass;
}

Renderer::Renderer() {
    boxes_ = make_pass("box", "box", "screen", "");
    attribute(0, 4, GL_FLOAT, sizeof(Box), offsetof(Box, centre), 1);
    attribute(1, 1, GL_FLOAT, sizeof(Box), offsetof(Box, corner), 1);
    attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(Box), offsetof(Box, colour), 1);
    dots_ = make_pass("dot", "dot", "screen", "edge");
    attribute(0, 2, GL_FLOAT, sizeof(Point), 0, 0);
    labels_ = make_pass("label", "label", "place", "paint");
    pictures_ = make_pass("label", "picture", "place", "opacity");
    std::array<float, 2> range{};
    glGetFloatv(GL_POINT_SIZE_RANGE, range.data());
    largest_sprite_ = range[1];
}

void Renderer::load(const Pictures& pictures) {
    for (const auto& [key, held] : std::exchange(textures_, {})) glDeleteTextures(1, &held.first);
    for (const auto& [name, bitmap] : pictures) {
        GLuint texture = 0;
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, bitmap.width, bitmap.height, 0, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV,
                     bitmap.pixels.data());
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
            glTexParameteri(GL_TEXTURE_2D, axis, GL_CLAMP_TO_EDGE);
        textures_[hash(name)] = {texture, {bitmap.width, bitmap.height}};
        // Drawn once, unseen, since a driver may put off the upload and the shader until then.
        draw_picture({hash(name), {{}, 1, 1, 0, {0, 0, 0, 0}}}, {1024, 768});
    }
    glFinish();
}

void Renderer::draw_picture(const Picture& picture, Size size) const {
    const auto found = textures_.find(picture.key);
    if (found == textures_.end()) return;
    const auto& [texture, own] = found->second;
    const Box& place = picture.place;
    const float scale =
        std::min(place.width / static_cast<float>(own.width), place.height / static_cast<float>(own.height));
    const Point half{scale * static_cast<float>(own.width) * picture.squeeze / 2,
                     scale * static_cast<float>(own.height) / 2};
    const Point unit{2 * size.pixels_per_point() / static_cast<float>(size.width),
                     -2 * size.pixels_per_point() / static_cast<float>(size.height)};
    glUseProgram(pictures_.program);
    glBindVertexArray(pictures_.vertices);
    glBindTexture(GL_TEXTURE_2D, texture);
    glUniform4f(pictures_.first_uniform, (place.centre.x - half.x) * unit.x, (place.centre.y - half.y) * unit.y,
                2 * half.x * unit.x, 2 * half.y * unit.y);
    glUniform1f(pictures_.second_uniform, share(place.colour.alpha));
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
}

void Renderer::draw(const Scene& scene, Size size, double pixels_per_degree) {
    ++frame_;
    glViewport(0, 0, size.width, size.height);
    glClearColor(share(scene.background.red), share(scene.background.green), share(scene.background.blue), 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_BLEND);
    if (!scene.dots.empty()) draw_dots(scene, size, static_cast<float>(pixels_per_degree));
    glBlendEquation(GL_FUNC_ADD);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    if (!scene.boxes.empty()) {
        glUseProgram(boxes_.program);
        glBindVertexArray(boxes_.vertices);
        glUniform3f(boxes_.first_uniform, static_cast<float>(size.width), static_cast<float>(size.height),
                    size.pixels_per_point());
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, upload(boxes_.buffer, scene.boxes));
    }
    for (const Picture& picture : scene.pictures) draw_picture(picture, size);
    for (const Label& label : scene.labels) draw_label(label, scene.text(label), size);
}

void Renderer::draw_dots(const Scene& scene, Size size, float pixels_per_degree) const {
    // Coverage falls evenly in the squared distance, from r² - r to r² + r: about a pixel, and exactly the disc's area.
    const float radius = scene.dot_diameter * pixels_per_degree / 2;

    const float sprite = std::ceil(2 * std::sqrt(radius * radius + radius) + 0.0625F);
    if (sprite > largest_sprite_)
        fail("dots of {:.0f} pixels are larger than this graphics driver can draw", 2 * radius);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glBlendEquation(GL_MAX);
    glUseProgram(dots_.program);
    glBindVertexArray(dots_.vertices);
    glUniform4f(dots_.first_uniform, static_cast<float>(size.width), static_cast<float>(size.height), pixels_per_degree,
                sprite);
    glUniform2f(dots_.second_uniform, (radius + 1) / 2, 0.5F / std::max(radius, 0.01F));
    glDrawArrays(GL_POINTS, 0, upload(dots_.buffer, scene.dots));
}

const Renderer::Lettering& Renderer::lettering(std::string_view text, const TextStyle& style, float scale) {
    const std::array form{
        style.size, static_cast<float>(style.weight), static_cast<float>(style.align), style.wrap, style.most_height,
        scale};
    const std::uint64_t key = hash(text, hash(std::as_bytes(std::span(form))));
    auto found = letterings_.find(key);
    if (found == letterings_.end()) {
        constexpr std::size_t most_kept = 128;
        if (letterings_.size() >= most_kept) {
            std::erase_if(letterings_, [&](const auto& entry) {
                const bool stale = entry.second.last_used + 1 < frame_;
                if (stale) glDeleteTextures(1, &entry.second.texture);
                return stale;
            });
        }
        const TextImage image = typesetter_.rasterise(text, style, scale);
        GLuint texture = 0;
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, image.width, image.height, 0, GL_RED, GL_UNSIGNED_BYTE,
                     image.coverage.data());
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        found = letterings_.emplace(key, Lettering{texture, {image.width, image.height}, 0}).first;
    }
    found->second.last_used = frame_;
    return found->second;
}

void Renderer::draw_label(const Label& label, std::string_view text, Size size) {
    const float scale = size.pixels_per_point();
    const Lettering& letters = lettering(text, label.style, scale);
    const Point screen{static_cast<float>(size.width), static_cast<float>(size.height)};
    const Point extent{static_cast<float>(letters.size.width) * label.squeeze, static_cast<float>(letters.size.height)};
    const float before = label.style.align == Align::start ? 0.0F : label.style.align == Align::end ? 1.0F : 0.5F;
    // On whole pixels, text stays as crisp as it was rasterised.
    const float left = std::round(screen.x / 2 + label.at.x * scale - extent.x * before);
    const float top = std::round(screen.y / 2 + label.at.y * scale - extent.y / 2);
    const Colour colour = label.style.colour;
    glUseProgram(labels_.program);
    glBindVertexArray(labels_.vertices);
    glBindTexture(GL_TEXTURE_2D, letters.texture);
    glUniform4f(labels_.first_uniform, 2 * left / screen.x - 1, 1 - 2 * top / screen.y, 2 * extent.x / screen.x,
                -2 * extent.y / screen.y);
    glUniform4f(labels_.second_uniform, share(colour.red), share(colour.green), share(colour.blue),
                share(colour.alpha));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void Renderer::annotate(std::string_view text, Size size) {
    const float scale = 2 * size.pixels_per_point();
    const Point corner{static_cast<float>(size.width) / scale - 14, 20 - static_cast<float>(size.height) / scale};
    draw_label({corner, {.size = 14, .colour = rgb(0xE69F00), .weight = 600, .align = Align::end}}, text, size);
}

void Renderer::draw_patch(bool lit, Size size) {
    const int side = size.height / 12;
    const float level = lit ? 1 : 0;
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, size.height - side, side, side);
    glClearColor(level, level, level, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

}  // namespace stakes
