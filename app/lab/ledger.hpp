#pragma once

#include "app/lab/output.hpp"
#include "app/lab/own_files.hpp"

namespace stakes {

// An output that a study remembers.
struct Written {
    enum class Standing { current, amended, withdrawn };  // of the sessions that it was made from

    std::int64_t id = 0;
    Recipe recipe;
    std::string made_at;
    std::vector<FileDigest> files;  // that are where they were written
    std::set<std::string> gone;     // the keys of the rest
    Standing standing = Standing::current;
    bool foreign = false;  // it belongs to another copy of the study, or to data that are gone

    // Also those that it only counts as left out.
    bool holds_any(std::span<const Session> sessions) const;
};

constexpr auto spellings(Written::Standing /*standing*/) { return std::array{"current", "amended", "withdrawn"}; }

// What was written from a study, and where. It lies beside the data, since writing a report must not change those.
class Ledger {
public:
    explicit Ledger(const Path& study);

    static Path file_in(const Path& study) { return study / ".written.sqlite"; }
    bool contains(const FileDigest& found);
    // Oldest first. `withdrawn` are digests. A ledger that cannot be read gives none, and says so in `remarks`.
    std::vector<Written> outputs(std::span<const Session> sessions, const std::set<std::string>& withdrawn,
                                 Names& remarks);
    // A hash, since the name of a BIDS file holds an ID.
    std::string key_of(const Path& file) const;

    // Before the files are written. Returns the output's id.
    std::int64_t add(const Recipe& recipe, const Selection& selection, std::span<const FileDigest> files,
                     Permissions if_new);
    // After they are: earlier outputs no longer have those files.
    void supersede_by(std::int64_t output);
    void forget(std::int64_t output, const std::set<std::string>& keys);

private:
    Database& database();
    void drop_empty_outputs();
    void find_files(Written& written);
    // Relative within the study, so that its folder can move.
    std::string stored_name(const Path& file) const;

    Path study_;
    std::optional<Database> database_;
};

bool is_within(const Path& file, const Path& folder);

}  // namespace stakes
