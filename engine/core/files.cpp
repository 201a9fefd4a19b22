#include "engine/core/files.hpp"

#include <glib.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "engine/core/error.hpp"
#include "engine/core/file_system.hpp"

namespace stakes {

std::string read_file(const Path& path, std::uintmax_t most_bytes) {
    std::error_code error;
    const auto size = std::filesystem::file_size(path, error);
    if (error) refuse("cannot read {}: {}", path.string(), error.message());
    if (size > most_bytes) refuse("{} is larger than the limit of {} MB", path.string(), most_bytes / megabyte);
    std::string content(size, '\0');
    std::ifstream file(path, std::ios::binary);
    if (!file.read(content.data(), static_cast<std::streamsize>(size))) {
        refuse("cannot read {}: {}", path.string(), g_strerror(errno));
    }
    return content;
}

std::string read_text(const Path& path, std::uintmax_t most_bytes, std::string_view advice,
                      const std::string& encoding) {
    std::string text = read_file(path, most_bytes);
    if (encoding != "UTF-8") {
        gsize size = 0;
        char* converted = g_convert(text.data(), std::ssize(text), "UTF-8", encoding.c_str(), nullptr, &size, nullptr);
        if (converted == nullptr) refuse("{} cannot be read as {} text. {}", path.string(), encoding, advice);
        text.assign(converted, size);
        g_free(converted);
    }
    if (const char* bad = nullptr; g_utf8_validate_len(text.data(), text.size(), &bad) == FALSE) {
        throw WrongEncoding(fmt::format("{}:{}: this is not {} text. {}", path.string(),
                                        1 + std::count(text.c_str(), bad, '\n'), encoding, advice),
                            bad - text.c_str() < 2);
    }
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    return text;
}

Path unused_path(const Path& folder, const std::string& name) {
    Path path = folder / name;
    for (int number = 2; std::filesystem::exists(path); ++number) path = folder / fmt::format("{}-{}", name, number);
    return path;
}

// Whatever is then written there names the cause of a failure.
void make_folders(const Path& folder) { g_mkdir_with_parents(folder.c_str(), 0770); }

void write_file(const Path& path, std::string_view content, Permissions if_new) {
    make_folders(path.parent_path());
    std::error_code unresolved;
    const std::optional<Ownership> before = ownership_of(path);
    const Path target = before ? std::filesystem::canonical(path, unresolved) : path;
    const Permissions first = before ? Permissions::owner_read | Permissions::owner_write : if_new;
    const auto flags =
        static_cast<GFileSetContentsFlags>(G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING);
    GError* error = nullptr;
    if (g_file_set_contents_full(target.c_str(), content.empty() ? "" : content.data(), std::ssize(content), flags,
                                 static_cast<int>(first), &error) == TRUE) {
        if (before) restore_ownership(target, *before);
        return;
    }
    const std::string cause = error->message;
    g_error_free(error);
    fail("cannot write {}: {}", path.string(), cause);
}

Path config_folder() { return Path(g_get_user_config_dir()) / "stakes"; }
Path cache_folder() { return Path(g_get_user_cache_dir()) / "stakes"; }
Path data_folder() { return Path(g_get_user_data_dir()) / "stakes"; }

std::string file_uri(const Path& file) {
    return std::unique_ptr<char, decltype(&g_free)>(
               g_filename_to_uri(std::filesystem::absolute(file).c_str(), nullptr, nullptr), g_free)
        .get();
}

}  // namespace stakes
