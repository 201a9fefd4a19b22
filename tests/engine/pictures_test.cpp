#include "engine/display/pictures.hpp"

#include <stb_image_write.h>

#include "tests/support/check.hpp"

namespace stakes {
namespace {

using namespace std::string_literals;

// 32 × 16 pixels as stored: red and green above blue and white.
std::string photograph() {
    constexpr std::array<std::array<std::uint8_t, 3>, 4> quarters{
        {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {255, 255, 255}}};
    std::vector<std::array<std::uint8_t, 3>> pixels(512);
    for (std::size_t at = 0; at < pixels.size(); ++at) pixels[at] = quarters.at(at / 256 * 2 + at % 32 / 16);
    std::string bytes;
    const auto append = [](void* to, void* from, int size) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(from), size);
    };
    stbi_write_jpg_to_func(append, &bytes, 32, 16, 3, pixels.data(), 100);
    return bytes;
}

std::string held(char orientation, bool little_endian) {
    const std::string directory = little_endian ? "II*\0\10\0\0\0\1\0\x12\1\3\0\1\0\0\0"s + orientation + '\0'
                                                : "MM\0*\0\0\0\10\0\1\1\x12\0\3\0\0\0\1\0"s + orientation;
    return photograph().insert(2, "\xFF\xE1\0\42Exif\0\0"s + directory + std::string(6, '\0'));
}

// Its size, and then the initial of each corner's colour in reading order.
std::string as_shown(const std::string& bytes) {
    const Bitmap shown = decode_pictures(std::array{StudyFile{"a", "", std::make_shared<std::string>(bytes)}}).at("a");
    std::string text = std::to_string(shown.width) + 'x' + std::to_string(shown.height) + ' ';
    const auto size = std::ssize(shown.pixels);
    for (const std::ptrdiff_t corner : {0L, shown.width - 1L, size - shown.width, size - 1}) {
        const std::uint32_t bright = shown.pixels[corner] & 0x808080;
        text += bright == 0x800000 ? 'r' : bright == 0x8000 ? 'g' : bright == 0x80 ? 'b' : 'w';
    }
    return text;
}

// The corners are those that ImageMagick's -auto-orient gives.
TEST_CASE("a photograph is shown upright, however its camera was held") {
    CHECK(as_shown(photograph()) == "32x16 rgbw");
    const Names wanted{"32x16 rgbw", "32x16 rgbw", "32x16 grwb", "32x16 wbgr", "32x16 bwrg",
                       "16x32 rbgw", "16x32 brwg", "16x32 wgbr", "16x32 gwrb", "32x16 rgbw"};
    for (std::size_t orientation = 0; orientation < wanted.size(); ++orientation) {
        for (const bool little_endian : {true, false})
            CHECK(as_shown(held(static_cast<char>(orientation), little_endian)) == wanted[orientation]);
    }
}

}  // namespace
}  // namespace stakes
