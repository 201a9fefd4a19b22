#include "engine/display/pictures.hpp"

#include <libexif/exif-data.h>
#include <stb_image.h>
#include <stb_image_resize.h>

#include <algorithm>
#include <memory>

#include "engine/core/error.hpp"

namespace stakes {
namespace {

constexpr int longest_side_read = 8192;
constexpr int longest_side_kept = 768;
constexpr int channels = 4;

Bitmap decode(const StudyFile& file) {
    const std::string& bytes = *file.bytes;
    const auto* start = reinterpret_cast<const stbi_uc*>(bytes.data());
    const auto size = static_cast<int>(bytes.size());
    int width = 0;
    int height = 0;
    const bool known = bytes.starts_with("\x89PNG") || bytes.starts_with("\xFF\xD8");
    if (!known || stbi_info_from_memory(start, size, &width, &height, nullptr) == 0)
        refuse("the picture {} is no PNG or JPEG file. Save it as one.", file.name);
    const int longest = std::max(width, height);
    if (longest > longest_side_read)
        refuse("the picture {} has {} × {} pixels, and the limit is {} a side", file.name, width, height,
               longest_side_read);
    const std::unique_ptr<stbi_uc, void (*)(void*)> read(
        stbi_load_from_memory(start, size, &width, &height, nullptr, channels), stbi_image_free);
    if (!read) refuse("the picture {} is damaged: {}", file.name, stbi_failure_reason());

    const auto kept = [&](int side) { return std::max(1, side * std::min(longest, longest_side_kept) / longest); };
    Bitmap bitmap{kept(width), kept(height)};
    std::vector<stbi_uc> levels(static_cast<std::size_t>(bitmap.width) * bitmap.height * channels);
    if (longest <= longest_side_kept) {
        std::copy_n(read.get(), levels.size(), levels.begin());
    } else {
        stbir_resize_uint8_srgb(read.get(), width, height, 0, levels.data(), bitmap.width, bitmap.height, 0, channels,
                                3, 0);
    }
    // Multiplied by their alpha, so that a clear pixel's colour does not bleed when the picture is scaled.
    for (std::size_t at = 0; at < levels.size(); at += channels) {
        const std::uint32_t alpha = levels[at + 3];
        const auto level = [&](int channel) { return levels[at + channel] * alpha / 255; };
        bitmap.pixels.push_back(alpha << 24 | level(0) << 16 | level(1) << 8 | level(2));
    }
    return bitmap;
}

// A camera stores its rows as the sensor lay, and notes how it was held: Exif's orientations 1 to 8.
int orientation_of(const std::string& bytes) {
    const std::unique_ptr<ExifData, void (*)(ExifData*)> notes(
        exif_data_new_from_data(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()), exif_data_unref);
    const ExifEntry* entry = notes ? exif_content_get_entry(notes->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    return entry == nullptr || entry->size < 2 ? 1 : exif_get_short(entry->data, exif_data_get_byte_order(notes.get()));
}

Bitmap upright(const Bitmap& stored, int orientation) {
    const auto is_any = [&](std::initializer_list<int> some) { return std::ranges::count(some, orientation) > 0; };
    const bool rows_reversed = is_any({3, 4, 6, 7});
    const bool columns_reversed = is_any({2, 3, 7, 8});
    const bool sideways = is_any({5, 6, 7, 8});
    Bitmap shown = stored;
    if (sideways) std::swap(shown.width, shown.height);
    for (int at = 0; const std::uint32_t pixel : stored.pixels) {
        const int row = at / stored.width;
        const int column = at++ % stored.width;
        const int down = rows_reversed ? stored.height - 1 - row : row;
        const int across = columns_reversed ? stored.width - 1 - column : column;
        shown.pixels[sideways ? across * shown.width + down : down * shown.width + across] = pixel;
    }
    return shown;
}

}  // namespace

Pictures decode_pictures(std::span<const StudyFile> files) {
    Pictures pictures;
    for (const StudyFile& file : files) pictures[file.name] = upright(decode(file), orientation_of(*file.bytes));
    return pictures;
}

}  // namespace stakes
