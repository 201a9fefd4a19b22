#pragma once

#include <optional>

#include "engine/store/database.hpp"

namespace stakes {

struct FileDigest {
    Path file;  // absolute
    std::string digest;
};

// Empty unless it is a regular file that can be read.
std::string digest_of(const Path& file);

// Which files this user's Stakes has written, from any study or table. It keeps only hashes of their names and bytes.
class OwnFiles {
public:
    OwnFiles();

    bool contains(const FileDigest& found);
    // Before they are written, so that a kill leaves no file unknown. `replaced` stay known too.
    void add(std::span<const FileDigest> written, std::span<const FileDigest> replaced);

private:
    std::optional<Database> database_;
};

}  // namespace stakes
