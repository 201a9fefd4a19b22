#include <rapidcheck.h>

#include "engine/session/forms.hpp"
#include "engine/session/journal.hpp"
#include "engine/session/loop.hpp"
#include "engine/session/replay.hpp"
#include "engine/store/store.hpp"
#include "stimuli/cards.hpp"
#include "stimuli/page.hpp"
#include "tests/support/check.hpp"
#include "tests/support/fake_display.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/process.hpp"

namespace stakes {
namespace {

using namespace std::string_literals;

Ended verify(const std::string& study) { return run_stakes({"replay", study, "--session", "1", "--verify"}); }

auto parts_of(const Tick& tick) {
    std::vector<Row> parts{{tick.frame, tick.situation.unfocused, tick.situation.unsaved, tick.situation.disk_trouble,
                            tick.situation.held, tick.situation.closed}};
    for (const Flip& flip : tick.flips) parts.push_back({flip.frame, flip.time_ns, name_of(flip.source)});
    for (const Press& press : tick.presses)
        parts.push_back(
            {static_cast<int>(press.key), press.time_ns, press.at.x, press.at.y, press.target.value_or(-1)});
    return parts;
}

TEST_CASE("every stimulus version of every task has a fixture, and it verifies") {
    std::vector<TaskType> types(lab().types().begin(), lab().types().end());
    types.push_back(form_type());
    for (const TaskType& type : types) {
        for (int version = 1; version <= type.stimulus_version; ++version) {
            const Path fixture = stimulus_fixture(type.name, version);
            CAPTURE(fixture.string());
            REQUIRE(std::filesystem::exists(fixture));
            const Scratch scratch;
            const std::string study = study_of_fixture(scratch, fixture);
            const Ended ended = verify(study);
            CHECK_MESSAGE(ended.status == 0, ended.out);
            if (version == type.stimulus_version) CHECK_HAS(ended.out, " frames and ");
            run_stakes({"upgrade", study});
            const std::string sql =
                fmt::format("SELECT DISTINCT stimulus_version FROM task_versions WHERE type = '{}'", type.name);
            CHECK(query(study, sql).row(0) == Row{version});
        }
    }
}

TEST_CASE("a newer stimulus version of the session's own task is refused") {
    const Scratch scratch;
    const std::string study = study_of_fixture(scratch, stimulus_fixture("bandit", 1));
    run_stakes({"upgrade", study});
    Database(data_file(study), false).script("UPDATE task_versions SET stimulus_version = 99 WHERE type = 'bandit'");
    CHECK_HAS(verify(study).err, "stimulus version 99 of bandit");
}

TEST_CASE("format 1 is verified by its other records, and says so") {
    for (const char* change :
         {"", "UPDATE bandit_attempts SET reward = reward + 1", "UPDATE sessions SET seed = seed + 1",
          "UPDATE step_frames SET signal_dots = signal_dots + 1 WHERE frame = 2",
          "UPDATE key_presses SET time_ns = time_ns + 1",
          "UPDATE form_attempts SET answer = '32' WHERE answer = '31'"}) {
        CAPTURE(std::string(change));
        const Scratch scratch;
        const std::string study = study_of_fixture(scratch, format_fixture(1));
        Database(data_file(study), false).script(change);
        CHECK_HAS(verify(study).out,
                  *change != '\0' ? "Mismatch" : "16 records match.\nIt has 1603 frames from data format 1");
    }
}

TEST_CASE("a scene's digest follows what the participant is given, and not its paint") {
    const auto drawn = [](std::string_view page, int turned, std::string_view face) {
        Scene scene;
        draw_page(scene, page, "Go on");
        for (const int position : {0, 1}) {
            const Symbol suit = Symbol::suit(position);
            draw_deck(scene, {position,
                              2,
                              beside_meter,
                              &suit,
                              position == 0 ? "F" : "J",
                              position == turned ? 1.0F : 0.0F,
                              {face}});
        }
        scene.dots = {{1, 2}, {3, 4}};
        return scene;
    };
    const Scene usual = drawn("Title\nGood left, bad right", 0, "7");
    Scene restyled = usual;
    restyled.background = rgb(0xFFFFFF);
    restyled.boxes.resize(1);
    restyled.targets[0].centre.x += 50;
    for (Label& label : restyled.labels) label = {.at = {5, 5}, .style = {.size = 9, .colour = rgb(0xFF0000)}};
    restyled.paint("❦", {}, {});
    CHECK(restyled.digest() == usual.digest());

    std::vector others{drawn("Title\nGood right, bad left", 0, "7"),
                       drawn("Title\nGood left, bad right", 1, "7"),
                       drawn("Title\nGood left, bad right", 0, "8"),
                       usual,
                       usual,
                       usual,
                       usual,
                       usual};
    others[3].dots[1].x = std::nextafter(3.0F, 4.0F);
    others[4].dot_diameter = 0.2F;
    others[5].event = Event::onset;
    others[6].patch_lit = true;
    others[7].write("Hint", {}, {});
    for (const Scene& other : others) CHECK(other.digest() != usual.digest());
}

TEST_CASE("a click replays as what it hit, wherever that is drawn today") {
    const Study study = study_from(quick_study);
    FakeDisplay display;
    display.act = [&](const Attempt& attempt, int frame, const Scene& scene) {
        if (attempt.type == "bandit" && frame == 3) display.press(Key::click, display.now(), {500, 380});
        if (attempt.type == "bandit" && frame == 9) display.press(Key::click, display.now(), scene.targets[1].centre);
        return false;
    };
    MemoryRecorder recorder;
    play(setup_of(study), display, recorder);
    CHECK(field(recorder.steps[0], "position") == Value(2));
    // As if the decks had lain elsewhere then, and the miss had been where one lies now.
    std::string moved;
    JournalWriter writer(moved);
    for (JournalReader reader(recorder.steps[0].journal); !reader.empty();) {
        writer.scene(reader.scene().value_or(0));
        Tick tick;
        reader.tick(tick);
        for (Press& press : tick.presses) press.at = deck_box(0, 2).centre;
        writer.tick(tick);
    }
    recorder.steps[0].journal = moved;
    CHECK(replay(setup_of(study), recorder.steps).mismatches == Names());
}

// The bytes are worked out by hand from docs/data.md: a number n is 2n, or -2n - 1 below 0, in groups of seven bits.
TEST_CASE("a journal has the documented bytes, in both of its versions") {
    const Tick tick{.frame = 3,
                    .presses = {{Key::space, 990}, {Key::click, 1001, {2, 0}, 2}},
                    .flips = {{1, 0, TimeSource::discarded}, {2, 1000, TimeSource::swap}},
                    .situation = {.unsaved = true, .held = true}};
    const std::string scene = "\x40\xD8\x04";                           // tag 32, digest 300
    const std::string start = "\x14\x06";                               // bits 2 + 8, three frames on
    const std::string flips = "\x04\x04\x00\x02\x04\xD0\x0F"s;          // two: 2 ago, lost; 1 ago, swap, at 1000
    const std::string key = "\x04\x58\x13\x00\x00"s;                    // two presses: key 44, 10 earlier
    const std::string click = "\x80\x08\x16\x80\x80\x80\x80\x08\x00"s;  // 512, 11 later, at 0x40000000 and 0
    const std::string body = scene + start + flips + key + click;
    std::string written;
    JournalWriter writer(written);
    writer.scene(300);
    writer.tick(tick);
    CHECK(written == "\x04" + body + "\x04");

    const std::string first_version = "\x02" + body;
    JournalReader reader(first_version);
    CHECK_FALSE(reader.scene().has_value());
    Tick read;
    reader.tick(read);
    Tick without_target = tick;
    without_target.presses[1].target.reset();
    CHECK(parts_of(read) == parts_of(without_target));
    CHECK(reader.empty());
    CHECK_REFUSED(JournalReader("\x06"), "impossible entry");
}

TEST_CASE("any ticks and scenes come back from a journal as they went in") {
    CHECK(rc::check([](std::uint64_t seed) {
        Random random(seed, "ticks");
        const auto time = [&] { return static_cast<Nanoseconds>(random.bits()) << random.below(28); };
        const auto coin = [&] { return random.below(2) == 0; };
        std::vector<Tick> ticks(20);
        std::vector<std::uint32_t> digests;
        std::string bytes;
        JournalWriter writer(bytes);
        int frame = 0;
        for (Tick& tick : ticks) {
            frame += random.between(1, 300);
            tick = {.frame = frame, .situation = {coin(), coin(), coin(), coin(), coin()}};
            while (coin())
                tick.flips.push_back({random.below(frame), time(), static_cast<TimeSource>(random.between(1, 4))});
            while (coin()) tick.presses.push_back({button_key(random.below(most_buttons)), time()});
            if (coin()) tick.presses.push_back({Key::click, time(), {random.unit(), -random.unit()}, random.below(9)});
            writer.scene(digests.emplace_back(random.bits()));
            writer.tick(tick);
        }
        JournalReader reader(bytes);
        for (std::size_t at = 0; at < ticks.size(); ++at) {
            RC_ASSERT(reader.scene() == digests[at]);
            Tick read;
            reader.tick(read);
            RC_ASSERT(parts_of(read) == parts_of(ticks[at]));
        }
        RC_ASSERT(reader.empty());
    }));
}

}  // namespace
}  // namespace stakes
