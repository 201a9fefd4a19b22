#include <SDL.h>
#include <fcntl.h>
#include <unistd.h>

#include <set>

#include "app/lab/presets.hpp"
#include "engine/display/input.hpp"
#include "engine/display/pictures.hpp"
#include "tests/support/bandits.hpp"
#include "tests/support/check.hpp"
#include "tests/support/kills.hpp"
#include "tests/support/virtual_screen.hpp"

namespace stakes {
namespace {

TEST_SUITE_BEGIN("window");

std::int64_t count(const Path& study, const std::string& from) {
    return query(study, "SELECT count(*) FROM " + from).columns[0].value(0).whole();
}

Names pilot(const std::string& study) { return stakes_command({"run", study, "--participant", "p01", "--pilot"}); }

TEST_CASE("the demo, played with real keys, stores those presses and ends with its fits") {
    const Scratch scratch;
    const std::string study = scratch / "s";
    REQUIRE(run_stakes({"new", study, "--preset", "demo"}).status == 0);
    VirtualScreen screen;
    Process session(pilot(study), screen.environment());
    std::map<int, Nanoseconds> sent;  // by step
    bool was_early = false;
    for (Where now = await_step(study, 0);; now = await_step(study, now.step)) {
        const bool dots = now.task == "sell_wait" && now.trial > 0;
        if (dots && now.trial == 5) continue;  // a forced sale
        const bool early = dots && now.trial == 3 && !std::exchange(was_early, true);
        sleep_ms(early ? 200 : dots ? 1700 + 60 * now.trial : 450);
        screen.press("x");
        sent[now.step] = screen.press(now.trial == 0 || dots ? "space" : now.trial % 3 == 0 ? "j" : "f");
        if (now.complete) break;
    }
    const Ended ended = session.wait();
    CHECK(ended.status == 0);
    for (const char* part :
         {"is complete, with 36 trials", "unchosen", "risk-sensitive", "risk-likelihood", "lost frames"})
        CHECK_HAS(ended.out, part);
    CHECK(count(study, "fits WHERE log_likelihood < 0 OR distance > 0") >= 8);
    CHECK(count(study, "sittings WHERE time_source = 'timer'") == 1);

    const Table presses = query(study, "SELECT step, time_ns FROM key_presses");
    REQUIRE(presses.rows() == sent.size());
    for (std::size_t row = 0; row < presses.rows(); ++row) {
        const double delay =
            to_ms(presses["time_ns"].value(row).whole() - sent.at(presses["step"].value(row).integer()));
        CHECK((delay > -0.2 && delay < 250));
    }
    CHECK(count(study, "key_presses WHERE NOT accepted") == 1);
    CHECK(count(study,
                "bandit_trials t JOIN key_presses k ON k.time_ns = t.press_ns WHERE (k.key = 'J') = (trial % 3 = 0) "
                "AND (k.key = 'J') = (side = 'right')") == 20);
    CHECK(count(study,
                "sell_wait_trials t JOIN key_presses k ON k.time_ns = t.press_ns WHERE "
                "sale_frame = (SELECT max(frame) FROM frames f WHERE f.trial = t.trial AND flip_ns <= k.time_ns) AND "
                "abs(rt_ms - (k.time_ns - (SELECT flip_ns FROM frames f WHERE f.trial = t.trial AND frame = 1)) / 1e6) "
                "< 1e-6") == 15);
    CHECK(count(study, "sell_wait_trials WHERE forced AND trial = 5 AND sale_frame = 180") == 1);
    CHECK(count(study, "sell_wait_attempts WHERE outcome = 'too_early'") == 1);
    CHECK(run_stakes({"replay", study, "--session", "1", "--verify"}).status == 0);
    CHECK_HAS(contents(scratch / "s/report.html"), "Pilot data");
}

TEST_CASE("a real session locks to a display whose swaps block, and is refused by one whose swaps do not") {
    const Scratch scratch;
    const std::string study = scratch.study("s", quick_study);
    const Names arguments =
        stakes_command({"run", study, "--participant", "p01", "--screen-width-cm", "36", "--distance-cm", "60"});
    const auto with_own_machine = [&](Names environment) {
        environment.push_back("XDG_CONFIG_HOME=" + scratch / "config");
        return environment;
    };
    for (const auto& [hertz, cause] : {std::pair{0, "swaps do not wait"}, {75, "Unfit"}}) {
        const VirtualScreen unfit(hertz);
        const Ended refused = Process(arguments, with_own_machine(unfit.environment())).wait(60);
        CHECK(refused.status == 1);
        CHECK_HAS(refused.err, cause);
        CHECK_FALSE((has_data(data_file(study)) || std::filesystem::exists(scratch / "config/stakes")));
    }
    VirtualScreen screen(60);
    // A busy machine can fail the timing check, rightly; that is no fault of the program's.
    for (int tries = 0; tries < 5 && !has_data(data_file(study)); ++tries) {
        Process session(arguments, with_own_machine(screen.environment()));
        play_until([&] { return !session.running(); }, screen, study);
    }
    CHECK(count(study, "sessions WHERE kind = 'real' AND status = 'complete'") == 1);
    CHECK(count(study,
                "sittings WHERE time_source = 'presentation' AND abs(refresh_hz - 60) < 0.3 AND abs(pixels_per_degree "
                "- 29.79) < 0.01") == 1);
    CHECK(count(study, "frames WHERE source = 'presentation'") > 140);
    const VirtualScreen other(0, {800, 600});
    const Ended unmeasured = run_stakes({"run", study, "--participant", "p02"}, with_own_machine(other.environment()));
    CHECK(unmeasured.status == 2);
    CHECK_HAS(unmeasured.err, "the width of 36 cm is that of screen 1");
    CHECK_HAS(run_stakes({"timing", "--screen", "2"}, other.environment()).err, "there is no screen 2");
    const std::string remembered = contents(scratch / "config/stakes/machine.toml");
    CHECK_HAS(remembered, "screen_width_cm = 36");
    CHECK_HAS(run_stakes({"run", study, "--participant", "p02", "--pilot", "--screen", "2"},
                         with_own_machine(other.environment()))
                  .err,
              "there is no screen 2");
    const Ended too_far = run_stakes({"run", study, "--participant", "p02", "--pilot", "--distance-cm", "300"},
                                     with_own_machine(screen.environment()));
    CHECK(too_far.status == 2);
    CHECK_HAS(too_far.err, "the stimulus needs 8.1°, but this window is only 5.2° high");
    CHECK(contents(scratch / "config/stakes/machine.toml") == remembered);
}

TEST_CASE("a held key answers once, keys go by position, a click draws, and lost focus and Escape pause") {
    const Scratch scratch;
    const std::string study = scratch.study("s", quick_study);
    VirtualScreen screen;
    screen.press("x");  // until its first event, XTEST's keyboard keeps a layout of its own
    REQUIRE(Process({"setxkbmap", "us", "dvorak"}, screen.environment()).wait().status == 0);
    Process session(pilot(study), screen.environment());
    await_step(study, 0);
    // The first frame can take a while on a busy machine, and a press before it is rightly no answer.
    REQUIRE(eventually([&] { return screen.pixel(252, 280) == 0x1F6FB2 || screen.pixel(552, 280) == 0x1F6FB2; }));
    sleep_ms(300);
    screen.press("u", 2500);  // where a US keyboard has F
    CHECK(count(study, "bandit_trials") == 1);
    CHECK_HAS(query(study, "SELECT key_labels FROM sittings").columns[0].text(0), "F\tU\n");
    screen.click(552, 384);
    CHECK(
        eventually([&] { return count(study, "bandit_trials WHERE side = 'right'") == 1 && where(study).trial == 3; }));
    screen.set_focus(false);
    CHECK(eventually([&] { return where(study).phase == "pause"; }));
    screen.set_focus(true);
    sleep_ms(500);
    screen.press("space");
    CHECK(eventually([&] { return where(study).trial == 3; }));
    screen.press("Escape");
    CHECK(eventually([&] { return where(study).phase == "pause"; }));
    screen.press("f");  // where it has Y
    CHECK_HAS(session.wait(30).out, "is stopped, with 2 trials");
    CHECK(
        run_stakes({"replay", study, "--session", "1", "--trial", "1", "--png", scratch / "png"}, screen.environment())
            .status == 0);
    CHECK(contents(scratch / "png/step00001-tick00001.png").starts_with("\x89PNG"));

    Process viewer(stakes_command({"replay", study, "--session", "1"}), screen.environment());
    CHECK(eventually([&] { return screen.pixel(252, 280) == 0xF7F5EF; }));
    screen.press("space");
    for (int step = 0; step < 40; ++step) screen.press("Left", 2);
    CHECK(eventually([&] { return screen.pixel(252, 280) == 0x1F6FB2; }));
    screen.press("Escape");
    CHECK(viewer.wait(30).status == 0);
}

TEST_CASE("decimals typed on a French keyboard are stored, and declining is told without an offer to resume") {
    const Scratch scratch;
    const std::string study = scratch.study(
        "s", std::string("consent = [\"Terms\"]\nquestion = [{name = \"sleep\", decimals = 1}]\n") + quick_study);
    VirtualScreen screen;
    screen.press("x");
    REQUIRE(Process({"setxkbmap", "fr"}, screen.environment()).wait().status == 0);
    const auto answer = [&](const std::string& phase, const Names& keys) {
        CAPTURE(phase);
        REQUIRE(eventually([&] { return where(study).phase == phase; }));
        sleep_ms(1000);
        for (const std::string& key : keys) screen.press(key);
    };
    Process agreeing(pilot(study), screen.environment());
    answer("page", {"space"});
    answer("consent", {"1"});
    const auto shifted = [&](const char* key) {
        screen.key("Shift_L", true);
        screen.press(key);
        screen.key("Shift_L", false);
    };
    answer("demographics", {"4", "Return", "BackSpace"});  // an apostrophe, there
    shifted("7");
    screen.press("comma");
    shifted("5");
    screen.press("Return");
    answer("main", {"Escape"});
    answer("pause", {"y"});
    CHECK_HAS(agreeing.wait(30).err, "--resume");
    CHECK(count(study, "form_attempts WHERE question = 'sleep' AND answer = '7.5'") == 1);
    CHECK(run_stakes({"replay", study, "--session", "1", "--verify"}).status == 0);

    Process declining(stakes_command({"run", study, "--participant", "p02", "--pilot"}), screen.environment());
    answer("page", {"space"});
    answer("consent", {"2"});
    answer("page", {"Escape"});
    const Ended ended = declining.wait(30);
    CHECK_HAS(ended.out, "p02 declined consent");
    CHECK_FALSE(has(ended.out + ended.err, "resume"));
    CHECK(count(study, "sessions WHERE status = 'declined'") == 1);
}

TEST_CASE("cards alone run for real on a 75 Hz screen, in its own frames") {
    const Scratch scratch;
    const std::string study =
        scratch.study("s", bandit_toml("trials = 3\nreveal_seconds = 0.2\ntiming.wait_seconds = 0.4"));
    VirtualScreen screen(75);
    for (int tries = 0; tries < 5 && !has_data(data_file(study)); ++tries) {
        Process session(stakes_command({"run", study, "--participant", "p01"}), screen.environment());
        play_until([&] { return !session.running(); }, screen, study);
    }
    CHECK(count(study, "sessions WHERE kind = 'real' AND status = 'complete'") == 1);
    CHECK(count(study, "sittings WHERE frame_hz = refresh_hz AND abs(frame_hz - 75) < 3") == 1);
    CHECK(count(study, "bandit_trials WHERE feedback_ns - press_ns > 4e8") == 3);
    CHECK(run_stakes({"replay", study, "--session", "1", "--verify"}).status == 0);
}

TEST_CASE(
    "free text is typed on the local layout, a slider is clicked, and pictures are shown and replayed after their "
    "deletion") {
    const Scratch scratch;
    const std::string study = scratch.study("s", bandit_toml(R"(trials = 1
sides = "fixed"
deck = [{means = [3], picture = "a.png"}, {means = [7], picture = "b.png"}]
[[questionnaire]]
item = [{kind = "text"}, {kind = "slider", max = 10}])"));
    const std::array pictures{scratch.write("s/a.png", picture_of(0xFF8000)),
                              scratch.write("s/b.png", picture_of(0x0040C0, 2000))};
    VirtualScreen screen;
    screen.press("x");
    REQUIRE(Process({"setxkbmap", "de"}, screen.environment()).wait().status == 0);
    Process session(pilot(study), screen.environment());
    int step = 0;
    const auto next_step = [&] {
        step = await_step(study, step).step;
        sleep_ms(1000);
    };
    next_step();
    for (const char* key : {"j", "odiaeresis", "z", "x", "BackSpace", "Return"}) screen.press(key);
    next_step();
    screen.click(512 + 228, 384);
    screen.click(512, 384 + 240);
    next_step();
    screen.press("space");
    next_step();
    CHECK(std::array{screen.pixel(252, 384), screen.pixel(552, 384)} == std::array{0xFF8000U, 0x0040C0U});
    play_until([&] { return !session.running(); }, screen, study);
    CHECK(join(query(study, "SELECT answer FROM form_attempts WHERE answer != '' ORDER BY step").columns[0].levels()) ==
          "jöz, 8");
    for (const std::string& file : pictures) std::filesystem::remove(file);
    CHECK(run_stakes({"replay", study, "--session", "1", "--trial", "1", "--png", scratch / "frames"},
                     screen.environment())
              .status == 0);
    const Path first = std::ranges::min(std::set<Path>(std::filesystem::directory_iterator(scratch / "frames"), {}));
    const Bitmap shown =
        decode_pictures(std::array{StudyFile{"frame", "", std::make_shared<std::string>(contents(first))}}).at("frame");
    CHECK(shown.pixels.at(288UL * shown.width + 189) == 0xFFFF8000U);
}

TEST_CASE("a game pad's buttons arrive as presses") {
    const VirtualScreen screen;
    screen.adopt();
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    const Window window("test", Window::Mode::hidden);
    std::atomic<bool> heard = false;
    Input input(window, [&](const Press&) { heard = true; });
    SDL_JoystickSetVirtualButton(SDL_JoystickOpen(SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 0, 4, 0)),
                                 1, SDL_PRESSED);
    input.pump_until(heard);
    Tick tick;
    input.read(tick);
    CHECK(tick.presses.at(0).key == key_named("Button 2"));
}

TEST_CASE("triggers reach a serial port in order, after the scanner's key, and the patch lights with the dots") {
    const Scratch scratch;
    const std::string both = quick_study;
    const std::string study =
        scratch.study("s", "equipment = {triggers = true, photodiode = true, scanner_key = \"5\"}\n" +
                               both.substr(both.rfind("[[task]]")) + "earliest_switch = 2\n");
    VirtualScreen screen;
    Names environment = screen.environment();
    environment.push_back("XDG_CONFIG_HOME=" + scratch / "config");
    const Ended absent =
        run_stakes({"run", study, "--participant", "p01", "--pilot", "--port", "/dev/absent"}, environment);
    CHECK(absent.status == 2);
    CHECK_HAS(absent.err, "cannot open the trigger port /dev/absent");

    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    REQUIRE((grantpt(terminal) == 0 && unlockpt(terminal) == 0));
    environment.insert(environment.end(), {"LD_PRELOAD=" STAKES_BUILD "/libpseudo_serial.so",
                                           "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0"});
    Process session(stakes_command({"run", study, "--participant", "p01", "--pilot", "--port", ptsname(terminal)}),
                    environment);
    await_step(study, 0);
    for (const char* key : {"space", "space"}) {
        sleep_ms(500);
        screen.press(key);
    }
    CHECK(where(study).trial == 0);
    CHECK(screen.pixel(5, 5) == 0);
    screen.press("5");
    CHECK(eventually([&] { return screen.pixel(5, 5) == 0xFFFFFF; }));
    sleep_ms(50);
    screen.press("space");
    std::string bytes;
    // A session is complete at its last response, so wait for the closing page.
    CHECK(eventually([&] { return where(study).complete && where(study).task.empty(); }));
    for (char byte = 0; read(terminal, &byte, 1) == 1;) bytes += std::to_string(byte);
    // The key can come before the switch, after it, or while its frame is on the way to the screen.
    CHECK_MESSAGE(index_of(Names{"148128128128", "1248128128128", "1428128128128"}, bytes) >= 0, bytes);
    CHECK(count(study,
                "triggers JOIN key_presses ON event_ns = time_ns WHERE event = 'response' AND sent_ns > event_ns") ==
          1);
    CHECK(count(study, "triggers JOIN frames ON event_ns = flip_ns WHERE event = 'onset' AND frame = 1") == 4);
    CHECK(count(study,
                "triggers JOIN frames USING (session) JOIN sell_wait_trials USING (trial) WHERE event = 'switch' AND "
                "event_ns = flip_ns AND frame = switch_frame") >= 3);
    close(terminal);
}

TEST_CASE("kills at random moments lose, double and corrupt nothing") {
    const Killed killed = kill_sessions(10, 1);
    CHECK(join(killed.faults) == "");
    CHECK(killed.trials > 0);
}

TEST_SUITE_END();

}  // namespace
}  // namespace stakes
