#include <glib.h>

#include "app/lab/enrolment.hpp"
#include "app/lab/housekeeping.hpp"
#include "app/lab/ledger.hpp"
#include "tests/support/check.hpp"
#include "tests/support/fake_display.hpp"
#include "tests/support/process.hpp"

namespace stakes {
namespace {

namespace fs = std::filesystem;

const char* const card_game = R"(pay.base = 17.25
task = [{type = "bandit", practice_trials = 0, reveal_seconds = 0.2}]
)";

void enrol_each(const Path& study, const Names& ids) {
    for (const std::string& id : ids) {
        FakeDisplay display;
        Random random(1, id);
        display.act = [&](const Attempt& attempt, int frame, const Scene&) {
            if (attempt.trial > 0 && frame == 12) display.press(button_key(random.below(2)), display.now());
            return attempt.trial > 0;
        };
        record_session(study, id, display, "secret-host");
    }
}

Ended succeed(const Names& call) {
    Ended ended = run_stakes(call);
    REQUIRE_MESSAGE(ended.status == 0, join(call, " "), ": ", ended.err);
    return ended;
}

using Snapshot = std::map<std::string, std::string>;  // a folder's entry is empty

Snapshot snapshot(const Path& folder) {
    Snapshot files;
    for (const auto& entry : fs::recursive_directory_iterator(folder))
        files[entry.path().lexically_relative(folder).string()] = entry.is_regular_file() ? contents(entry) : "";
    return files;
}

Names files_with(const Path& folder, const std::string& text) {
    Names found;
    for (const auto& [name, bytes] : snapshot(folder)) {
        if (has(name, text) || has(bytes, text)) found.push_back(name);
    }
    return found;
}

std::vector<Names> writing_commands(const std::string& study, const std::string& out) {
    return {{"report", study, "--out", out + "/page.html", "--exhibits", out + "/exhibits", "--model", "softmax"},
            {"fit", study, "--out", out + "/fits"},
            {"fit", study, "--pooled", "--model", "softmax", "--out", out + "/pooled"},
            {"export", study, "--out", out + "/csv"},
            {"export", study, "--format", "payments", "--out", out + "/csv"},
            {"export", study, "--format", "hbayesdm", "--out", out + "/hbayesdm"},
            {"export", study, "--format", "bids", "--out", out + "/bids"}};
}

TEST_CASE("no command replaces a file that Stakes did not write, or one changed since, and a refusal changes nothing") {
    const Scratch scratch;
    const std::string study = scratch.study("s", card_game);
    enrol_each(study, {"p1", "p2", "p3"});
    succeed({"export", study, "--out", scratch / "tables"});
    const std::string out = scratch / "out";
    const std::string table = scratch / "tables/bandit_trials.csv";
    const std::vector<std::pair<Names, std::string>> calls{
        {{"export", study, "--format", "payments", "--out", out}, "out/payments.csv"},
        {{"export", study, "--out", out}, "out/sessions.csv"},
        {{"export", study, "--format", "hbayesdm", "--out", out}, "out/bandit_hbayesdm.txt"},
        {{"fit", study, "--out", out}, "out/fits.csv"},
        {{"fit", table, "--out", out + "/of-table"}, "out/of-table/bandit_behaviour.svg"},
        {{"report", study}, "s/report.html"},
        {{"report", table, "--out", out + "/notes"}, "out/notes"},
        {{"report", study, "--out", out + "/new.html", "--exhibits", out + "/figures"},
         "out/figures/bandit_schedule.pdf"},
        {{"predict", study, "--participants", "5", "--out", out}, "out/predict.html"}};
    for (const auto& [call, name] : calls) {
        CAPTURE(name);
        const auto refused_over = [&, &call = call, &name = name](const std::string& bytes) {
            scratch.write(name, bytes);
            const Snapshot before = snapshot(scratch / "");
            const Ended ended = run_stakes(call);
            return ended.status == 2 && ended.out.empty() && has(ended.err, name) && snapshot(scratch / "") == before;
        };
        CHECK(refused_over("mine"));
        fs::remove(scratch / name);
        succeed(call);
        const std::string written = contents(scratch / name);
        CHECK(refused_over(written + "and my remark"));
        scratch.write(name, written);
    }
    enrol_each(study, {"p4"});
    succeed({"export", study, "--out", scratch / "tables"});
    const std::string mine = scratch.write("out/triggers.csv", "mine");
    for (const auto& [call, name] : calls) succeed(call);
    CHECK_HAS(contents(out + "/payments.csv"), "p4");
    CHECK(contents(mine) == "mine");
}

TEST_CASE("by default a report and an export count those left out, and hold no note, reason, pay or host") {
    const Scratch scratch;
    const std::string study = scratch.study("s", card_game);
    enrol_each(study, {"p1", "p2", "p3", "Excluded-id"});
    FakeDisplay leaving;
    leaving.situation.closed = true;
    record_session(study, "Stopped-id", leaving, "secret-host");
    succeed({"sessions", study, "--session", "4", "--exclude", "was drunk", "--note", "my cousin"});
    succeed({"sessions", study, "--session", "1", "--note", "takes lithium"});
    for (const Names& call : writing_commands(study, scratch / "out")) {
        if (index_of(call, "payments") < 0) CHECK_HAS(succeed(call).err, "Excluded-id (was drunk)");
    }
    const Names secrets{"Excluded-id", "Stopped-id", "drunk", "cousin", "lithium", "secret-host"};
    for (const std::string& secret : secrets) CHECK(files_with(scratch / "out", secret) == Names());
    CHECK(files_with(scratch / "out", scratch / "") == Names());
    CHECK_FALSE(fs::exists(scratch / "out/csv/payments.csv"));
    CHECK(contents(scratch / "out/csv/left_out.csv") ==
          "reason,sessions\nexcluded,1\nstopped,1\nrepeats,0\ndeclined,0\n");
    CHECK_HAS(contents(scratch / "out/page.html"), "Left out as excluded by the experimenter: 1 session");
    CHECK(parse_csv(contents(scratch / "out/csv/sessions.csv"))["booth_number"].number(2) == 1);

    succeed({"report", study, "--include", "excluded", "--out", scratch / "all/page.html"});
    succeed({"export", study, "--include", "excluded", "--out", scratch / "all"});
    CHECK(files_with(scratch / "all", "drunk") == Names());
    succeed({"export", study, "--private", "--out", scratch / "all"});
    for (const std::string& secret : secrets) CHECK_HAS(contents(scratch / "all/sessions.csv"), secret);
    CHECK_FALSE(has(next_id({}, kind::real, g_get_host_name()), g_get_host_name()));
}

TEST_CASE("a BIDS label stays its person's through exclusion, renaming, merging and withdrawal, and passes to nobody") {
    const Scratch scratch;
    const std::string study = scratch.study("s", card_game);
    enrol_each(study, {"山田", "佐藤", "a-1", "a_1", "p7"});
    std::map<std::string, std::string> given;  // by UUID
    std::set<std::string> ever;
    int exports = 0;
    const auto check_labels = [&](const std::string& from) {
        const std::string out = scratch / fmt::format("bids-{}", ++exports);
        CAPTURE(exports);
        succeed({"export", from, "--format", "bids", "--out", out});
        const Table people = parse_csv(contents(out + "/participants.tsv"));
        const std::vector<Session> sessions = list_sessions(lab(), from);
        for (std::size_t row = 0; row < people.rows(); ++row) {
            const std::string label = people["participant_id"].text(row);
            const auto [own, fresh] = given.emplace(
                std::ranges::find(sessions, people["original_id"].text(row), &Session::participant)->uuid, label);
            CHECK((own->second == label && ever.insert(label).second == fresh));
            CHECK(fs::is_directory(Path(out) / label));
        }
    };
    check_labels(study);
    CHECK((ever.contains("sub-a1") && ever.contains("sub-p7")));
    succeed({"sessions", study, "--session", "1", "--exclude", "asleep"});
    check_labels(study);
    CHECK_HAS(succeed({"sessions", study, "--session", "5", "--rename", "p8"}).err, "keep the BIDS label sub-p7");
    for (const char* id : {"山田", "a-1"})
        succeed({"withdraw", study, "--participant", id, "--yes", "--files", "keep"});
    enrol_each(study, {"鈴木", "a1", "p7"});
    check_labels(study);
    const std::string central = scratch.study("central", card_game);
    succeed({"merge", central, study});
    enrol_each(central, {"a.1"});
    check_labels(central);
    CHECK(ever.size() == 9);

    CHECK_HAS(run_stakes({"sessions", study, "--session", "2", "--bids-label", "P7"}).err, "p8 has the BIDS label p7");
    succeed({"sessions", study, "--session", "5", "--bids-label", "p8"});
    succeed({"export", study, "--format", "bids", "--out", scratch / "relabelled"});
    CHECK_HAS(contents(scratch / "relabelled/participants.tsv"), "sub-p8\tp8");
}

TEST_CASE("withdrawal remakes or removes everything written of the person, wherever it is, and nothing else") {
    for (const std::string remedy : {"remake", "remove"}) {
        const Scratch scratch;
        std::string study = scratch.study("s", card_game);
        enrol_each(study, {"p1", "Unmistakable", "p3", "p4"});
        succeed({"report", study});
        for (const std::string& out : {study + "/results", scratch / "elsewhere"})
            std::ranges::for_each(writing_commands(study, out), succeed);
        succeed({"report", study, "--participant", "Unmistakable", "--out", scratch / "theirs.html"});
        fs::remove(scratch / "elsewhere/csv/key_presses.csv");
        const std::string mine = scratch.write("elsewhere/csv/analysis.R", "mine");
        enrol_each(study, {"Latecomer"});
        fs::rename(study, scratch / "moved");
        study = scratch / "moved";
        REQUIRE(files_with(scratch / "", "Unmistakable").size() > 30);

        const Names call{"withdraw", study, "--participant", "Unmistakable", "--yes"};
        const Ended ended =
            succeed(remedy == "remake" ? call : Names{call[0], study, call[2], call[3], call[4], "--files", remedy});
        CHECK(files_with(scratch / "", "Unmistakable") == Names());
        CHECK_HAS(ended.out, (remedy == "remake" ? "Made again: " : "Removed: ") + scratch / "elsewhere/page.html");
        CHECK_HAS(contents(report_file(study)), "Latecomer");
        CHECK(contents(mine) == "mine");
        CHECK_FALSE((fs::exists(scratch / "theirs.html") || fs::exists(scratch / "elsewhere/csv/key_presses.csv")));
        CHECK(files_with(scratch / "elsewhere", "Latecomer") == Names());
        if (remedy == "remove") CHECK(files_with(scratch / "elsewhere", "p3") == Names());
        if (remedy == "remove") continue;
        succeed({"withdraw", study, "--participant", "Latecomer", "--yes"});
        for (const Names& fresh : writing_commands(study, scratch / "fresh")) succeed(fresh);
        Snapshot remade = snapshot(study + "/results");
        for (const auto& [name, bytes] : snapshot(scratch / "fresh")) {
            if (!name.ends_with(".pdf")) CHECK_MESSAGE((remade[name] == bytes), name);
        }
    }
}

TEST_CASE("withdrawal names what is out of reach, and what is kept can be dealt with later") {
    const Scratch scratch;
    const std::string study = scratch.study("s", card_game);
    enrol_each(study, {"p1", "p10", "p2"});
    for (const char* out : {"edited", "moved", "kept"})
        succeed({"export", study, "--format", "payments", "--out", scratch / out});
    const std::string edited =
        scratch.write("edited/payments.csv", contents(scratch / "edited/payments.csv") + "paid\n");
    fs::rename(scratch / "moved", scratch / "away");
    fs::copy(study, scratch / "booth");
    fs::copy(data_file(study), study + "/backup");
    scratch.write("s/mine/notes.txt", "p1 was late");
    scratch.write("s/mine/others.txt", "p10 was early");

    const std::string of_copy = succeed({"withdraw", scratch / "booth", "--participant", "p1", "--yes"}).out;
    CHECK_HAS(of_copy, "another copy of the data: " + scratch / "kept/payments.csv");
    const std::string kept = succeed({"withdraw", study, "--participant", "p1", "--yes", "--files", "keep"}).out;
    for (const char* name : {"kept/payments.csv", "s/backup", "s/mine/notes.txt"}) CHECK_HAS(kept, scratch / name);
    CHECK_FALSE(has(kept, "others.txt"));
    CHECK_HAS(contents(scratch / "kept/payments.csv"), "p1,");
    CHECK(parse_csv(succeed({"files", study, "--format", "csv"}).out)["sessions_are"].levels() == Names{"withdrawn"});

    const std::string later = succeed({"files", study, "--remake"}).err;
    CHECK_HAS(later, "changed or cannot be read: " + edited);
    CHECK_HAS(later, "its drive is away: 1 file in " + scratch / "moved");
    CHECK(parse_csv(contents(scratch / "kept/payments.csv"))["participant"].levels() == Names{"p10", "p2"});
    CHECK_HAS(contents(edited), "paid");

    fs::rename(scratch / "away", scratch / "moved");
    CHECK_HAS(succeed({"withdraw", study, "--participant", "p2", "--yes"}).out, edited);
    CHECK(parse_csv(contents(scratch / "moved/payments.csv"))["participant"].levels() == Names{"p10"});
    CHECK_FALSE(has(succeed({"files", study, "--forget"}).out, "edited"));
}

TEST_CASE(
    "withdrawal goes on with a damaged ledger, finds BIDS files by their label, and leaves no ID of a deleted export") {
    const Scratch scratch;
    const std::string study = scratch.study("s", card_game);
    enrol_each(study, {"first-one", "second-one", "third-one"});
    for (const char* out : {"/bids", "/deleted"}) succeed({"export", study, "--format", "bids", "--out", study + out});
    fs::remove_all(study + "/deleted");
    succeed({"withdraw", study, "--participant", "first-one", "--yes"});
    for (const char* trace : {"first-one", "firstone"}) CHECK(files_with(study, trace) == Names());
    scratch.write("s/.written.sqlite", std::string(200, 'x'));
    const std::string news = succeed({"withdraw", study, "--participant", "second-one", "--yes"}).out;
    CHECK_HAS(news, "cannot be read, so see to those yourself");
    CHECK_HAS(news, "sub-secondone_task-bandit_events.tsv");
}

TEST_CASE("renaming, excluding and merging renew the study's report, and name the outdated exports") {
    const Scratch scratch;
    const std::string study = scratch.study("s", card_game);
    enrol_each(study, {"Oldname", "Dropped"});
    succeed({"report", study, "--model", "softmax", "--participant", "Dropped"});
    succeed({"export", study, "--out", scratch / "csv"});
    CHECK(succeed({"sessions", study, "--session", "1", "--note", "late"}).err.empty());
    fs::copy(study, scratch / "booth");
    CHECK_HAS(succeed({"sessions", study, "--session", "1", "--rename", "Newname"}).err, "files in " + scratch / "csv");
    succeed({"sessions", study, "--session", "2", "--exclude", "asleep"});
    fs::remove(Ledger::file_in(scratch / "booth"));  // as an earlier release left it
    succeed({"merge", scratch / "booth", study});
    for (const std::string& copy : {study, scratch / "booth"}) {
        const std::string html = contents(report_file(copy));
        CHECK((has(html, "Newname") && !has(html, "Oldname") && !has(html, "Dropped")));
    }
    CHECK_FALSE(has(contents(report_file(study)), "kalman"));
    fs::permissions(scratch / "csv/sessions.csv", fs::perms::owner_read);
    CHECK(run_stakes_unprivileged({"files", study, "--remake"}).status == 0);
    CHECK(fs::status(scratch / "csv/sessions.csv").permissions() == fs::perms::owner_read);
    CHECK(files_with(scratch / "csv", "Oldname") == Names());
    succeed({"sessions", study, "--session", "1", "--exclude", "asleep"});
    CHECK_FALSE(fs::exists(report_file(study)));
}

TEST_CASE("a new study is for its user and their group, and a file keeps its permissions and its link") {
    const auto mode = [](const Path& file) { return static_cast<int>(fs::status(file).permissions()); };
    for (const auto& [mask, wanted] : {std::pair{"022", 0640}, {"002", 0660}, {"077", 0600}}) {
        const Scratch scratch;
        const std::string study = scratch / "s";
        const auto with_mask = [mask = mask](const Names& call) {
            Names command{"sh", "-c", fmt::format("umask {}; exec \"$@\"", mask), "sh"};
            std::ranges::copy(stakes_command(call), std::back_inserter(command));
            REQUIRE(Process(command).wait().status == 0);
        };
        with_mask({"new", study, "--preset", "card-draws"});
        with_mask({"simulate", study, "--participants", "2"});
        with_mask({"report", study});
        with_mask({"export", study, "--format", "bids", "--out", study + "/bids"});
        for (const auto& entry : fs::recursive_directory_iterator(scratch / ""))
            CHECK_MESSAGE(mode(entry) == (entry.is_directory() ? wanted | (wanted & 0440) >> 2 : wanted),
                          entry.path().string());

        fs::rename(report_file(study), scratch / "page.html");
        fs::create_symlink(scratch / "page.html", report_file(study));
        for (const Path& file : {data_file(study), report_file(study)})
            fs::permissions(file, static_cast<fs::perms>(0600));
        with_mask({"simulate", study, "--participants", "1"});
        with_mask({"report", study, "--exhibits", study + "/figures"});
        with_mask({"withdraw", study, "--participant", "sim-0001", "--yes"});
        for (const char* name : {"s/data.sqlite", "page.html", "s/figures/bandit_schedule.svg"})
            CHECK(mode(scratch / name) == 0600);
        CHECK((fs::is_symlink(report_file(study)) && has(contents(scratch / "page.html"), "sim-0003")));
    }
}

TEST_CASE("no text of a user's steers the terminal, and piped data stay as they are") {
    const Scratch scratch;
    const std::string study =
        scratch.study("s", std::string("title = \"T\\u001B]0;x\\u0007\\u009B2J\\r\"\n") + card_game);
    enrol_each(study, {"p1", "p2"});
    fs::copy(study, scratch / "booth");
    const std::string reason = "why\x1B[2J\u009B\r";
    for (const Names& call : {Names{"check", study},
                              {"sessions", study, "--session", "1", "--exclude", reason},
                              {"sessions", study, "--history"},
                              {"fit", study},
                              {"merge", scratch / "booth", study},
                              {"fit", scratch / reason},
                              {"fit", scratch / reason, "--json-messages"}}) {
        const Ended ended = run_stakes(call);
        const std::string all = ended.out + ended.err;
        CHECK_MESSAGE((all.find_first_of("\x1B\x07\r") == std::string::npos && !has(all, "\u009B")), call[0]);
        CHECK_HAS(all, "\uFFFD");
    }
    CHECK_HAS(succeed({"sessions", study, "--format", "csv"}).out, reason);
    CHECK(printable("é\t\x9B\n") == "é\t\uFFFD\n");
}

}  // namespace
}  // namespace stakes
