#include <sys/resource.h>
#include <csignal>

#include <unistd.h>
#include "app/lab/housekeeping.hpp"
#include "app/lab/replaying.hpp"
#include "engine/store/disk_recorder.hpp"
#include "engine/store/safety.hpp"
#include "engine/table/writing.hpp"
#include "tests/support/check.hpp"
#include "tests/support/fake_display.hpp"
#include "tests/support/process.hpp"

namespace stakes {
namespace {

std::int64_t play_one(const Path& study, const std::string& id, const std::string& booth = "a", int frames = never,
                      bool resume = false) {
    FakeDisplay display;
    display.act = [&](const Attempt&, int, const Scene&) {
        return display.situation.closed = display.frame() >= frames;
    };
    return record_session(study, id, display, booth, resume);
}

std::string dump(const Path& study) {
    return to_csv(query(study, "SELECT * FROM sessions")) + to_csv(query(study, "SELECT * FROM bandit_trials")) +
           to_csv(query(study, "SELECT * FROM frames"));
}

TEST_CASE("the views have the promised columns, and each finished main trial once") {
    const Scratch scratch;
    const std::string study =
        scratch.study("s", replace_all(quick_study, "practice_trials = 0", "practice_trials = 2"));
    play_one(study, "007", "a", 330);
    play_one(study, "007", "a", never, true);
    const Table cards = query(study,
                              "SELECT session, participant, condition, trial, choice, side, reward, total, optimal, "
                              "rt_ms FROM bandit_trials");
    CHECK(cards.rows() == 4);
    CHECK(cards["participant"].value(3) == Value("007"));
    CHECK(cards["trial"].value(3) == Value(4));
    CHECK(query(study,
                "SELECT session, participant, trial, block, first_state, coherence, cost, switch_frame, sale_frame, "
                "sale_state, forced, payoff, rt_ms, dropped_frames FROM sell_wait_trials")
              .rows() == 4);
    CHECK(query(study, "SELECT session, trial, frame, flip_ns FROM frames").rows() == 4 * 40);
    CHECK(query(study, "SELECT session, key, time_ns, accepted FROM key_presses").rows() > 6);
    CHECK(query(study,
                "SELECT session, participant, task, model, log_likelihood, distance, alpha, lambda_lower FROM fits")
              .rows() == 0);
    CHECK(query(study, "SELECT 1 FROM sittings WHERE gap_s >= 0").rows() == 1);
}

TEST_CASE("verification finds an altered record, flip, press, journal, design, pay or status") {
    for (const char* change :
         {"", "UPDATE bandit_attempts SET reward = reward + 1 WHERE trial = 2",
          "UPDATE step_frames SET flip_ns = flip_ns + 1 WHERE frame = 9",
          "UPDATE key_presses SET time_ns = time_ns + 1 WHERE step = 2", "UPDATE sessions SET seed = seed + 1",
          "DELETE FROM steps WHERE step = 3", "UPDATE sessions SET pay = pay + 0.01", "UPDATE sessions SET pay = 0",
          "UPDATE sessions SET status = 'stopped'", "UPDATE sessions SET status = 'running'",
          "UPDATE sessions SET status = 'declined'", "UPDATE sessions SET trials = 7", "UPDATE sessions SET deal = 2",
          "UPDATE steps SET outcome = 'repeated' WHERE trial = 2", "DELETE FROM sell_wait_attempts WHERE trial = 4",
          "UPDATE designs SET toml = replace(toml, 'speed = 5', 'speed = 6')"}) {
        CAPTURE(std::string(change));
        const Scratch scratch;
        const std::string study = scratch.study("s", quick_study);
        play_one(study, "p");
        Store store = lab().open(study, Store::Access::read);
        store.database().script(change);
        CHECK(replay_session(lab(), store, 1).mismatches.empty() == (*change == '\0'));
    }
}

TEST_CASE("a stopped session verifies, unless it is passed off as complete") {
    const Scratch scratch;
    const std::string study = scratch.study("s", std::string("pay.base = 3\n") + quick_study);
    play_one(study, "p", "a", 100);
    Store store = lab().open(study, Store::Access::read);
    CHECK(replay_session(lab(), store, 1).mismatches == Names());
    store.database().script("UPDATE sessions SET status = 'running'");
    CHECK(replay_session(lab(), store, 1).mismatches == Names());
    store.database().script("UPDATE sessions SET status = 'complete', pay = 9");
    CHECK(replay_session(lab(), store, 1).mismatches ==
          Names{"the session's status is stored as complete, but recomputed as stopped",
                "the session's pay is stored as 9, but recomputed as 3"});
}

TEST_CASE("a newer, damaged or foreign file is refused untouched") {
    const Scratch scratch;
    const std::string study = scratch.study("s", quick_study);
    play_one(study, "p");
    const std::string good = contents(data_file(study));
    Database(scratch / "other.sqlite", true).script("CREATE TABLE x (y)");
    std::string newer = good;
    newer[63] = 9;  // the last byte of user_version, in SQLite's header
    std::string damaged = good;
    damaged.replace(good.size() - 4096, 100, 100, '\x7f');
    for (const auto& [bytes, cause] : {std::pair{newer, "format version 9"},
                                       {damaged, "damaged"},
                                       {good.substr(0, good.size() / 2), "damaged"},
                                       {std::string(200, 'x'), "not a database"},
                                       {contents(scratch / "other.sqlite"), "not a Stakes database"}}) {
        write_file(data_file(study), bytes);
        for (const Names& command :
             {Names{"fit", study}, {"simulate", study}, {"run", study, "--participant", "q", "--pilot"}}) {
            const Ended ended = run_stakes(command);
            CHECK(ended.status == 2);
            CHECK_HAS(ended.err, cause);
        }
        CHECK(contents(data_file(study)) == bytes);
    }
}

TEST_CASE("a locked or full disk holds the trials, pauses, and saves them all afterwards") {
    for (const bool full : {false, true}) {
        const Scratch scratch;
        const std::string folder = scratch.study("s", quick_study);
        play_one(folder, "p", "a", 0);
        Store store = lab().open(folder, Store::Access::write);
        Database other(data_file(folder), false);
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        std::signal(SIGXFSZ, SIG_IGN);
        const auto obstruct = [&](bool on) {
            const rlimit none{0, usual.rlim_max};
            full ? void(setrlimit(RLIMIT_FSIZE, on ? &none : &usual)) : other.script(on ? "BEGIN EXCLUSIVE" : "COMMIT");
        };
        obstruct(true);
        std::vector<Message::Kind> told;
        int paused_frames = 0;
        FakeDisplay display;
        display.act = [&](const Attempt&, int, const Scene& scene) {
            if (has(scene.letters, "disk is full") && ++paused_frames == 100) obstruct(false);
            if (has(scene.letters, "Nothing is lost")) display.press(Key::space, display.now());
            sleep_ms(1);
            return false;
        };
        const Study study = study_from(quick_study);
        {
            DiskRecorder recorder(store, 1, [&](const Message& message) { told.push_back(message.kind); });
            play(setup_of(study, {}, 2), display, recorder);
        }
        CHECK(paused_frames >= 100);
        CHECK(told == std::vector{Message::Kind::disk_trouble, Message::Kind::disk_recovered});
        CHECK(store.session(1).status == status::complete);
        CHECK(query(folder, "SELECT 1 FROM bandit_trials UNION ALL SELECT 1 FROM sell_wait_trials").rows() == 8);
    }
}

TEST_CASE("merging is idempotent, keeps booths and UUIDs, extends resumed sessions and names conflicts") {
    const Scratch scratch;
    const std::string a = scratch.study("a", quick_study);
    const std::string b = scratch.study("b 100%?", quick_study);
    play_one(a, "p1");
    play_one(b, "p2", "b");
    play_one(b, "P 1", "b");
    play_one(b, "p3", "b", 100);
    const std::string untouched = contents(data_file(b));
    const Merged first = merge_study(lab(), a, b);
    CHECK(first.added == 2);
    CHECK_HAS(join(first.conflicts), "another session here has that ID");
    CHECK(contents(data_file(b)) == untouched);
    const std::string once = dump(a);
    CHECK(merge_study(lab(), a, b).unchanged == 2);
    CHECK(dump(a) == once);
    CHECK(list_sessions(lab(), a)[1].uuid == list_sessions(lab(), b)[0].uuid);
    CHECK(list_sessions(lab(), a)[1].booth == "b");

    std::filesystem::copy(a, scratch / "c");
    play_one(b, "p3", "b", never, true);
    CHECK(merge_study(lab(), a, b).extended == 1);
    Store store = lab().open(a, Store::Access::read);
    CHECK(store.session(3).status == status::complete);
    CHECK(replay_session(lab(), store, 3).mismatches == Names());
    CHECK(merge_study(lab(), a, scratch / "c").conflicts == Names());

    play_one(scratch / "c", "p3", "c", 50, true);
    const std::string before = dump(a);
    CHECK_HAS(join(merge_study(lab(), a, scratch / "c").conflicts), "different trials in the two copies");
    CHECK(dump(a) == before);
}

TEST_CASE("withdrawal leaves no trace, and no merge undoes it") {
    const Scratch scratch;
    const std::string study = scratch.study("s", quick_study);
    play_one(study, "kept");
    play_one(study, "Unmistakable");
    REQUIRE(run_stakes({"report", study, "--task", "bandit"}).status == 0);
    std::filesystem::copy(study, scratch / "booth");
    const std::string uuid = list_sessions(lab(), study)[1].uuid;
    CHECK(run_stakes({"withdraw", study, "--participant", "unmistakable"}).status == 2);
    CHECK(list_sessions(lab(), study).size() == 2);
    CHECK(run_stakes({"withdraw", study, "--participant", "unmistakable", "--yes"}).status == 0);
    CHECK(merge_study(lab(), study, scratch / "booth").withdrawn == 1);
    for (const auto& file : std::filesystem::directory_iterator(study))
        CHECK_FALSE((has(contents(file), "Unmistakable") || has(contents(file), uuid)));
    CHECK(
        query(
            study,
            "SELECT DISTINCT session FROM (SELECT session FROM steps UNION SELECT session FROM fits UNION SELECT "
            "session FROM step_frames UNION SELECT session FROM fit_estimates UNION SELECT session FROM task_versions)")
            .rows() == 1);
    CHECK_HAS(join(merge_study(lab(), scratch / "booth", study).conflicts), "Withdraw them here too");
}

TEST_CASE("a second session, a synced folder and a full disk are refused beforehand") {
    const Scratch scratch;
    const std::string study = scratch.study("Dropbox/s", quick_study);
    CHECK_HAS(run_stakes({"run", study, "--participant", "p"}).err, "network or synced drive");
    CHECK_REFUSED(require_room(study, ~std::uintmax_t{0}), "nearly full");
    const FileLock lock = lock_study(study);
    CHECK_HAS(run_stakes({"run", study, "--participant", "p", "--pilot"}).err, "a session is running in it");
}

TEST_CASE("a read-only study is refused before the session") {
    const Scratch scratch;
    const std::string study = scratch.study("s", quick_study);
    play_one(study, "p");
    const std::string before = contents(data_file(study));
    std::filesystem::permissions(data_file(study), std::filesystem::perms::owner_read);
    const Ended ended = run_stakes_unprivileged({"run", study, "--participant", "q", "--pilot"});
    CHECK(ended.status == 1);
    CHECK_HAS(ended.err, "read-only");
    CHECK(contents(data_file(study)) == before);
}

TEST_CASE("a stored fit is used only by the code that made it") {
    const Scratch scratch;
    const std::string study = scratch.study("s", quick_study);
    play_one(study, "p");
    const auto fitted = [&] {
        return parse_csv(run_stakes({"fit", study, "--model", "guessing", "--format", "csv"}).out)["log_likelihood"]
            .number(0);
    };
    const double right = fitted();
    Database(data_file(study), false).script("UPDATE model_fits SET log_likelihood = -99");
    CHECK(fitted() == -99);
    Database(data_file(study), false).script("UPDATE model_fits SET version = '" STAKES_VERSION "+00000000'");
    CHECK(fitted() == right);
}

}  // namespace
}  // namespace stakes
