#include <rapidcheck.h>

#include <regex>

#include "engine/session/forms.hpp"
#include "engine/session/replay.hpp"
#include "tests/support/check.hpp"
#include "tests/support/fake_display.hpp"

namespace stakes {
namespace {

struct Typed {
    std::optional<std::string> answer;
    std::string shown;  // on the last frame
};

// Types each character, where < is Backspace and ^ shifts the next, and then Enter.
Typed typing(const std::string& settings, const std::string& characters,
             const std::map<Key, std::string>& layout = {}) {
    const Study study = study_from(fmt::format("question = [{{{}}}]\ntask = [{{type = \"bandit\"}}]", settings));
    FakeDisplay display;
    Typed typed;
    display.act = [&](const Attempt& attempt, int frame, const Scene& scene) {
        for (const char letter : frame == 20 ? characters : "") {
            const Key key = letter == '<' ? Key::backspace : letter == ' ' ? Key::space : key_named({&letter, 1});
            display.press(letter == '^'   ? Key::shifted
                          : letter == '#' ? Key::keypad_point
                          : letter == '=' ? static_cast<Key>(46)
                                          : key,
                          display.now());
        }
        if (frame == 22) display.press(Key::enter, display.now());
        if (attempt.phase == form::demographics) typed.shown = scene.letters;
        display.situation.closed = display.frame() > 30;
        return true;
    };
    SessionSetup setup = setup_of(study);
    setup.apparatus.key_labels = layout;
    MemoryRecorder recorder;
    play(setup, display, recorder);
    CHECK(replay(setup, recorder.steps).mismatches == Names());
    if (!recorder.records().empty()) typed.answer = field(recorder.records()[0], "answer").text();
    return typed;
}

TEST_CASE("a question for a whole number shows anything else that is typed, objects, and waits") {
    for (const char* characters : {"7.5", "7,5", "-5", "1E1", "2 5", "3O", "1/2", "7."}) {
        const Typed typed = typing("", characters);
        CHECK_MESSAGE(!typed.answer, characters);
        CHECK_HAS(typed.shown, characters);
        CHECK_HAS(typed.shown, "This needs a whole number from 0 to 120");
    }
    CHECK_HAS(typing("", "1=2").shown, "1?2");
    CHECK_HAS(typing("max = 999999", "1234567").shown, "1234567This needs");
    CHECK(typing("", "7.5<<").answer == "7");
    CHECK(typing("", " 25 ").answer == "25");
    CHECK(typing("", "").answer == "Prefer not to say");
}

TEST_CASE("a question takes decimals and negative numbers if it says so, with a point or a comma on any layout") {
    for (const char* characters : {"7.5", "7,5", "7#5"}) CHECK(typing("decimals = 2", characters).answer == "7.5");
    CHECK(typing("min = 0.5", "0.5").answer == "0.5");
    CHECK(typing("max = 99999", "02139").answer == "02139");
    CHECK(typing("min = -3, max = 3", "-2").answer == "-2");
    CHECK(typing("decimals = 1", "7E5", {{key_named("E"), "."}, {key_named("."), "V"}}).answer == "7.5");
    CHECK_HAS(typing("decimals = 1", "7.5", {{key_named("."), "V"}}).shown, "7V5");
    CHECK_HAS(typing("decimals = 2, max = 5000", "1,000").shown, "in steps of 0.01");
    CHECK_REFUSED(typing("min = 0.25, decimals = 1", ""), "decimals is fewer than min or max has");
}

TEST_CASE("a symbol on a digit's key is no digit, whichever of the two needs Shift") {
    CHECK_HAS(typing("", "5^5").shown, "5?This needs");
    CHECK_HAS(typing("decimals = 1", "7^.5").shown, "7?5");
    const std::map<Key, std::string> french{{key_named("Q"), "A"}, {key_named(","), ";"}};
    CHECK(typing("min = -9.5", "6^5^,^2", french).answer == "-5.2");
    CHECK_HAS(typing("", "5", french).shown, "?This needs");
    CHECK(typing("", "^2", {{key_named("2"), "ě"}}).answer == "2");
}

TEST_CASE("whatever is typed, the answer is that very number or there is none") {
    CHECK(rc::check([] {
        const auto characters = *rc::gen::resize(
            5, rc::gen::nonEmpty(rc::gen::container<std::string>(rc::gen::elementOf(std::string("011257.-E")))));
        const bool allowed =
            std::regex_match(characters, std::regex(R"(-?(\d+\.?\d?|\.\d))")) && std::abs(std::stod(characters)) <= 500;
        const Typed typed = typing("min = -500, max = 500, decimals = 1", characters);
        RC_ASSERT(typed.answer.has_value() == allowed);
        if (allowed) RC_ASSERT(std::stod(typed.answer.value_or("")) == std::stod(characters));
    }));
}

}  // namespace
}  // namespace stakes
