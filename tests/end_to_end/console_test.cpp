#include "engine/store/safety.hpp"
#include "engine/store/store.hpp"
#include "tests/support/check.hpp"
#include "tests/support/fake_display.hpp"
#include "tests/support/lab_trials.hpp"
#include "tests/support/virtual_screen.hpp"

namespace stakes {
namespace {

constexpr int console_width = 1366;
constexpr int pilot_width = 1024;
constexpr std::uint32_t accent = 0x006BA8;
constexpr std::uint32_t danger = 0xB42318;
constexpr std::uint32_t first_series = 0x0072B2;

const char* const six_cards = R"(title = "Cards"

[[task]]
type = "bandit"
trials = 6
criterion = 20
practice_trials = 0
reveal_seconds = 0.2
words.instructions = []
)";

enum class ConsolePage { start, design, plan, run, participants, results, import };

// The real console in a window of its own, with a home folder and a browser that only notes what it was to open.
class OpenConsole {
public:
    OpenConsole(const Scratch& home, const Names& arguments, ConsolePage first) {
        home.write("stakes/machine.toml", "booth = \"b\"\nrecent_studies = [\"/absent\"]");  // so that no demo is made
        const std::string browser = home.write("tools/xdg-open", "#!/bin/sh\necho \"$1\" > \"$HOME/opened\"\n");
        std::filesystem::permissions(browser, std::filesystem::perms::owner_all);
        Names environment = screen.environment();
        environment.insert(environment.end(),
                           {"HOME=" + home / "", "XDG_CONFIG_HOME=" + home / "", "PATH=" + home / "tools"});
        process.emplace(stakes_command(arguments), environment);
        REQUIRE(on_page(first));
    }

    bool on_page(ConsolePage page) {
        return eventually([&] { return screen.pixel(160, entry_y(page)) == accent; });
    }

    void go_to(ConsolePage page) {
        screen.click(60, entry_y(page));
        screen.click(60, 600);  // away, so that the entry is not drawn as hovered
        REQUIRE(on_page(page));
    }

    // Whether a column of pixels has the colour now.
    bool has_colour(int x, int top, int bottom, std::uint32_t colour) {
        for (int y = top; y < bottom; y += 4) {
            if (screen.pixel(x, y) == colour) return true;
        }
        return false;
    }

    bool shows(int x, int top, int bottom, std::uint32_t colour) {
        return eventually([&] { return has_colour(x, top, bottom, colour); });
    }

    void press(const Names& keys) {
        for (const std::string& key : keys) {
            sleep_ms(150);
            screen.press(key, 100);
        }
        sleep_ms(150);
    }

    void press_with_control(const std::string& key) {
        screen.key("Control_L", true);
        press({key});
        screen.key("Control_L", false);
    }

    // A button is disabled while the console is busy, so this tries until the click has had its effect.
    bool click_until(int x, int y, const std::function<bool()>& effect) {
        for (int tries = 0; tries < 10; ++tries) {
            screen.click(x, y);
            if (eventually(effect, 4)) return true;
        }
        return false;
    }

    VirtualScreen screen{0, {console_width, 768}};
    std::optional<Process> process;

private:
    static int entry_y(ConsolePage page) { return 122 + 38 * static_cast<int>(page); }
};

bool holds(const Path& study, const std::string& condition) {
    return has_data(data_file(study)) && query(study, "SELECT " + condition).columns[0].value(0) == Value(1);
}

TEST_CASE("the console makes a study, edits it, pilots it and shows its results" * doctest::test_suite("window")) {
    const Scratch scratch;
    const std::string study = scratch / "Stakes/my-study";
    OpenConsole console(scratch, {}, ConsolePage::start);
    VirtualScreen& screen = console.screen;

    screen.click(273, 637);  // Make the study
    REQUIRE(console.on_page(ConsolePage::design));
    const std::string original = contents(study + "/study.toml");
    screen.click(480, 183);  // Trials
    console.press({"End", "BackSpace", "BackSpace", "3"});
    screen.click(380, 35);  // Save
    CHECK(eventually(
        [&] { return contents(study + "/study.toml") == replace_all(original, "\ntrials = 20\n", "\ntrials = 3\n"); }));

    // The console follows an edit made outside, which here makes the pilot short.
    write_file(study + "/study.toml", quick_study);
    console.go_to(ConsolePage::run);
    screen.click(392, 223);  // Pilot
    screen.click(430, 310);  // Start
    await_step(study, 0);
    play_until([&] { return !study_is_locked(study); }, screen, study);
    REQUIRE(eventually([&] { return std::filesystem::exists(study + "/report.html"); }, 120));
    CHECK(holds(study, "participant = 'b-pilot01' AND kind = 'pilot' AND trials = 8 FROM sessions"));

    console.go_to(ConsolePage::results);
    CHECK(console.shows(234, 250, 600, first_series));  // deck A's swatch, in the legend of the first figure
}

TEST_CASE("the console imports a table, offers its fix, takes a role from a list, and saves the results" *
          doctest::test_suite("window")) {
    constexpr std::uint32_t warning = 0xA85200;
    const Scratch scratch;
    const auto shown = [](const std::string& name, int place) {
        return LabColumn{name, [=](const LabTrial& trial) { return trial.offered[place] == 0 ? "yak" : "emu"; }};
    };
    const std::string file = scratch.write(
        "trials.csv",
        lab_table(play_lab({}, 1), {{"arm_of_study", [](const LabTrial& trial) { return trial.person % 2; }},
                                    {"subject", [](const LabTrial& trial) { return trial.person; }},
                                    shown("left", 0),
                                    shown("right", 1),
                                    {"response", [](const LabTrial& trial) { return trial.place == 0 ? "f" : "j"; }},
                                    {"reward", [](const LabTrial& trial) { return trial.gain; }}}));
    OpenConsole console(scratch, {}, ConsolePage::start);
    VirtualScreen& screen = console.screen;
    console.go_to(ConsolePage::import);
    screen.click(270, 107);  // Choose files
    REQUIRE(eventually([&] { return screen.pixel(1300, 700) != 0xFFFFFF; }));
    screen.click(500, 325);  // the file, after two folders
    screen.click(443, 570);  // Read
    REQUIRE(console.shows(209, 200, 218, warning));
    screen.click(820, 576);  // the condition's list
    screen.click(820, 427);  // its first column
    sleep_ms(500);
    REQUIRE(console.shows(209, 200, 218, warning));
    REQUIRE(console.click_until(250, 239, [&] { return console.has_colour(212, 330, 420, accent); }));  // the first fix
    screen.click(265, 376);                                                             // Fit the models
    CHECK(eventually([&] { return console.has_colour(209, 178, 192, accent); }, 120));  // the first finding

    screen.click(765, 107);  // Save the results
    REQUIRE(eventually([&] { return screen.pixel(1300, 60) != 0xFFFFFF; }));
    screen.click(443, 570);
    REQUIRE(eventually([&] { return std::filesystem::exists(scratch / "opened"); }, 120));
    const Names by_hand{
        "fit",         file, "--format", "csv", "--column", "condition=arm_of_study", "--column", "options=left,right",
        "--positions", "f,j"};
    CHECK(contents(scratch / "trials-results/fits.csv") == run_stakes(by_hand).out);
    CHECK(run_stakes({"fit", file, "--format", "csv", "--reading", scratch / "trials-results/reading.toml"}).out ==
          run_stakes(by_hand).out);
}

TEST_CASE("the console adds a condition, reverts, and asks before it closes on unsaved work" *
          doctest::test_suite("window")) {
    const Scratch scratch;
    const std::string study = scratch.study("s", six_cards);
    OpenConsole console(scratch, {study}, ConsolePage::run);
    VirtualScreen& screen = console.screen;
    const auto type_trials = [&](const std::string& digit) {
        screen.click(480, 183);
        console.press({"End", "BackSpace", digit});
    };
    screen.bring_forward(console_width);
    console.press_with_control("2");
    REQUIRE(console.on_page(ConsolePage::design));
    type_trials("9");
    screen.click(448, 35);   // Revert
    screen.click(322, 73);   // Conditions
    screen.click(270, 337);  // New condition
    console.press_with_control("s");
    REQUIRE(eventually([&] { return lab().load(study).conditions.size() == 2; }));
    CHECK(contents(study + "/study.toml").starts_with(six_cards));

    screen.click(238, 73);  // the task
    type_trials("4");
    screen.close_window(console_width);
    REQUIRE(console.shows(424, 396, 424, accent));
    CHECK_HAS(contents(study + "/study.toml"), "trials = 6");
    screen.click(440, 410);  // Save and close
    CHECK(console.process->wait(30).status == 0);
    CHECK_HAS(contents(study + "/study.toml"), "trials = 4");
}

TEST_CASE("the console tests the display, and pauses, stops and resumes a session" * doctest::test_suite("window")) {
    const Scratch scratch;
    const std::string study = scratch.study("s", six_cards);
    OpenConsole console(scratch, {study}, ConsolePage::run);
    VirtualScreen& screen = console.screen;
    const auto draw_cards_until = [&](int trials) {
        screen.bring_forward(pilot_width);
        const auto drawn = [&] { return holds(study, fmt::format("trials = {} FROM sessions", trials)); };
        play_until(drawn, screen, study);
        REQUIRE(drawn());
    };
    screen.click(1040, 296);  // Test the display, whose swaps do not block
    CHECK(console.shows(808, 320, 380, danger));
    screen.click(430, 310);  // so a real session is refused
    REQUIRE(console.shows(209, 72, 112, danger));
    CHECK_FALSE(has_data(data_file(study)));
    screen.click(233, 156);  // Back

    screen.click(392, 223);  // Pilot
    screen.click(430, 310);  // Start
    await_step(study, 0);
    draw_cards_until(1);
    {
        Database other(data_file(study), false);
        REQUIRE(eventually([&] { return where(study).trial == 2; }));
        other.script("BEGIN EXCLUSIVE");
        console.press({"f"});
        screen.bring_forward(console_width);
        CHECK(console.shows(209, 96, 124, danger));  // Cannot save
    }
    REQUIRE(eventually([&] { return !console.has_colour(209, 96, 124, danger); }));

    screen.bring_forward(pilot_width);
    REQUIRE(eventually([&] {
        console.press({"space"});
        return where(study).trial == 3;
    }));

    screen.bring_forward(console_width);
    screen.click(238, 150);  // Pause
    screen.bring_forward(pilot_width);
    const int held_on = where(study).step;
    console.press({"space", "space"});
    CHECK((where(study).step == held_on && where(study).phase == "pause"));
    screen.bring_forward(console_width);
    screen.click(238, 150);  // Continue
    draw_cards_until(3);

    screen.bring_forward(console_width);
    screen.click(310, 150);  // Stop…
    screen.click(442, 410);
    REQUIRE(eventually([&] { return holds(study, "status = 'stopped' FROM sessions"); }));
    REQUIRE(console.shows(214, 196, 216, accent));  // Next participant
    screen.click(381, 206);                         // Resume
    REQUIRE(eventually([&] { return holds(study, "count(*) = 2 FROM sittings"); }));
    screen.bring_forward(pilot_width);
    play_until([&] { return !study_is_locked(study); }, screen, study);
    CHECK(holds(study, "status = 'complete' AND trials = 6 FROM sessions"));
    CHECK(run_stakes({"replay", study, "--session", "1", "--verify"}).status == 0);
    CHECK(eventually([&] { return std::filesystem::exists(study + "/report.html"); }, 120));
}

TEST_CASE("the console renames, annotates, excludes and withdraws a participant" * doctest::test_suite("window")) {
    const Scratch scratch;
    const std::string study = scratch.study("s", six_cards);
    run_stakes({"simulate", study, "--participants", "3"});
    OpenConsole console(scratch, {study}, ConsolePage::run);
    VirtualScreen& screen = console.screen;
    console.go_to(ConsolePage::participants);
    screen.click(240, 143);  // sim-0001
    for (const auto& [y, keys] :
         {std::pair{192, Names{"End", "x"}}, {265, {"l", "a", "t", "e"}}, {340, {"i", "l", "l"}}}) {
        screen.click(1000, y);
        console.press(keys);
    }
    CHECK(console.click_until(877, 377, [&] {  // Save
        return holds(study,
                     "participant = 'sim-0001x' AND notes = 'late' AND excluded = 'ill' FROM sessions WHERE id = 1");
    }));

    screen.click(1120, 377);  // Withdraw…
    screen.click(475, 437);   // Erase for good, which waits for the ID
    CHECK(holds(study, "count(*) = 3 FROM sessions"));
    screen.click(520, 400);
    console.press({"s", "i", "m", "minus", "0", "0", "0", "1", "x"});
    screen.click(475, 437);
    CHECK(eventually([&] { return holds(study, "group_concat(participant) = 'sim-0002,sim-0003' FROM sessions"); }));
}

TEST_CASE("the console plans, simulates, exports, opens the report and merges" * doctest::test_suite("window")) {
    const Scratch scratch;
    const std::string study = scratch.study("lab/s", six_cards);
    const std::string booth = scratch.study("lab/booth", six_cards);
    FakeDisplay display;
    record_session(booth, "p", display);
    OpenConsole console(scratch, {study}, ConsolePage::run);
    VirtualScreen& screen = console.screen;
    console.go_to(ConsolePage::plan);
    screen.click(425, 252);  // Predictions
    CHECK(console.shows(234, 400, 480, first_series));
    CHECK_FALSE(has_data(data_file(study)));

    console.go_to(ConsolePage::results);
    screen.click(298, 246);  // Simulate 30 participants
    REQUIRE(console.shows(234, 250, 600, first_series));
    CHECK(holds(study, "count(*) = 30 FROM sessions WHERE kind = 'simulated'"));
    screen.click(580, 84);   // Export…
    screen.click(520, 115);  // csv
    REQUIRE(eventually([&] { return std::filesystem::exists(study + "/export-csv/codebook.csv"); }));
    CHECK(parse_csv(contents(study + "/export-csv/bandit_trials.csv")).rows() == 180);
    REQUIRE(
        console.click_until(420, 84, [&] { return std::filesystem::exists(scratch / "opened"); }));  // Open the report
    CHECK(eventually([&] { return contents(scratch / "opened") == file_uri(study + "/report.html") + '\n'; }));
    CHECK_HAS(contents(study + "/report.html"), "30 simulated participants");

    screen.click(770, 84);   // Merge another booth…
    screen.click(470, 278);  // the first folder
    screen.click(448, 570);  // Merge
    CHECK(
        eventually([&] { return holds(study, "count(*) = 1 FROM sessions WHERE participant = 'p' AND trials = 6"); }));
}

}  // namespace
}  // namespace stakes
