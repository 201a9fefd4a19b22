#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/error.hpp"

namespace stakes {

using Path = std::filesystem::path;

constexpr std::uintmax_t megabyte = 1 << 20;

std::string read_file(const Path& path, std::uintmax_t most_bytes);

struct WrongEncoding : InputError {
    WrongEncoding(const std::string& cause, bool at_once) : InputError(cause), from_the_start(at_once) {}

    bool from_the_start;
};

// The file as UTF-8, without a byte-order mark. `advice` tells the user what to do if it is not in `encoding`.
std::string read_text(const Path& path, std::uintmax_t most_bytes, std::string_view advice,
                      const std::string& encoding = "UTF-8");

using Permissions = std::filesystem::perms;

// What is made is for the user and their group, as far as the umask allows, and never for everyone.
constexpr Permissions usual_permissions =
    Permissions::owner_read | Permissions::owner_write | Permissions::group_read | Permissions::group_write;

// With a number after the name, if that is taken.
Path unused_path(const Path& folder, const std::string& name);

void make_folders(const Path& folder);

// Replaces the file all at once, so an interrupted write leaves the old one. That one's owner, group and permissions
// are kept, and so is a link to it.
void write_file(const Path& path, std::string_view content, Permissions if_new = usual_permissions);

Path config_folder();
Path cache_folder();
Path data_folder();

std::string file_uri(const Path& file);

// A file of assets/, built into the program.
std::string_view asset(std::string_view name);
std::vector<std::string> assets_in(std::string_view folder);

}  // namespace stakes
