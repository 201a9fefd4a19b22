#include <rapidcheck.h>
#include <numeric>

#include "app/lab/checking.hpp"
#include "app/lab/presets.hpp"
#include "engine/session/journal.hpp"
#include "engine/session/replay.hpp"
#include "experiments/bandit/reach.hpp"
#include "stimuli/cards.hpp"
#include "tests/support/check.hpp"
#include "tests/support/fake_display.hpp"

namespace stakes::bandit {
namespace {

std::vector<Attempt> played(const Study& study, const std::string& condition, int place,
                            const std::function<int(int trial)>& position, int deal = 1) {
    FakeDisplay display;
    display.act = [&](const Attempt& attempt, int frame, const Scene&) {
        if (attempt.trial > 0 && frame == 3) display.press(button_key(position(attempt.trial)), display.now());
        return attempt.trial > 0;
    };
    MemoryRecorder recorder;
    SessionSetup setup = setup_of(study);
    setup.assignment = {condition, place, deal};
    play(setup, display, recorder);
    return recorder.finished("bandit");
}

TEST_CASE(
    "following the better deck in Experiment 1 earns 570, on the same cards in every condition and on either side") {
    const Study study = preset_study(lab(), "ratio-difference-1");
    Names left_decks;
    for (const int place : {0, 1}) {
        const bool a_is_left =
            left_decks.emplace_back(
                field(played(study, "control", place, [](int) { return 0; })[0], "choice").text()) == "A";
        const auto better = [&](int trial) { return (trial > 50) == a_is_left ? 0 : 1; };
        const auto control = played(study, "control", place, better);
        const auto distance = played(study, "distance", place, better);
        const auto ratio = played(study, "ratio", place, better);
        CHECK(field(control.back(), "total").number() == 570);
        CHECK(field(distance.back(), "total").number() == 6970);
        CHECK(field(ratio.back(), "total").number() == 5700);
        for (int at = 0; at < 80; ++at) {
            CHECK(field(distance[at], "reward").number() == field(control[at], "reward").number() + 80);
            CHECK(field(ratio[at], "reward").number() == field(control[at], "reward").number() * 10);
            CHECK(field(ratio[at], "optimal").whole() == 1);
            CHECK(field(ratio[at], "side").text() == (better(at + 1) == 0 ? "left" : "right"));
        }
    }
    CHECK(left_decks[0] != left_decks[1]);
    CHECK_HAS(study.conditions[1].tasks[0]->any_outline().description[0], "cards from 81 to 90; bonus at 6950");
    CHECK(reach_of(design_of(*preset_study(lab(), "ratio-difference-2").tasks[0].settings), 1).best_expected == 560);
}

TEST_CASE("each later visit has other cards and sides than the last, and the same as everyone else's") {
    for (const char* preset : {"ratio-difference-1", "card-draws"}) {
        const Study study = preset_study(lab(), preset);
        const auto seen = [&](int place, int deal, int position) {
            const auto trials = played(
                study, study.conditions[0].name, place, [&](int) { return position; }, deal);
            Numbers cards;
            for (const Attempt& trial : trials) cards.push_back(field(trial, "reward").number());
            return std::pair(field(trials[0], "choice").text(), cards);
        };
        for (const int deal : {2, 3}) {
            const auto [deck, cards] = seen(0, deal, 0);
            const auto [deck_before, cards_before] = seen(0, deal - 1, 1);
            CHECK(deck == deck_before);
            CHECK(cards != cards_before);
            CHECK(std::ranges::is_permutation(cards, cards_before));
            CHECK(seen(1, deal, 1) == std::pair(deck, cards));
        }
    }
}

TEST_CASE("every segment averages its mean exactly, in whole cards within the range and the spread") {
    CHECK(rc::check([](std::uint64_t seed) {
        Design design;
        design.trials = *rc::gen::inRange(1, 60);
        design.reward_min = -6;
        design.spread = *rc::gen::inRange(0, 9);
        const int sum = *rc::gen::inRange(-6 * design.trials, 10 * design.trials + 1);
        const double mean = static_cast<double>(sum) / design.trials;
        design.decks = {{"A", {mean}, {static_cast<double>(design.trials)}}};
        const Numbers cards = Schedule(design, seed).cards(0);
        RC_ASSERT(std::accumulate(cards.begin(), cards.end(), 0.0) == sum);
        for (const double card : cards)
            RC_ASSERT(card == std::round(card) && card >= -6 && card <= 10 &&
                      std::abs(card - mean) < design.spread + 1);
    }));
}

// Tries every way to spread the draws that are left over the decks from `deck` on.
double best_by_brute_force(const std::vector<Numbers>& decks, const Draws& draws, int left, std::size_t deck = 0) {
    if (deck == decks.size()) return left == 0 ? 0 : -infinity;
    double best = best_by_brute_force(decks, draws, left, deck + 1);
    double earned = 0;
    for (int taken = 1; taken <= left; ++taken) {
        earned += decks[deck][draws[deck] + taken - 1];
        best = std::max(best, earned + best_by_brute_force(decks, draws, left - taken, deck + 1));
    }
    return best;
}

TEST_CASE("by draw, a choice is optimal exactly when trying every future says so") {
    CHECK(rc::check([](std::uint64_t seed) {
        Random random(seed, "decks");
        Design design;
        design.schedule = "draw";
        design.decks.assign(random.between(2, 8), {});
        design.trials = std::max(8, 100 / (design.deck_count() - 1) - 10);
        const int longest_run = random.between(1, design.trials / 2);
        std::vector<Numbers> tenths;
        for (Deck& deck : design.decks) {
            deck.lengths = {1};
            Numbers& own = tenths.emplace_back();
            while (std::ssize(own) < design.trials)
                own.resize(own.size() + random.between(1, longest_run), random.between(-3, 6));
            for (const double card : own) deck.cards.push_back(card / 10);  // so that ties must survive rounding
        }
        Schedule schedule(design, seed);
        Draws draws{};
        const double most = best_by_brute_force(tenths, draws, design.trials);
        RC_ASSERT(std::abs(10 * schedule.best_expected_total() - most) < 1e-9);
        RC_ASSERT(std::abs(10 * reach_of(design, seed).best.total - most) < 1e-9);
        for (int left = design.trials; left > 0; --left) {
            const int deck = random.below(design.deck_count());
            const bool claimed = schedule.keeps_best(deck, draws);
            const double best = best_by_brute_force(tenths, draws, left);
            const double card = tenths[deck][draws[deck]++];
            RC_ASSERT(claimed == (card + best_by_brute_force(tenths, draws, left - 1) == best));
        }
    }));
}

TEST_CASE("a press from before the decks appeared is no response, and the time runs from their flip") {
    const Study study = study_from(quick_study);
    for (int lag = 0; lag <= 4; ++lag) {
        FakeDisplay display;
        display.lag = lag;
        display.report_delay = 3;
        display.act = [&](const Attempt& attempt, int frame, const Scene&) {
            if (attempt.task == "bandit" && frame == 0) {
                display.press(key_named("F"), display.flip_ns() - 1'000'000);
                display.press(Key::click, display.flip_ns() + 2'000'000, {480, 0});
                display.press(Key::click, display.flip_ns() + 20'000'000, deck_box(1, 2).centre);
            }
            return attempt.task == "bandit";
        };
        MemoryRecorder recorder;
        play(setup_of(study), display, recorder);
        for (const Attempt& trial : recorder.finished("bandit")) {
            CHECK(field(trial, "side").text() == "right");
            CHECK(field(trial, "rt_ms").number() == 20);
            CHECK(std::ranges::count(trial.presses, true, &KeyPress::accepted) == 1);
        }
    }
}

TEST_CASE("a card's face stays hidden until its record is on the disk") {
    const Study study = study_from(quick_study);
    FakeDisplay display;
    int first_seen = 0;
    display.act = [&](const Attempt&, int, const Scene& scene) {
        display.situation.unsaved = display.frame() < 100;
        if (scene.patch_lit && first_seen == 0) first_seen = display.frame();
        return false;
    };
    MemoryRecorder recorder;
    play(setup_of(study), display, recorder);
    CHECK(first_seen == 101);
}

TEST_CASE("a failing disk keeps the card hidden behind a notice, until it is saved and the participant is back") {
    const Study study = study_from(quick_study);
    FakeDisplay display;
    int first_seen = 0;
    display.act = [&](const Attempt& attempt, int, const Scene& scene) {
        const int frame = display.frame();
        display.situation.unsaved = display.situation.disk_trouble = !attempt.record.empty() && frame < 400;
        if (frame == 399) CHECK_HAS(scene.letters, "disk is full");
        if (frame == 499) CHECK_HAS(scene.letters, "Nothing is lost");
        if (frame == 300 || frame == 500) display.press(Key::space, display.now());
        if (scene.patch_lit && first_seen == 0) first_seen = frame;
        return false;
    };
    MemoryRecorder recorder;
    CHECK(play(setup_of(study), display, recorder).trials == 8);
    CHECK(first_seen == 501);
    CHECK(replay(setup_of(study), recorder.steps, nullptr).mismatches.empty());
}

TEST_CASE("a sitting of stimulus version 1, whose cards did not wait for a failing disk, still verifies") {
    const Study study = study_from(quick_study);
    SessionSetup setup = setup_of(study);
    setup.versions = {{"form", 1}};
    FakeDisplay display;
    display.act = [&](const Attempt& attempt, int, const Scene&) {
        display.situation.disk_trouble = attempt.step == 1 && !attempt.record.empty();
        return false;
    };
    MemoryRecorder recorder;
    play(setup, display, recorder);
    // Mark those ticks as unsaved, as that version's recorder did.
    std::string rewritten;
    JournalWriter writer(rewritten);
    for (JournalReader reader(recorder.steps[0].journal); !reader.empty();) {
        writer.scene(reader.scene().value_or(0));
        Tick tick;
        reader.tick(tick);
        tick.situation.unsaved = tick.situation.disk_trouble;
        writer.tick(tick);
    }
    recorder.steps[0].journal = rewritten;
    CHECK(replay(setup, recorder.steps, nullptr).mismatches.empty());
    CHECK_FALSE(replay(setup_of(study), recorder.steps, nullptr).mismatches.empty());
}

TEST_CASE("eight decks lie apart on the canvas, and an unreachable bonus is warned of") {
    for (int count = 2; count <= 8; ++count) {
        for (int position = 0; position < count; ++position) {
            const Box box = deck_box(position, count);
            CHECK((box.centre.x - box.width / 2 > -512 && box.centre.x + box.width / 2 < 260));
            for (int other = 0; other < position; ++other)
                CHECK_FALSE(deck_box(other, count).contains({box.centre.x - box.width / 2 - 10, box.centre.y}));
        }
    }
    Study study = preset_study(lab(), "ratio-difference-2");
    CHECK(review(lab(), study, {}).headlines.empty());
    dynamic_cast<Design&>(*study.conditions[0].tasks[0]).criterion = 550;
    CHECK_HAS(join(review(lab(), study, {}).headlines), "out of reach");
}

}  // namespace
}  // namespace stakes::bandit
