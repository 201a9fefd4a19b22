#pragma once

#include "engine/store/database.hpp"
#include "engine/store/schema.hpp"
#include "engine/store/session.hpp"
#include "engine/study/study.hpp"

namespace stakes {

// A study's data.sqlite. Opening one changes nothing: a file that is not up to date is read through a migrated
// temporary copy, until the first write().
class Store {
public:
    enum class Access { glance, read, write };

    // Refuses a newer or foreign file untouched, and, except at a glance, checks every page for damage first.
    // With `write` it need not exist: the first write() that succeeds makes it.
    Store(const Path& file, Schema schema, Access access);

    Database& database();
    const Schema& schema() const { return schema_; }
    const std::string& name() const { return file_.name(); }
    bool outdated() const { return outdated_; }

    // One transaction, which first migrates the file if it is outdated. If `body` throws, that is undone too.
    void write(const std::function<void()>& body);
    // Throws if write() would for want of permission, and changes nothing.
    void require_writable();
    // As write(), while queries can read the other store as `other.TABLE`.
    void write_beside(Store& other, const std::function<void()>& body);
    // Many queries under one lock, which is faster, unless a running session needs to commit between them.
    void reading(const std::function<void()>& body);

    std::vector<Session> sessions();
    Session session(std::int64_t id);
    std::string design(const std::string& id);
    // Gives a stored design the bytes of its files. Throws if they are not those that it names.
    void read_files(Study& study);
    std::string now();  // as ISO 8601, in UTC

    // Call the rest within write().
    // With its files, whose bytes it must have.
    std::string add_design(const Study& study);
    // Gives it its id, and unless it comes from another copy of the study, its UUID and times.
    void add_session(Session& session);
    void set_status(std::int64_t session, std::string_view status);

private:
    void check_format(Access access);
    Database& list_of_sessions();
    void with_file(const std::function<void()>& body);

    Access access_;
    Path absent_;  // the file, while an empty temporary one stands in for it
    Database file_;
    bool outdated_ = false;
    std::optional<Database> copy_;  // made when first needed
    Schema schema_;
};

Path data_file(const Path& study_folder);
// Whether the file holds a database yet: a crash while it was being made leaves it empty.
bool has_data(const Path& file);

}  // namespace stakes
