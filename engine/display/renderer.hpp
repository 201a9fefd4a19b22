#pragma once

#include <unordered_map>

#include "engine/core/scene.hpp"
#include "engine/display/pictures.hpp"
#include "engine/display/window.hpp"
#include "engine/text/typesetter.hpp"

namespace stakes {

// Draws scenes with the current OpenGL context, which owns what this makes and frees it in the end.
class Renderer {
public:
    Renderer();

    // In place of any that it had. A scene's other pictures are not drawn.
    void load(const Pictures& pictures);

    void draw(const Scene& scene, Size size, double pixels_per_degree);
    // Draws `text` in a corner of what draw() drew.
    void annotate(std::string_view text, Size size);
    static void draw_patch(bool lit, Size size);

private:
    struct Pass {
        unsigned program = 0;
        unsigned vertices = 0;
        unsigned buffer = 0;
        int first_uniform = 0;
        int second_uniform = 0;
    };
    struct Lettering {
        unsigned texture;
        Size size;
        std::uint64_t last_used;
    };

    static Pass make_pass(const std::string& placing, const std::string& painting, const char* first_uniform,
                          const char* second_uniform);
    void draw_picture(const Picture& picture, Size size) const;
    void draw_dots(const Scene& scene, Size size, float pixels_per_degree) const;
    void draw_label(const Label& label, std::string_view text, Size size);
    const Lettering& lettering(std::string_view text, const TextStyle& style, float scale);

    Pass boxes_;
    Pass dots_;
    Pass labels_;
    Pass pictures_;
    std::unordered_map<std::uint64_t, std::pair<unsigned, Size>> textures_;  // of the pictures
    float largest_sprite_ = 0;
    Typesetter typesetter_;
    std::unordered_map<std::uint64_t, Lettering> letterings_;
    std::uint64_t frame_ = 0;
};

}  // namespace stakes
