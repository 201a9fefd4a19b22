#pragma once

#include <map>

#include "engine/store/session.hpp"
#include "engine/store/session_rows.hpp"

namespace stakes {

// What can be changed about a session after it has run.
enum class Detail { participant, excluded, notes, bids_label, group };

constexpr auto spellings(Detail /*detail*/) {
    return std::array{"participant", "excluded", "notes", "bids_label", "group"};
}
inline constexpr std::array all_details{Detail::participant, Detail::excluded, Detail::notes, Detail::bids_label,
                                        Detail::group};

constexpr auto member_of(Detail detail) {
    constexpr std::array members{&Session::participant, &Session::excluded, &Session::notes, &Session::bids_label,
                                 &Session::group};
    return members.at(static_cast<std::size_t>(detail));
}

struct Amendment {
    static constexpr std::string_view table = "amendments";
    static constexpr std::string_view key = "detail, number, id";

    Detail detail = Detail::participant;
    int number = 1;
    std::string id;
    std::string value;
    std::string made_at;
    std::string replaces;

    void describe(RecordVisitor& visitor);
};

// Every value that a session's details have had. Each amendment names those that it replaced, so copies of a study
// agree on what is latest without comparing clocks, in whatever order they are merged.
class History {
public:
    History() = default;
    // Adds what the session holds and the amendments do not account for, such as its first ID.
    History(const Session& session, std::vector<Amendment> stored);

    const std::vector<Amendment>& amendments() const { return amendments_; }
    // More than one, if copies were amended without knowing of each other.
    Names latest(Detail detail) const;
    bool is_latest(const Amendment& amendment) const;

    // Replaces all the latest values, unless this is the only one.
    void amend(Detail detail, const std::string& value, const std::string& now);
    // Records a value that was reached in some other way. Every copy that does so makes the same amendment.
    void infer(Detail detail, const std::string& value);
    void take(const History& other, Detail detail);

    // Stores the amendments, and the session's details. Call it in a transaction.
    void save(Database& database, const Session& session) const;

private:
    std::vector<const Amendment*> unreplaced(Detail detail) const;
    Amendment next(Detail detail, const std::string& value) const;

    std::vector<Amendment> amendments_;
};

History load_history(Database& database, const Session& session);

// Amends one detail of a stored session. Call it in a transaction.
void amend_detail(Database& database, const Session& session, Detail detail, const std::string& value,
                  const std::string& now);

}  // namespace stakes
