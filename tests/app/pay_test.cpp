#include "app/lab/checking.hpp"
#include "app/lab/presets.hpp"
#include "engine/session/simulation.hpp"
#include "experiments/bandit/trial.hpp"
#include "experiments/sell_wait/trial.hpp"
#include "tests/support/check.hpp"

namespace stakes {
namespace {

constexpr int never_sells = 0;

// `decks` has a letter for each ten main trials. With none, it takes the deck on the left.
struct Scripted : Player {
    Scripted(std::string letters, int frame) : decks(std::move(letters)), sale_frame(frame) {}

    std::optional<Response> respond(const Step& step) override {
        if (const auto* draw = dynamic_cast<const bandit::Trial*>(&step))
            return Response{
                draw->key_for(decks.empty() ? draw->dealer().turn().decks[0] : decks.at((step.trial - 1) / 10) - 'A'),
                30};
        if (sale_frame == never_sells) return {};
        return dynamic_cast<const sell_wait::Trial&>(step).sell_on(sale_frame);
    }

    std::string decks;
    int sale_frame;
};

struct Worked {
    std::string name;  // of the preset
    std::string decks;
    int sale_frame;
    double pay;
};

// A segment of cards adds up to its mean times its length. Half of the markets start good, and all have switched by the
// last frame, so n sales on the first or the last frame earn n × (2.5 + 1) / 2 before costs.
TEST_CASE("each preset pays what was worked out by hand, in every condition and on either side") {
    const std::vector<Worked> worked{
        {"demo", "BA", 1, 1.56},                   // 80 + 70 ≥ 120 wins 1; 16 × 1.75 = 28 points at 0.02
        {"demo", "AA", 1, 0.56},                   // 30 + 70
        {"demo", "BB", never_sells, 0.24},         // 80 + 30; 28 − 179 × 8 × (0.009 + 0.002) = 12.248 points
        {"ratio-difference-1", "BBBBBAAA", 0, 5},  // 240 + 120 + 210 ≥ 550 wins 2, on a base of 3
        {"ratio-difference-1", "BBBAAAAA", 0, 3},  // 240 + 80 + 210
        {"ratio-difference-2", "ABABABAA", 0, 5},  // 7 × 70 + 30 ≥ 500
        {"ratio-difference-2", "ABABABBA", 0, 3},  // 6 × 70 + 2 × 30
        {"card-draws", "AAAAAAAB", 0, 5},          // 60 + 350, and ten cards of 6 or more, ≥ 450
        {"card-draws", "AAAAAAAA", 0, 3},          // 60 + 350 + 30
        {"sell-wait", "", 1, 12.20},               // 480 × 1.75 = 840 points at 0.005, on a base of 8
        {"sell-wait", "", never_sells, 9.84},      // 840 − 179 × 240 × (0.009 + 0.002) = 367.44 points
        {"iowa", "", 0, 3},                        // the rest pay only for taking part
        {"reversal", "", 0, 3},
        {"drifting", "", 0, 7},
        {"many-games", "", 0, 3},
        {"pairs", "", 0, 5},
    };
    for (const Preset& preset : presets()) CHECK_MESSAGE(index_of(names_of(worked), preset.name) >= 0, preset.name);
    for (const Worked& each : worked) {
        CAPTURE(each.name + ' ' + each.decks);
        const Study study = preset_study(lab(), each.name);
        Players players;
        for (const StudyTask& task : study.tasks)
            players[task.name] = std::make_unique<Scripted>(each.decks, each.sale_frame);
        for (const Condition& condition : study.conditions) {
            for (const int place : {0, 1})
                CHECK(simulate(study, {condition.name, place}, place, players).progress.pay == each.pay);
        }
    }
}

TEST_CASE("points pay at their rate before scale and shift, and a total that just meets the criterion wins") {
    const Study study = study_from(R"(pay.base = 1
task = [{type = "bandit", criterion = 100, bonus = 2, money_per_point = 0.05, scale = 10, shift = 80}])");
    for (const auto& [decks, pay] : {std::pair{"AA", 1 + 2 + 100 * 0.05}, {"AB", 1 + 60 * 0.05}}) {
        Players players;
        players["bandit"] = std::make_unique<Scripted>(decks, 0);
        CHECK(simulate(study, {"default", 0}, 1, players).progress.pay == pay);
    }
}

// Looks at every deck's next card, and takes the highest or the lowest.
struct Peeking : Player {
    explicit Peeking(double direction) : sign(direction) {}

    std::optional<Response> respond(const Step& step) override {
        const auto& draw = dynamic_cast<const bandit::Trial&>(step);
        const bandit::CardsOnOffer cards = draw.dealer().cards_if(0);
        return Response{draw.key_for(sign * cards[1].net > sign * cards[0].net ? 1 : 0), 30};
    }

    double sign;
};

TEST_CASE("the range of pay and the best play are those of the cards dealt") {
    for (const int seed : {1, 2, 3}) {
        const Study study = study_from(fmt::format("seed = {}\n", seed) + R"([[task]]
type = "bandit"
criterion = 103
money_per_point = 0.1
deck = [{means = [5], lengths = [20]}, {means = [5], lengths = [20]}])");
        const auto pay_of = [&](double sign) {
            Players players;
            players["bandit"] = std::make_unique<Peeking>(sign);
            return simulate(study, {"default", 0}, 1, players).progress.pay;
        };
        CHECK(pay_of(1) > 12.3);
        CHECK_HAS(overview_text(study), fmt::format("Pay: ${:.2f} to ${:.2f}.", pay_of(-1), pay_of(1)));
        CHECK_HAS(
            review(lab(), study, {}).sections[0].paragraphs[0],
            fmt::format("best play earns {:.0f} on the cards dealt, and 100 on their means", (pay_of(1) - 2) * 10));
    }
}

TEST_CASE("a market's range of pay is that of the best and the worst sales that its switches allow") {
    // Each first state is dealt the switches 2 to 3 and 4 to 5. At best: 10 + 10, then 10 − 1 and 10 − 3. At worst, on
    // the last frame 2 − 5 twice, and on the frame before the latest switch 2 − 1 and 2 − 3.
    const Study study = study_from(R"([[task]]
type = "sell_wait"
coherences = [0.4]
costs = [1]
trials_per_cell = 2
block_trials = 4
frames = 6
latest_switch = 5
good_reward = 10
bad_reward = 2
money_per_point = 1)");
    const Outline outline = study.tasks[0].settings->outline(1);
    CHECK(outline.most_pay == 36);
    CHECK(outline.least_pay == -6);
}

}  // namespace
}  // namespace stakes
