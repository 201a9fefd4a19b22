#include <csignal>

#include "app/lab/housekeeping.hpp"
#include "engine/store/migration.hpp"
#include "engine/store/safety.hpp"
#include "engine/table/writing.hpp"
#include "tests/support/check.hpp"
#include "tests/support/fake_display.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/process.hpp"

namespace stakes {
namespace {

using Layout = std::map<std::string, Names>;  // the columns of each table and view

Layout layout_of(const Path& study) {
    Database database(data_file(study), false);
    Layout layout;
    for (const std::string& name : database.texts("SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')"))
        layout[name] = database.column_names(name);
    return layout;
}

std::string rows_of(const Path& study, const std::string& table, const Names& columns) {
    return to_csv(query(study, fmt::format("SELECT {0} FROM {1} ORDER BY {0}", sql_names(columns), table)));
}

int format_of(const Path& study) { return query(study, "PRAGMA user_version").columns[0].value(0).integer(); }

void change(const Path& study, const std::string& sql) { Database(data_file(study), false).script(sql); }

bool verifies(const std::string& study, int session) {
    return run_stakes({"replay", study, "--session", std::to_string(session), "--verify"}).status == 0;
}

std::vector<Names> reading_commands(const std::string& study, const Scratch& out) {
    return {{"sessions", study},
            {"fit", study},
            {"fit", study, "--pooled", "--task", "bandit", "--include", "excluded"},
            {"report", study, "--out", out / "report.html"},
            {"export", study, "--out", out / "csv"},
            {"export", study, "--format", "bids", "--out", out / "bids"},
            {"replay", study, "--session", "1", "--verify"},
            {"merge", out.study("into", contents(study + "/study.toml")), study}};
}

// As a release whose bandit had no column `side` would have left it.
void forget_side(const Path& study) {
    change(study,
           "DROP VIEW bandit_trials; ALTER TABLE bandit_attempts DROP COLUMN side; "
           "CREATE VIEW bandit_trials AS SELECT session, trial, choice FROM bandit_attempts; "
           "UPDATE task_versions SET columns = replace(columns, ',side,', ',')");
}

TEST_CASE("record the fixtures that are missing" * doctest::skip()) {
    record_missing_fixtures();
    CHECK(std::filesystem::exists(format_fixture(format_version)));
}

TEST_CASE("every format keeps every value of every table and view, and verifies") {
    for (int version = 1; version <= format_version; ++version) {
        CAPTURE(version);
        const Scratch scratch;
        const std::string old = study_of_fixture(scratch, format_fixture(version), "old");
        REQUIRE(format_of(old) == version);
        for (const char* part : {"bandit_trials", "sell_wait_trials", "sittings WHERE first_step > 1",
                                 "sessions WHERE excluded != ''", "fits WHERE lambda IS NOT NULL"})
            REQUIRE(query(old, fmt::format("SELECT 1 FROM {}", part)).rows() > 0);
        const std::string study = study_of_fixture(scratch, format_fixture(version));
        REQUIRE(run_stakes({"upgrade", study}).status == 0);
        CHECK(format_of(study) == format_version);
        for (const auto& [table, columns] : layout_of(old))
            CHECK_MESSAGE(rows_of(study, table, columns) == rows_of(old, table, columns), table);
        CHECK(query(study, "PRAGMA integrity_check").columns[0].text(0) == "ok");
        CHECK(query(study, "PRAGMA foreign_key_check").rows() == 0);
        for (const int session : {1, 2, 3, 4}) CHECK((verifies(old, session) && verifies(study, session)));

        const std::string fresh = scratch.study("fresh", quick_study);
        run_stakes({"simulate", fresh, "--participants", "1"});
        Layout migrated = layout_of(study);
        Layout made = layout_of(fresh);
        for (Layout* layout : {&migrated, &made}) {
            for (auto& [table, columns] : *layout) std::ranges::sort(columns);
        }
        CHECK(migrated == made);
    }
}

TEST_CASE("commands that read leave an old file as it is, and work if it is read-only") {
    namespace fs = std::filesystem;
    for (const bool read_only : {false, true}) {
        const Scratch scratch;
        const std::string study = study_of_fixture(scratch, format_fixture(1));
        if (read_only) {
            fs::permissions(data_file(study), fs::perms::owner_read);
            fs::permissions(study, fs::perms::owner_read | fs::perms::owner_exec);
        }
        for (const Names& call : reading_commands(study, scratch)) {
            const Ended ended = run_stakes_unprivileged(call);
            CHECK_MESSAGE(ended.status == 0, call[0], ": ", ended.err);
        }
        CHECK(contents(data_file(study)) == contents(format_fixture(1)));
        CHECK(std::distance(fs::directory_iterator(study), {}) == (read_only ? 2 : 3));  // with the ledger
        CHECK(parse_csv(contents(scratch / "csv/sell_wait_trials.csv")).rows() == 4);
        CHECK(list_sessions(lab(), scratch / "into") == list_sessions(lab(), study));
        CHECK(verifies(scratch / "into", 1));
        CHECK(query(scratch / "into", "SELECT 1 FROM fits").rows() == 42);
        fs::permissions(study, fs::perms::owner_all);
    }
}

TEST_CASE("an old file is migrated by the first write, and by none that is refused") {
    const Scratch scratch;
    const std::string study = study_of_fixture(scratch, format_fixture(1));
    CHECK_HAS(run_stakes({"fit", study}).err, "The fits were not stored");
    CHECK(run_stakes({"sessions", study, "--session", "2", "--rename", "p3"}).status == 2);
    CHECK(run_stakes({"run", study, "--participant", "p2"}).status == 2);
    CHECK_HAS(run_stakes({"run", study, "--participant", "new", "--pilot"}).err, "display");
    {
        const FileLock running = lock_study(study);
        CHECK_HAS(run_stakes({"sessions", study, "--session", "2", "--note", "x"}).err, "a session is running");
    }
    CHECK(contents(data_file(study)) == contents(format_fixture(1)));

    int number = 0;
    for (Names call : {Names{"sessions", "--session", "2", "--note", "x"},
                       {"simulate", "--participants", "1"},
                       {"withdraw", "--participant", "p2", "--yes"},
                       {"merge", study}}) {
        const std::string own = study_of_fixture(scratch, format_fixture(1), std::to_string(++number));
        call.insert(call.begin() + 1, own);
        CHECK(run_stakes(call).status == 0);
        CHECK(format_of(own) == format_version);
        CHECK_FALSE(has(run_stakes({"fit", own}).err, "not stored"));
    }
    CHECK(query(scratch / "3", "SELECT 1 FROM fit_estimates WHERE session = 2").rows() == 0);
}

TEST_CASE("a session begun in format 1 resumes, verifies, and brings a booth of format 1 up to date") {
    const Scratch scratch;
    const std::string study = study_of_fixture(scratch, format_fixture(1));
    FakeDisplay display;
    display.act = [&](const Attempt& attempt, int frame, const Scene&) {
        if (attempt.phase == "quiz") display.press(key_named("2"), display.now());
        if (attempt.phase == "motion_check" && frame == 80) display.press(key_named("F"), display.now());
        return attempt.phase == "quiz";
    };
    record_session(study, "p3", display, "booth-1", true);
    CHECK(query(study, "SELECT 1 FROM sessions WHERE id = 4 AND status = 'complete' AND trials = 8").rows() == 1);
    const std::string verdict = run_stakes({"replay", study, "--session", "4", "--verify"}).out;
    CHECK_HAS(verdict, fmt::format("is verified: {} frames and 15 records match", display.frame()));
    CHECK_HAS(verdict, "261 frames from data format 1");

    const std::string booth = study_of_fixture(scratch, format_fixture(1), "booth");
    CHECK(merge_study(lab(), study, booth).unchanged == 5);
    const Merged back = merge_study(lab(), booth, study);
    CHECK((back.extended == 1 && back.conflicts.empty()));
    CHECK(verifies(booth, 4));
}

TEST_CASE("a later visit stored in format 1 keeps the first visit's cards, and a new one gets its own") {
    const Scratch scratch;
    const std::string study = study_of_fixture(scratch, format_fixture(1));
    scratch.study("s", quick_study);
    FakeDisplay display;
    const std::int64_t third = record_session(study, "p1", display, "booth", false, true);
    CHECK(to_csv(query(study, "SELECT visit, deal FROM sessions WHERE participant = 'p1'")) ==
          "visit,deal\n1,1\n2,1\n3,3\n");
    CHECK((verifies(study, 3) && verifies(study, static_cast<int>(third))));
}

TEST_CASE("an exclusion that an earlier release undid reaches the other copies, and comes back from none") {
    const Scratch scratch;
    const std::string excluding = study_of_fixture(scratch, format_fixture(1), "excluding");
    const std::string including = study_of_fixture(scratch, format_fixture(1), "including");
    change(including,
           "UPDATE sessions SET excluded = '', notes = notes || ' Included again after exclusion (' || excluded || "
           "').' WHERE id = 2");
    std::filesystem::copy(including, scratch / "noted");
    REQUIRE(run_stakes({"sessions", scratch / "noted", "--session", "2", "--note", "fine"}).status == 0);
    CHECK(run_stakes({"merge", scratch / "noted", excluding, including}).status == 0);
    CHECK(query(scratch / "noted", "SELECT excluded, notes FROM sessions WHERE id = 2").row(0) == Row{"", "fine"});
    CHECK(run_stakes({"merge", excluding, including}).status == 0);
    CHECK(list_sessions(lab(), excluding)[1].counts());
}

TEST_CASE("a session that an earlier release stopped for want of consent is declined") {
    const Scratch scratch;
    const std::string study = study_of_fixture(scratch, format_fixture(1));
    change(study,
           "DELETE FROM sittings WHERE session = 4 AND first_step > 1; UPDATE form_attempts SET correct = 0 WHERE "
           "session = 4 AND phase = 'consent'");
    CHECK(list_sessions(lab(), study)[3].status == status::declined);
    CHECK_HAS(run_stakes({"run", study, "--participant", "p3", "--resume"}).err, "declined consent");
    REQUIRE(run_stakes({"upgrade", study}).status == 0);
    CHECK(query(study, "SELECT id FROM sessions WHERE status = 'declined'").row(0) == Row{4});
}

TEST_CASE("IDs of an earlier release that compete for a BIDS label keep theirs through a withdrawal") {
    const Scratch scratch;
    const std::string study = study_of_fixture(scratch, format_fixture(1));
    change(study, "UPDATE sessions SET participant = 'p-1', excluded = '' WHERE id = 2");
    const auto labels = [&](const std::string& out) {
        REQUIRE(run_stakes({"export", study, "--format", "bids", "--out", scratch / out}).status == 0);
        return parse_csv(contents(scratch / out + "/participants.tsv"))["participant_id"].levels();
    };
    const Names before = labels("before");
    REQUIRE(before[0] == "sub-p1");
    REQUIRE(run_stakes({"withdraw", study, "--participant", "p1", "--yes"}).status == 0);
    CHECK(labels("after") == Names{before[1]});
}

TEST_CASE("a BIDS label that an old file could not store goes to nobody else") {
    const Scratch scratch;
    const std::string study = study_of_fixture(scratch, format_fixture(1));
    CHECK_HAS(run_stakes({"export", study, "--format", "bids", "--out", scratch / "before"}).err,
              "labels were not stored");
    REQUIRE(run_stakes({"withdraw", study, "--participant", "p1", "--yes"}).status == 0);
    REQUIRE(run_stakes({"sessions", study, "--session", "2", "--include", "--rename", "p-1"}).status == 0);
    REQUIRE(run_stakes({"export", study, "--format", "bids", "--out", scratch / "after"}).status == 0);
    CHECK_HAS(contents(scratch / "after/participants.tsv"), "sub-p1x");
}

TEST_CASE("a migration killed before any of its writes leaves the old file whole") {
    int undone = 0;
    for (int write = 1;; ++write) {
        const Scratch scratch;
        const std::string study = study_of_fixture(scratch, format_fixture(1));
        const Ended ended = run_stakes(
            {"upgrade", study}, {"LD_PRELOAD=" STAKES_BUILD "/libsudden_death.so",
                                 "ASAN_OPTIONS=verify_asan_link_order=0", fmt::format("STAKES_DIE_AT={}", write)});
        if (ended.status == 0) break;
        REQUIRE(ended.status == 128 + SIGKILL);
        const bool half_written = contents(data_file(study)) != contents(format_fixture(1));
        // Any program that opens it rolls the journal back.
        if (format_of(study) == 1) {
            REQUIRE(contents(data_file(study)) == contents(format_fixture(1)));
            undone += half_written ? 1 : 0;
        } else {
            REQUIRE_FALSE(lab().open(study, Store::Access::read).outdated());
            REQUIRE(query(study, "SELECT 1 FROM fits").rows() == 42);
        }
    }
    CHECK(undone > 10);
}

TEST_CASE("a task can gain a column, in the middle of its record") {
    const Scratch scratch;
    const std::string study = scratch.study("s", quick_study);
    FakeDisplay stopping;
    stopping.act = [&](const Attempt& attempt, int, const Scene&) {
        return stopping.situation.closed = attempt.trial == 3;
    };
    record_session(study, "p", stopping);
    FakeDisplay whole;
    record_session(study, "q", whole);
    const std::string fits = run_stakes({"fit", study, "--format", "csv"}).out;
    forget_side(study);
    change(study, "DELETE FROM model_fits");
    const std::string before = contents(data_file(study));
    for (const Names& call : reading_commands(study, scratch)) {
        if (index_of(call, "--pooled") < 0) CHECK_MESSAGE(run_stakes(call).status == 0, call[0]);
    }
    CHECK(run_stakes({"fit", study, "--format", "csv"}).out == fits);
    CHECK(contents(data_file(study)) == before);
    const Table exported = parse_csv(contents(scratch / "csv/bandit_trials.csv"));
    CHECK((exported["side"].empty(0) && exported["position"].number(0) == 1));

    FakeDisplay resuming;
    record_session(study, "p", resuming, "booth", true);
    CHECK(to_csv(query(study, "SELECT trial, side, position FROM bandit_trials WHERE session = 1")) ==
          "trial,side,position\n1,,1\n2,,1\n3,left,1\n4,left,1\n");
    CHECK(verifies(study, 1));
    const Merged merged = merge_study(lab(), scratch / "into", study);
    CHECK((merged.extended == 1 && merged.conflicts.empty()));
    change(study, "UPDATE bandit_attempts SET side = NULL");
    CHECK_FALSE(verifies(study, 1));
    CHECK(verifies(study, 2));
}

TEST_CASE("a column from a newer release is left alone, and no merge drops its values") {
    const Scratch scratch;
    const std::string study = study_of_fixture(scratch, format_fixture(format_version));
    const std::string into = scratch.study("into", contents(study + "/study.toml"));
    change(study, "ALTER TABLE bandit_attempts ADD COLUMN mood TEXT; UPDATE bandit_attempts SET mood = 'calm'");
    CHECK(run_stakes({"simulate", study, "--participants", "1"}).status == 0);
    CHECK(verifies(study, 1));
    CHECK_REFUSED(merge_study(lab(), into, study), "holds the column mood of bandit_attempts");
    CHECK(list_sessions(lab(), into).empty());
}

TEST_CASE("a lab's own tables come through a migration, unless this release needs their name") {
    const Scratch scratch;
    const std::string study = study_of_fixture(scratch, format_fixture(1));
    change(study, "CREATE TABLE Model_Fits (session, alpha); INSERT INTO model_fits VALUES (1, 0.5)");
    const std::string before = contents(data_file(study));
    CHECK_HAS(run_stakes({"upgrade", study}).err, "ALTER TABLE model_fits RENAME TO my_model_fits");
    CHECK(contents(data_file(study)) == before);
    change(study, "ALTER TABLE model_fits RENAME TO my_model_fits");
    CHECK(run_stakes({"upgrade", study}).status == 0);
    CHECK(query(study, "SELECT alpha FROM my_model_fits").row(0) == Row{0.5});
}

TEST_CASE("a migrated file takes frames without the dots' column, and a missing column is an error and not a text") {
    const Scratch scratch;
    const std::string study = study_of_fixture(scratch, format_fixture(1));
    change(study, "PRAGMA page_size = 1024; VACUUM");
    Store store = lab().open(study, Store::Access::write);
    store.write([&] {
        store.database().script("INSERT INTO step_frames (session, step, frame, source) VALUES (1, 1, 1, 'swap')");
    });
    CHECK(query(study, "SELECT 1 FROM step_frames WHERE signal_dots IS NULL").rows() == 1);
    CHECK_REFUSED(query(study, "SELECT \"absent\" FROM sessions"), "no such column");
}

}  // namespace
}  // namespace stakes
