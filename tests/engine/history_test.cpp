#include <set>

#include "app/lab/amending.hpp"
#include "app/lab/enrolment.hpp"
#include "app/lab/housekeeping.hpp"
#include "engine/core/random.hpp"
#include "engine/study/writing.hpp"
#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

namespace stakes {
namespace {

const char* const small_design = R"(task = [{type = "bandit"}])";

// With no trials, since only its details matter here.
void add_visit(const Path& study, const std::string& id, bool again = false) {
    Store store = lab().open(study, Store::Access::write);
    const Study design = lab().load(study);
    Session session = enrol(design, store.sessions(), {study, id, "", false, again}, "booth");
    session.status = status::complete;
    store.write([&] {
        session.design = store.add_design(design);
        store.add_session(session);
    });
}

using State = std::map<std::string, Names>;  // by UUID

State state_of(const Path& study) {
    State state;
    for (const Session& each : list_sessions(lab(), study))
        state[each.uuid] = {each.label(), each.excluded, each.notes};
    return state;
}

Names labels_in(const Path& study) {
    Names labels;
    for (const Session& each : list_sessions(lab(), study)) labels.push_back(each.label());
    return labels;
}

// What must come of merging, told from who knew of which edit: those that no other edit knew of stand.
class Edits {
public:
    void make(int copy, const std::string& uuid, Detail detail, const std::string& value) {
        if (standing(known_.at(copy), uuid, detail) == std::set{value}) return;
        edits_.push_back({uuid, detail, value, known_.at(copy)});
        known_.at(copy).insert(edits_.size() - 1);
    }

    void merge(int into, int from, const State& arrived) {
        for (const std::size_t edit : known_.at(from)) {
            if (arrived.contains(edits_[edit].uuid)) known_.at(into).insert(edit);
        }
    }

    std::set<std::string> outcome(const std::string& uuid, Detail detail) const {
        std::set<std::size_t> all;
        for (const auto& known : known_) all.insert(known.begin(), known.end());
        return standing(all, uuid, detail);
    }

private:
    struct Edit {
        std::string uuid;
        Detail detail;
        std::string value;
        std::set<std::size_t> knew;
    };

    std::set<std::string> standing(std::set<std::size_t> known, const std::string& uuid, Detail detail) const {
        std::erase_if(known, [&](std::size_t at) { return edits_[at].uuid != uuid || edits_[at].detail != detail; });
        std::set<std::string> values;
        for (const std::size_t at : known) {
            if (std::ranges::none_of(known, [&](std::size_t other) { return edits_[other].knew.contains(at); }))
                values.insert(edits_[at].value);
        }
        return values.empty() ? std::set<std::string>{""} : values;
    }

    std::vector<Edit> edits_;
    std::array<std::set<std::size_t>, 3> known_;
};

struct Booths {
    explicit Booths(std::uint64_t seed) : random(seed, "booths") {
        copies.emplace_back(scratch.study("0", small_design));
        for (const char* id : {"a", "b"}) add_visit(copies[0], id);
        for (const char* name : {"1", "2"}) std::filesystem::copy(scratch / "0", copies.emplace_back(scratch / name));
        for (int left = random.between(3, 14); left > 0; --left) refusal([&] { act(random.below(3)); });
    }

    void act(int copy) {
        const Path& study = copies[copy];
        const std::vector<Session> sessions = list_sessions(lab(), study);
        const Session& chosen = sessions[random.below(static_cast<int>(sessions.size()))];
        const std::string id(1, static_cast<char>('a' + random.below(8)));
        const int action = random.below(10);
        if (action < 2) return add_visit(study, action == 0 ? id : chosen.participant, action == 1);
        if (action < 4) return void(amend_session(lab(), study, chosen.id, {{Detail::participant, id}}));
        if (action < 7) {
            const int from = (copy + random.between(1, 2)) % 3;
            merge_study(lab(), study, copies[from]);
            return edits.merge(copy, from, state_of(study));
        }
        const Detail detail = action == 7 ? Detail::notes : Detail::excluded;
        const std::string value = std::array{"", "", "late", "asleep"}.at(random.below(4));
        amend_session(lab(), study, chosen.id, {{detail, value}});
        edits.make(copy, chosen.uuid, detail, value);
    }

    Scratch scratch;
    Random random;
    std::vector<Path> copies;
    Edits edits;
};

bool is_clean(const std::vector<Merged>& results) {
    return std::ranges::all_of(results, [](const Merged& merged) { return merged.conflicts.empty(); });
}

TEST_CASE("merging in any order, any number of times, gives the same study or a named conflict") {
    std::array<int, 2> cases{};  // with a conflict, and without
    // Fewer cases than RapidCheck would make, since each commit waits for the disk.
    for (int seed = 1; seed <= 25; ++seed) {
        CAPTURE(seed);
        const Booths booths(seed);
        std::vector<Path> order = booths.copies;
        std::optional<State> agreed;
        int number = 0;
        do {
            // The first of the order is merged into, as a booth's own copy is.
            const Path into = booths.scratch / fmt::format("into-{}", ++number);
            std::filesystem::copy(order[0], into);
            const bool clean = is_clean(merge_studies(lab(), into, std::span(order).last(2), false));
            const State once = state_of(into);
            ++cases.at(clean ? 1 : 0);
            if (!clean) continue;
            CHECK(is_clean(merge_studies(lab(), into, order, false)));
            CHECK((state_of(into) == once && agreed.value_or(once) == once));
            agreed = once;
            for (const Path& copy : order) {
                for (const auto& [uuid, details] : state_of(copy)) {
                    CHECK(booths.edits.outcome(uuid, Detail::excluded) == std::set{once.at(uuid)[1]});
                    CHECK(booths.edits.outcome(uuid, Detail::notes) == std::set{once.at(uuid)[2]});
                }
            }
        } while (std::ranges::next_permutation(order).found);
    }
    CHECK((cases[0] > 0 && cases[1] > cases[0]));
}

TEST_CASE("copies that disagree keep their own values and say so, until either is given again") {
    const Scratch scratch;
    const std::string ours = scratch.study("ours", small_design);
    const std::string theirs = scratch / "theirs";
    add_visit(ours, "p");
    std::filesystem::copy(ours, theirs);
    amend_session(lab(), ours, 1, {{Detail::excluded, "asleep"}});
    amend_session(lab(), theirs, 1, {{Detail::excluded, "late"}});
    for (int again = 0; again < 2; ++again) {
        const Ended ended = run_stakes({"merge", ours, theirs});
        CHECK(ended.status == 2);
        CHECK_HAS(ended.err, "has the exclusion \"late\" in another copy, and keeps the exclusion \"asleep\" here");
    }
    REQUIRE(run_stakes({"sessions", ours, "--session", "1", "--exclude", "asleep"}).status == 0);
    CHECK((run_stakes({"merge", ours, theirs}).status == 0 && run_stakes({"merge", theirs, ours}).status == 0));
    CHECK(list_sessions(lab(), theirs)[0].excluded == "asleep");
}

TEST_CASE("a new ID reaches visits made elsewhere, IDs can be swapped, and none is taken from someone else") {
    const Scratch scratch;
    const std::string ours = scratch.study("ours", small_design);
    const std::string theirs = scratch / "theirs";
    const auto rename = [](const Path& study, int session, const char* id) {
        amend_session(lab(), study, session, {{Detail::participant, id}});
    };
    for (const char* id : {"a", "b"}) add_visit(ours, id);
    std::filesystem::copy(ours, theirs);
    add_visit(theirs, "a", true);
    rename(ours, 1, "spare");
    rename(ours, 2, "a");
    rename(ours, 1, "b");
    std::filesystem::copy(theirs, scratch / "third");
    CHECK(merge_study(lab(), scratch / "third", ours).conflicts == Names());
    CHECK(merge_study(lab(), ours, theirs).conflicts == Names());
    CHECK(labels_in(ours) == Names{"b", "a", "b (visit 2)"});
    CHECK(labels_in(scratch / "third") == labels_in(ours));

    rename(ours, 1, "c");
    add_visit(theirs, "c");
    CHECK_HAS(join(merge_study(lab(), theirs, ours).conflicts),
              "has the ID \"c\" in the other copy, which another session has here");
    CHECK(labels_in(theirs) == Names{"a", "b", "a (visit 2)", "c"});
}

}  // namespace
}  // namespace stakes
