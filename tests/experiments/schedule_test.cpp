#include <rapidcheck.h>

#include <set>

#include "engine/core/random.hpp"
#include "engine/model/statistics.hpp"
#include "experiments/bandit/reach.hpp"
#include "stimuli/meter.hpp"
#include "stimuli/symbols.hpp"
#include "tests/support/bandits.hpp"
#include "tests/support/check.hpp"

namespace stakes::bandit {
namespace {

// Every turn, for someone who draws as `choose` says.
std::vector<Turn> turns_of(const Design& design, std::uint64_t seed,
                           const std::function<int(Dealer&)>& choose = nullptr) {
    std::vector<Turn> turns;
    for (Dealer dealer(design, seed); !dealer.done();) {
        const Turn& turn = turns.emplace_back(dealer.turn());
        dealer.take(choose ? choose(dealer) : turn.forced >= 0 ? turn.forced : turn.decks[0]);
    }
    return turns;
}

double share_of(const Numbers& cards, double card) {
    return static_cast<double>(std::ranges::count(cards, card)) / static_cast<double>(cards.size());
}

TEST_CASE("the normal draws of stimuli follow the normal distribution, into its tails") {
    Random random(1, "normal");
    Sample draws(400'000);
    for (double& draw : draws) draw = random.portable_normal();
    std::ranges::sort(draws);
    double widest = 0;
    for (std::size_t at = 0; at < draws.size(); ++at)
        widest =
            std::max(widest, std::abs(std::erfc(-draws[at] / std::sqrt(2)) / 2 - static_cast<double>(at) / 400'000));
    CHECK(widest < 1.63 / std::sqrt(400'000));  // Kolmogorov's bound at 1%
    CHECK_NEAR(std::ranges::count_if(draws, [](double draw) { return std::abs(draw) > 3; }), 1080, 110);
}

TEST_CASE("cards come with their stated chances, independently of the other deck, and exactly so where that is asked") {
    CHECK(rc::check([](std::uint64_t seed) {
        const int tenths = *rc::gen::inRange(1, 8);
        const Numbers chances{tenths / 10.0, 0.2, (8 - tenths) / 10.0};
        Design design;
        design.trials = 4000;
        design.decks = {{.name = "A", .cards = {1, 5, 9}, .chances = chances},
                        {.name = "B", .cards = {1, 5, 9}, .chances = chances},
                        {.name = "C", .cards = {1, 5, 9}, .chances = chances, .exact_in = 20}};
        const Schedule schedule(design, seed);
        for (int at = 0; at < 3; ++at) {
            RC_ASSERT(std::abs(share_of(schedule.cards(0), 1 + 4 * at) - chances[at]) < 4.5 * std::sqrt(0.25 / 4000));
            for (auto run = schedule.cards(2).begin(); run != schedule.cards(2).end(); run += 20)
                RC_ASSERT(std::count(run, run + 20, 1 + 4 * at) == std::lround(20 * chances[at]));
        }
        RC_ASSERT(std::abs(correlation(schedule.cards(0), schedule.cards(1))) < 4.5 / std::sqrt(4000));
        RC_ASSERT(std::abs(schedule.means(0)[7] - (chances[0] + 1 + 9 * chances[2])) < 1e-9);
    }));
}

TEST_CASE("chances change from stretch to stretch, and from one kind of game to another") {
    const Design volatile_design = bandit_design(
        "trials = 60\nreward_min = 0\nreward_max = 1\nrestart = true\n"
        "deck = [{cards = [1, 0], chances = [0.75, 0.25, 0.2, 0.8], lengths = [20, 20], exact_in = 20}, {cards = [1, "
        "0], chances = [0.5, 0.5]}]");
    const Schedule schedule(volatile_design, 1);
    for (const auto& [first, wins] : {std::pair{0, 15}, {20, 4}, {40, 15}}) {
        CHECK(total_of(std::span(schedule.cards(0)).subspan(first, 20)) == wins);
        CHECK(schedule.means(0)[first] == wins / 20.0);
    }
    const Design by_game = bandit_design(
        "trials = 10\ngames = 2\nreward_min = 0\ndeck = [{cards = [0, 10], chances = [0.5, 0.5], exact_in = 10}, "
        "{cards = [10, 0], chances = [0.5, 0.5], exact_in = 10}]\n"
        "game = [{means = [9, 2]}, {means = [3, 6]}]");
    std::set<std::pair<double, double>> totals;
    for (const int game : {0, 1})
        totals.emplace(total_of(Schedule(by_game, 1, game).cards(0)), total_of(Schedule(by_game, 1, game).cards(1)));
    CHECK(totals == std::set<std::pair<double, double>>{{90, 20}, {30, 60}});
}

TEST_CASE("neither a side nor a suit gives the better deck away from one game to the next") {
    const Design design = bandit_design("trials = 1\ngames = 1000\ndeck = [{means = [8]}, {means = [3]}]");
    Sample on_left;
    for (Dealer dealer(design, 1); !dealer.done(); dealer.take(0)) {
        on_left.push_back(dealer.turn().decks[0] == 0 ? 1 : 0);
        CHECK(dealer.usual_place(0) == 1 - on_left.back());
    }
    CHECK_NEAR(mean(on_left), 0.5, 0.06);
    CHECK_NEAR(correlation(std::span(on_left).first(999), std::span(on_left).last(999)), 0, 0.11);
}

TEST_CASE("normal cards have their segment's mean and their SD, are whole, and stay in the range") {
    CHECK(rc::check([](std::uint64_t seed) {
        const double sd = *rc::gen::inRange(2, 12);
        Design design = bandit_design(
            "trials = 4000\nreward_min = -100\nreward_max = 100\ndeck = [{means = [-20, 30], lengths = [2000, 2000], "
            "sd = 1}, {means = [90], sd = 9}]");
        design.decks[0].sd = sd;
        const Schedule schedule(design, seed);
        const Summary late = summarise(std::span(schedule.cards(0)).last(2000));
        RC_ASSERT(std::abs(mean(std::span(schedule.cards(0)).first(2000)) + 20) < 4.5 * sd / std::sqrt(2000));
        RC_ASSERT(std::abs(late.mean - 30) < 4.5 * sd / std::sqrt(2000));
        RC_ASSERT(std::abs(late.sd - std::sqrt(sd * sd + 1.0 / 12)) < 4.5 * sd / std::sqrt(4000));
        RC_ASSERT(std::ranges::all_of(schedule.cards(1), is_whole) && std::ranges::max(schedule.cards(1)) == 100);
        RC_ASSERT(std::abs(mean(schedule.cards(1)) - schedule.expected(1)[0]) < 4.5 * 9 / std::sqrt(4000));
        RC_ASSERT(schedule.expected(1)[0] == 89.396);  // by numerical integration
    }));
}

TEST_CASE("drifting follows Daw's walk, and many-games has Gershman's variances") {
    const Design drifting = preset_design("drifting");
    Sample first;
    Sample before;
    Sample steps;
    Sample noise;
    for (std::uint64_t seed = 0; seed < 500; ++seed) {
        const Schedule schedule(drifting, seed);
        for (int deck = 0; deck < 4; ++deck) {
            const Numbers& means = schedule.means(deck);
            first.push_back(means[0]);
            for (int trial = 1; trial < 300; ++trial) {
                steps.push_back(means[trial] - (0.9836 * before.emplace_back(means[trial - 1]) + 0.0164 * 50));
                if (std::abs(means[trial] - 50) < 25) noise.push_back(schedule.cards(deck)[trial] - means[trial]);
            }
            CHECK((std::ranges::min(schedule.cards(deck)) >= 1 && std::ranges::max(schedule.cards(deck)) <= 100));
        }
    }
    CHECK_NEAR(mean(first), 50, 1.1);
    CHECK_NEAR(summarise(first).sd, 15.5, 0.8);
    CHECK_NEAR(mean(steps), 0, 0.012);
    CHECK_NEAR(summarise(steps).sd, 2.8, 0.01);
    CHECK_NEAR(correlation(before, steps), 0, 0.004);  // 0.09 without the pull
    CHECK_NEAR(summarise(noise).sd, std::sqrt(16 + 1.0 / 12), 0.015);

    const Design games = preset_design("many-games");
    std::array<Sample, 2> means;
    noise.clear();
    for (int game = 0; game < 4000; ++game) {
        const Schedule schedule(games, game / 20, game % 20);
        for (const int deck : {0, 1}) means.at(deck).push_back(schedule.means(deck)[9]);
        for (const double card : schedule.cards(0)) noise.push_back(card - means[0].back());
    }
    CHECK(std::ranges::all_of(means[0], is_whole));
    CHECK_NEAR(std::pow(summarise(means[1]).sd, 2), 100, 7);
    CHECK_NEAR(correlation(means[0], means[1]), 0, 0.05);
    CHECK_NEAR(std::pow(summarise(noise).sd, 2), 10 + 1.0 / 12, 0.25);
}

TEST_CASE("a drifting chance stays from 0 to 1, and the cards follow it") {
    const Design design = bandit_design(
        "trials = 10000\nreward_min = 0\nreward_max = 1\ndrift.sd = 0.05\ndeck = [{cards = [1, 0], chances = [0.5, "
        "0.5]}, {cards = [0, 1], chances = [0.5, 0.5]}]");
    const Schedule schedule(design, 1);
    for (const int deck : {0, 1}) {
        const Numbers& chances = schedule.means(deck);
        CHECK((std::ranges::min(chances) >= 0 && std::ranges::min(chances) < 0.02 && std::ranges::max(chances) <= 1));
        Sample surprises;
        for (int trial = 0; trial < 10'000; ++trial) surprises.push_back(schedule.cards(deck)[trial] - chances[trial]);
        CHECK_NEAR(mean(surprises), 0, 0.015);
        CHECK_NEAR(correlation(surprises, chances), 0, 0.035);
    }
}

TEST_CASE(
    "every ten Iowa cards net 250 or lose it, a deck waits to be drawn from and starts again, and only C and D are "
    "optimal") {
    const Design design = preset_design("iowa");
    for (int deck = 0; deck < 4; ++deck) {
        Dealer dealer(design, 1);
        std::vector<Card> cards;
        for (dealer.take(3 - deck); !dealer.done(); dealer.take(deck)) {
            CHECK(dealer.is_optimal(deck) == (deck >= 2));
            cards.push_back(dealer.cards_if(deck).at(deck));
            CHECK(cards.back().net + cards.back().loss == (deck < 2 ? 100 : 50));
        }
        for (int ten = 0; ten < 9; ++ten) {
            double net = 0;
            for (const Card& card : std::span(cards).subspan(10UL * ten, 10)) net += card.net;
            CHECK(net == (deck < 2 ? -250 : 250));
        }
        CHECK(std::ranges::equal(std::span(cards).first(40), std::span(cards).subspan(40, 40)));
        CHECK(cards[8].loss == std::array{250, 1250, 50, 0}.at(deck));
    }
}

TEST_CASE("listed cards are optimal by the mean of their list, or of the stretches that lengths gives") {
    for (const auto& [lengths, wanted] : {std::pair{"[]", "BBBB"}, {"[2]", "AABB"}, {"[1]", "ABBB"}}) {
        const Design design = bandit_design(fmt::format(
            "trials = 4\ndeck = [{{cards = [10, 3, 1, 2], lengths = {}}}, {{cards = [5, 5, 5, 5]}}]", lengths));
        std::string best;
        turns_of(design, 1, [&](Dealer& dealer) { return (best += dealer.is_optimal(0) ? 'A' : 'B', 0); });
        CHECK(best == wanted);
    }
}

TEST_CASE(
    "in reversal, the pattern chosen first wins 7 of each 10 until trial 40, and lies on each side half of the time") {
    const Design design = preset_design("reversal");
    CHECK(rc::check([&](std::uint64_t seed, bool second) {
        const int kept = second ? 1 : 0;
        std::array<int, 8> wins{};
        const std::vector<Turn> turns = turns_of(design, seed, [&](Dealer& dealer) {
            RC_ASSERT(dealer.is_optimal(kept) == (dealer.played() < 40));
            wins.at(dealer.played() / 10) += dealer.cards_if(kept).at(kept).net > 0 ? 1 : 0;
            return kept;
        });
        RC_ASSERT((wins == std::array{7, 7, 7, 7, 3, 3, 3, 3}));
        RC_ASSERT(std::ranges::count_if(turns, [](const Turn& turn) { return turn.decks[0] == 0; }) == 40);
    }));
}

TEST_CASE(
    "by criterion, each stage takes 10 to 15 correct choices, of which 0 to 4 lose, and a wrong choice always loses") {
    const Design design = bandit_design(
        "trials = 300\ngames = 3\nrestart = true\nreward_min = -1\nreward_max = 1\ndeck = [{cards = [1]}, {cards = "
        "[-1]}]\n"
        "reversal = {correct = [10, 15], misleading = [0, 4], stages = 10}");
    std::set<std::pair<int, int>> met;
    CHECK(rc::check([&](std::uint64_t seed) {
        Random random(seed, "slips");
        std::map<std::pair<int, int>, std::pair<int, int>> stages;  // correct choices, and those that lost
        turns_of(design, seed, [&](Dealer& dealer) {
            const int best = dealer.turn().stage % 2;
            const int deck = random.below(5) == 0 ? 1 - best : best;
            const bool lost = dealer.cards_if(deck).at(deck).net < 0;
            RC_ASSERT(dealer.is_optimal(deck) == (deck == best) && (lost || deck == best));
            auto& [correct, misled] = stages[{dealer.turn().game, dealer.turn().stage}];
            correct += deck == best ? 1 : 0;
            misled += deck == best && lost ? 1 : 0;
            return deck;
        });
        RC_ASSERT(stages.size() == 30U);
        for (const auto& [stage, counts] : stages) met.insert(counts);
    }));
    CHECK(met.size() == 30);
    CHECK((*met.begin() == std::pair(10, 0) && *met.rbegin() == std::pair(15, 4)));

    const Design in_a_row =
        bandit_design("trials = 12\nreversal = {correct = 3, in_a_row = true}\ndeck = [{means = [7]}, {means = [3]}]");
    const std::vector<Turn> turns = turns_of(in_a_row, 1, [](Dealer& dealer) { return dealer.played() == 2 ? 1 : 0; });
    CHECK((turns[5].stage == 0 && turns[6].stage == 1));
}

TEST_CASE("pairs offers each pair 12 times each way round in every game, and then all 28 pairings twice each way") {
    const Design design = preset_design("pairs");
    CHECK(rc::check([&](std::uint64_t seed) {
        std::map<std::tuple<int, bool, int, int>, int> counts;
        const std::vector<Turn> turns = turns_of(design, seed);
        for (const Turn& turn : turns) {
            ++counts[{turn.game, turn.transfer, turn.decks.at(0), turn.decks.at(1)}];
            const bool complete = turn.decks[0] / 2 % 2 == 1;
            RC_ASSERT(turn.feedback == (turn.transfer ? Feedback::none
                                        : complete    ? Feedback::complete
                                                      : Feedback::chosen));
            RC_ASSERT((turn.transfer ? turn.game == 3 : turn.decks[0] / 2 == turn.decks[1] / 2));
        }
        RC_ASSERT(turns.size() == 496U && counts.size() == 4U * 8 + 56);
        for (const auto& [offer, count] : counts) RC_ASSERT(count == (std::get<1>(offer) ? 2 : 12));
    }));
}

TEST_CASE("two of four decks come in rounds of all six sets, and a reversal keeps to each offer") {
    const Design design =
        bandit_design("trials = 60\non_offer = 2\ndeck = [{means = [2]}, {means = [4]}, {means = [6]}, {means = [8]}]");
    const std::vector<Turn> turns = turns_of(design, 5);
    for (int round = 0; round < 10; ++round) {
        std::set<std::vector<int>> sets;
        for (const Turn& turn : std::span(turns).subspan(6UL * round, 6)) sets.insert(turn.decks);
        CHECK(sets.size() == 6);
    }
    const Design paired = bandit_design(
        "trials = 20\nreversal.after = [10]\noffer = [{decks = [\"A\", \"B\"]}, {decks = [\"C\", \"D\"]}]\n"
        "deck = [{means = [2]}, {means = [4]}, {means = [6]}, {means = [8]}]");
    turns_of(paired, 1, [](Dealer& dealer) {
        const int deck = dealer.turn().decks[0];
        CHECK(dealer.mean_if(deck) == 2 * (dealer.played() < 10 ? deck : deck ^ 1) + 2);
        return deck;
    });
}

TEST_CASE("kinds of game come equally often, each with its length, its means, and its forced draws first") {
    const Design design = bandit_design(R"(trials = 10
games = 8
reward_max = 100
deck = [{means = [50], sd = 8}, {means = [50], sd = 8}]
game = [{trials = 5, forced = ["A", "A", "B", "B"], means = [40, 48]}, {forced = ["A", "B", "B", "B"], means = [60, 30]}])");
    std::set<std::vector<int>> orders;
    CHECK(rc::check([&](std::uint64_t seed) {
        std::map<int, std::vector<int>> forced;
        const std::vector<Turn> turns = turns_of(design, seed, [&](Dealer& dealer) {
            const Turn& turn = dealer.turn();
            RC_ASSERT((turn.forced >= 0) == (turn.trial < 4) && dealer.mean_if(0) == (turn.trials == 5 ? 40 : 60));
            if (turn.forced >= 0) forced[turn.game].push_back(turn.forced);
            RC_ASSERT(turn.trial != 4 || std::ranges::count(forced[turn.game], 1) == (turn.trials == 5 ? 2 : 3));
            return std::max(0, turn.forced);
        });
        RC_ASSERT(turns.size() == 60U && design.planned_cards() == 60);
        for (const auto& [game, order] : forced) orders.insert(order);
    }));
    CHECK(orders.size() == 6 + 4);
}

TEST_CASE("nobody earns more or less than the reach that check states, over several games") {
    Design design = bandit_design(
        "trials = 12\ngames = 2\non_offer = 2\nstart_total = 30\ntiming.deadline_seconds = 2\nreward_min = -9\n"
        "deck = [{means = [2], sd = 4}, {cards = [-5, 9], chances = [0.5, 0.5]}, {means = [0]}]");
    CHECK(rc::check([&](std::uint64_t seed, bool by_draw) {
        design.schedule = by_draw ? "draw" : "trial";
        Random random(seed, "play");
        Dealer dealer(design, seed);
        while (!dealer.done()) dealer.take(random.below(9) == 0 ? Dealer::miss : dealer.turn().decks[random.below(2)]);
        const Reach reach = reach_of(design, seed);
        RC_ASSERT(reach.worst.total <= dealer.earned().total && dealer.earned().total <= reach.best.total);
    }));
}

void try_every_play(const Dealer& dealer, bool may_miss, const std::function<void(const Tally&)>& take) {
    if (dealer.done()) return take(dealer.earned());
    std::vector<int> choices = dealer.turn().decks;
    std::erase_if(choices, [&](int deck) { return !dealer.turn().allows(deck); });
    if (may_miss) choices.push_back(Dealer::miss);
    for (const int choice : choices) {
        Dealer next = dealer;
        next.take(choice);
        try_every_play(next, may_miss, take);
    }
}

TEST_CASE("no play passes the reach that check states, and some play meets it unless it is called a bound") {
    const Names plays{"",
                      "on_offer = 2",
                      R"(offer = [{decks = ["A", "B"]}, {decks = ["A", "C"], forced = "C"}])",
                      R"(game = [{forced = ["C"]}])",
                      "reversal.after = [2]",
                      "reversal.first_choice_is_best = true",
                      "reversal.correct = [1, 2]",
                      "reversal = {correct = 2, misleading = 1}",
                      "reversal = {correct = 1, stages = 2}"};
    const Names timings{"", "timing.deadline_seconds = 2", "timing.deadline_seconds = 2\nshift = -7",
                        "timing.deadline_seconds = 2\nshift = 7"};
    std::uint64_t seed = 0;
    for (const std::string& play : plays) {
        for (const std::string& timing : std::span(timings).first(has(play, "stages") ? 2 : 4)) {
            for (const char* schedule : {"trial", "draw", "trial", "draw", "trial", "draw"}) {
                const std::string settings = fmt::format(
                    "trials = 5\nschedule = \"{}\"\nstart_total = 30\nreward_min = -9\n{}\n{}\ndeck = [{{means = [2], "
                    "sd = 6}}, "
                    "{{cards = [-5, 9], chances = [0.5, 0.5]}}, {{cards = [-9, -9, 10, 10, 10]}}]",
                    schedule, play, timing);
                INFO(settings);
                const Design design = bandit_design(settings);
                const Reach reach = reach_of(design, ++seed);
                Limits totals{missing, missing};
                Limits shown = totals;
                try_every_play(Dealer(design, seed), !timing.empty(), [&](const Tally& earned) {
                    widen(totals, earned.total);
                    widen(shown, design.shown(earned.total, earned.cards));
                });
                CHECK((reach.worst.total <= totals.least && totals.most <= reach.best.total));
                CHECK(design.shown(reach.worst.total, reach.worst.cards) <= shown.least);
                CHECK(design.shown(reach.best.total, reach.best.cards) >= shown.most);
                if (reach.best_expected) CHECK((reach.worst.total == totals.least && totals.most == reach.best.total));
            }
        }
    }
}

TEST_CASE("any two patterns differ in at least 8 of their 25 cells") {
    for (int first = 0; first < pattern_count; ++first) {
        for (int second = 0; second < first; ++second) {
            int differing = 0;
            for (int cell = 0; cell < 25; ++cell)
                differing += fills_cell(first, cell / 5, cell % 5) != fills_cell(second, cell / 5, cell % 5) ? 1 : 0;
            CHECK(differing >= 8);
        }
    }
}

TEST_CASE("the meter's scale holds its start, its criterion and any total below them, whatever their signs") {
    CHECK(scale_of({.criterion = 550, .total = 600}) == std::pair(0.0, 550.0));
    CHECK(rc::check([](bool can_lose) {
        const auto points = [] { return *rc::gen::inRange(-40, 40) * 25.0; };
        const Meter meter{points(), points(), points(), points(), can_lose};
        const auto [lowest, highest] = scale_of(meter);
        RC_ASSERT(lowest < meter.criterion && meter.criterion <= highest && meter.start < highest);
        RC_ASSERT(lowest <= std::min({meter.start, meter.before, meter.total}));
    }));
}

}  // namespace
}  // namespace stakes::bandit
