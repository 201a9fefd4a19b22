#include "engine/store/safety.hpp"
#include "tests/support/check.hpp"
#include "tests/support/virtual_screen.hpp"

namespace stakes {
namespace {

TEST_CASE("the console makes a study, edits it, pilots it and shows its results" * doctest::test_suite("window")) {
    const Scratch scratch;
    const std::string study = scratch / "Stakes/my-study";
    scratch.write("stakes/machine.toml", "recent_studies = [\"/absent\"]");  // so that it opens on Start
    VirtualScreen screen(0, {1366, 768});
    Names environment = screen.environment();
    environment.insert(environment.end(), {"HOME=" + scratch / "", "XDG_CONFIG_HOME=" + scratch / ""});
    Process console(stakes_command({}), environment);
    const auto on_page = [&](int index) {
        return eventually([&] { return screen.pixel(160, 122 + 38 * index) == 0x006BA8; });
    };
    const auto go_to = [&](int index) {
        screen.click(60, 122 + 38 * index);
        screen.click(60, 600);  // away, so that the entry is not drawn as hovered
        return on_page(index);
    };
    REQUIRE(on_page(0));

    screen.click(273, 526);  // Make the study
    REQUIRE(on_page(1));
    const std::string original = contents(study + "/study.toml");
    screen.click(480, 183);  // Trials
    for (const char* key : {"End", "BackSpace", "BackSpace", "3"}) {
        sleep_ms(150);
        screen.press(key, 100);
    }
    screen.click(380, 35);  // Save
    CHECK(eventually(
        [&] { return contents(study + "/study.toml") == replace_all(original, "\ntrials = 20\n", "\ntrials = 3\n"); }));

    // The console follows an edit made outside, which here makes the pilot short.
    write_file(study + "/study.toml", quick_study);
    REQUIRE(go_to(3));
    screen.click(392, 223);  // Pilot
    screen.click(430, 310);  // Start
    await_step(study, 0);
    play_until([&] { return !study_is_locked(study); }, screen, study);
    REQUIRE(eventually([&] { return std::filesystem::exists(study + "/report.html"); }, 120));
    CHECK(query(study, "SELECT 1 FROM sessions WHERE participant LIKE '%-pilot01' AND kind = 'pilot' AND trials = 8")
              .rows() == 1);

    REQUIRE(go_to(5));
    // Deck A's swatch, in the legend of the first figure.
    CHECK(eventually([&] {
        for (int y = 250; y < 600; y += 4) {
            if (screen.pixel(234, y) == 0x0072B2) return true;
        }
        return false;
    }));
}

}  // namespace
}  // namespace stakes
