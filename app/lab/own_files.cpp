#include "app/lab/own_files.hpp"

#include "engine/core/error.hpp"
#include "engine/core/hash.hpp"

namespace stakes {
namespace {

Path own_files_file() { return data_folder() / "written.sqlite"; }

Database open_own_files() {
    make_folders(data_folder());
    Database database(own_files_file(), true);
    database.script(
        "CREATE TABLE IF NOT EXISTS files (name TEXT, digest TEXT, PRIMARY KEY (name, digest)) WITHOUT ROWID");
    return database;
}

}  // namespace

std::string digest_of(const Path& file) {
    try {
        return fingerprint(read_file(file, 4096 * megabyte));
    } catch (const InputError&) {
        return {};
    }
}

// A home folder that cannot be used must not stop a command. Its files are then only refused the next time.
OwnFiles::OwnFiles() {
    try {
        if (std::filesystem::exists(own_files_file())) database_ = open_own_files();
    } catch (const std::runtime_error&) {
        database_.reset();
    }
}

bool OwnFiles::contains(const FileDigest& found) {
    return database_ && !database_
                             ->first("SELECT 1 FROM files WHERE name = ? AND digest = ?",
                                     {fingerprint(found.file.string()), found.digest})
                             .empty();
}

void OwnFiles::add(std::span<const FileDigest> written, std::span<const FileDigest> replaced) {
    if (written.empty()) return;
    try {
        Database& database = database_ ? *database_ : database_.emplace(open_own_files());
        database.transaction([&] {
            for (const FileDigest& each : replaced)
                database.execute("DELETE FROM files WHERE name = ? AND digest != ?",
                                 {fingerprint(each.file.string()), each.digest});
            for (const FileDigest& each : written)
                database.execute("REPLACE INTO files VALUES (?, ?)", {fingerprint(each.file.string()), each.digest});
        });
    } catch (const std::runtime_error&) {
        database_.reset();
    }
}

}  // namespace stakes
