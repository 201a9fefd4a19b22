#include "tests/support/check.hpp"
#include "tests/support/lab_trials.hpp"
#include "tests/support/process.hpp"

namespace stakes {
namespace {

const LabColumn who{"subject", [](const LabTrial& trial) { return trial.person + 1; }};
const LabColumn which{"choice", [](const LabTrial& trial) { return trial.deck() + 1; }};
const LabColumn what{"reward", [](const LabTrial& trial) { return trial.reward(); }};

bool is_true(const Followed& followed, const LabTrials& truth, const LabDesign& design = {}) {
    return followed.selection && fits_the_truth(*followed.selection, truth, design);
}

// The commands that a refusal offers.
Names commands_in(const std::string& message) {
    Names commands = split(message, '\n');
    std::erase_if(commands, [](const std::string& line) { return !line.starts_with("    "); });
    return commands;
}

Ended pasted(const std::string& command) { return Process({"/bin/sh", "-c", command}).wait(); }

TEST_CASE("a troubled table is read rightly with its flags, and without them by itself or by the first fix") {
    const Scratch scratch;
    for (const LabLayout& layout : troubled_layouts()) {
        for (const int seed : {1, 2}) {
            CAPTURE(layout.name);
            CAPTURE(seed);
            const LabTrials truth = play_lab(layout.design, seed);
            const Path file = scratch.write("t.csv", lab_table(truth, layout.columns));
            const Followed told = follow_first_fixes({file}, layout.flags);
            CHECK(join(told.causes) == "");
            CHECK(is_true(told, truth, layout.design));
            const Followed untold = follow_first_fixes({file});
            CHECK(untold.causes.size() == (layout.flags.empty() ? 0 : 1));
            CHECK(is_true(untold, truth, layout.design));
        }
    }
}

TEST_CASE("columns that change nothing are never a reason to refuse") {
    const Scratch scratch;
    for (LabLayout layout : harmless_layouts()) {
        for (const int people : {1, 3, 6, 20}) {
            CAPTURE(layout.name);
            CAPTURE(people);
            layout.design.people = people;
            const LabTrials truth = play_lab(layout.design, people);
            const Followed followed = follow_first_fixes({scratch.write("t.csv", lab_table(truth, layout.columns))});
            CHECK(join(followed.causes) == "");
            CHECK(is_true(followed, truth, layout.design));
        }
    }
}

TEST_CASE("every fix of a doubt settles it, so that no reading is a dead end") {
    const Scratch scratch;
    for (const LabLayout& layout : troubled_layouts()) {
        CAPTURE(layout.name);
        const std::vector<Path> file{scratch.write("t.csv", lab_table(play_lab(layout.design, 3), layout.columns))};
        try {
            select_files(lab(), file, plain_reading(lab()));
        } catch (const Doubt& doubt) {
            for (const Fix& fix : doubt.fixes)
                CHECK(index_of(follow_first_fixes(file, fix.flags).causes, doubt.what()) == -1);
        }
    }
}

TEST_CASE("the check against the truth fails for a wrong reading") {
    const Scratch scratch;
    const LabDesign design{.pairs = 3};
    const LabTrials truth = play_lab(design, 1);
    CHECK_FALSE(
        is_true(follow_first_fixes({scratch.write("t.csv", lab_table(truth, {who, which, what}))}), truth, design));
}

TEST_CASE("a command is pasted as it is, whatever the names of files and columns hold") {
    const Scratch scratch;
    const LabTrials truth = play_lab({}, 1);
    const LabColumn words{"outcome",
                          [](const LabTrial& trial) { return trial.gain > 0 ? "it's $(exit 1)" : "no; `none`"; }};
    const Ended refused = run_stakes(
        {"fit", "--format", "csv", "--", scratch.write("a b'c*.csv", lab_table(truth, {who, which, words}))});
    CHECK(refused.status == 2);
    CHECK(refused.out.empty());
    const Ended clean =
        run_stakes({"fit", scratch.write("clean.csv", lab_table(truth, {who, which, what})), "--format", "csv"});
    CHECK(pasted(commands_in(refused.err).at(0)).out == clean.out);
}

TEST_CASE("runs in the names of files are one person's, in the order of their numbers") {
    const LabDesign design{.people = 3, .games = 11, .trials = 10};
    const LabTrials truth = play_lab(design, 1);
    for (const char* pattern : {"sub-0{}_task-cards_run-{}_events.csv", "p{}_Run{}.csv"}) {
        const Scratch scratch;
        Names call{"fit", "--format", "csv"};
        for (int game = 0; game < 33; ++game)
            call.push_back(scratch.write(fmt::format(fmt::runtime(pattern), game / 11, game % 11 + 1),
                                         lab_table(std::span(truth).subspan(10UL * game, 10), {which, what})));
        std::sort(call.begin() + 3, call.end());
        const Followed followed = follow_first_fixes({call.begin() + 3, call.end()});
        CHECK_HAS(join(followed.causes), "comes back here");
        CHECK(is_true(followed, truth, design));

        const Names commands = commands_in(run_stakes(call).err);
        CHECK(commands.at(0).size() < 300);  // with a pattern for the 33 files
        CHECK(parse_csv(pasted(commands.at(0)).out)["trials"].number(0) == 110);
        std::ranges::sort(call.begin() + 3, call.end(), std::greater());
        const Dataset unbroken =
            select_files(lab(), std::vector<Path>(call.begin() + 3, call.end()), {.columns = {"game="}}).datasets[0];
        Sample played;
        for (const LabTrial& trial : std::span(truth).last(110)) played.push_back(trial.reward());
        CHECK(unbroken.numbers(unbroken.people[0], "reward") == played);
    }
}

TEST_CASE("a condition that is written once covers the person, also for --where") {
    const Scratch scratch;
    const LabTrials truth = play_lab({}, 1);
    for (const int written_on : {0, 17, 59}) {
        for (const char* otherwise : {"", "NA"}) {
            const LabColumn group{
                "group", [=](const LabTrial& trial) {
                    return trial.trial != written_on ? otherwise : trial.person < 2 ? "patient" : "none";
                }};
            const std::vector<Path> file{scratch.write("t.csv", lab_table(truth, {who, which, what, group}))};
            const Selection all = select_files(lab(), file, {});
            CHECK(all.datasets[0].condition_labels() == Names{"patient", "none"});
            CHECK(fits_the_truth(all, truth, {}));
            CHECK(fits_the_truth(select_files(lab(), file, {.where = {"group=patient"}}),
                                 {truth.begin(), truth.begin() + 120}, {.people = 2}));
        }
    }
}

TEST_CASE("in a table sorted by trial, someone called NA is nobody else") {
    const Scratch scratch;
    const LabTrials truth = play_lab({}, 1);
    LabTrials by_trial = truth;
    std::ranges::stable_sort(by_trial, {}, &LabTrial::trial);
    const LabColumn initials{"subject",
                             [](const LabTrial& trial) { return std::string("KLMNOP").substr(trial.person, 1) + 'A'; }};
    CHECK(is_true(follow_first_fixes({scratch.write("t.csv", lab_table(by_trial, {initials, which, what}))}), truth));
}

TEST_CASE("groups that are both numbered from 1 are not taken for the same people") {
    const Scratch scratch;
    const LabColumn id{"subject", [](const LabTrial& trial) { return trial.person % 3; }};
    const LabColumn group{"group", [](const LabTrial& trial) { return trial.person / 3; }};
    const Followed followed =
        follow_first_fixes({scratch.write("t.csv", lab_table(play_lab({}, 1), {id, group, which, what}))});
    CHECK_HAS(join(followed.causes), "the ID 0 is in the groups 0 and 1");
    CHECK(followed.selection.value_or(Selection()).datasets.at(0).individuals() == 6);
}

TEST_CASE("a stray reward is asked about, and then moves nobody else's fit") {
    const Scratch scratch;
    const LabDesign design{.cards = LabDesign::Cards::points};
    const LabTrials truth = play_lab(design, 1);
    const auto fits = [&](const LabTrials& trials) {
        return run_stakes({"fit", scratch.write("t.csv", lab_table(trials, {who, which, what})), "--model", "softmax",
                           "--format", "csv"});
    };
    const Sample clean = [&] {
        const Table table = parse_csv(fits(truth).out);
        return Sample{table["alpha"].number(0), table["alpha"].number(5)};
    }();
    for (const double stray : {55, 16, -99}) {
        LabTrials mistyped = truth;
        mistyped[130].gain = stray;
        const Ended refused = fits(mistyped);
        CHECK_HAS(refused.err, fmt::format("t.csv:132: the reward {} is rare", stray));
        const Table without = parse_csv(pasted(commands_in(refused.err).at(0)).out);
        CHECK(Sample{without["alpha"].number(0), without["alpha"].number(5)} == clean);
        CHECK_HAS(pasted(commands_in(refused.err).at(1)).err, stray > 0 ? fmt::format("1 to {}", stray) : "-99 to 10");
    }
}

TEST_CASE("the Iowa task's rare losses are no strays, even in one person's file, but a slip among them is") {
    const Scratch scratch;
    const LabDesign design{.people = 1, .trials = 100, .decks = 4, .cards = LabDesign::Cards::iowa};
    for (int seed = 0; seed < 30; ++seed)
        CHECK_FALSE(
            has(join(follow_first_fixes({scratch.write("t.csv", lab_table(play_lab(design, seed), {who, which, what}))})
                         .causes),
                "is rare"));
    LabTrials trials = play_lab({.trials = 100, .decks = 4, .cards = LabDesign::Cards::iowa}, 1);
    std::ranges::find(trials, 1250, &LabTrial::loss)->loss = 12500;
    CHECK_HAS(join(follow_first_fixes({scratch.write("t.csv", lab_table(trials, {who, which, what}))}).causes),
              "the reward -12400 is rare");
}

TEST_CASE("a log with a row for each event gives each trial once") {
    const Scratch scratch;
    const LabTrials truth = play_lab({}, 1);
    for (const char* rows : {"{0},pick,{1},\n{0},wait,,\n{0},card,,{2}\n",
                             "{0},pick,{1},0\n{0},wait,,0\n{0},card,,{2}\n", "{0},pick,{1},{2}\n{0},card,{1},{2}\n"}) {
        std::string text = "subject,event,choice,reward\n";
        for (const LabTrial& trial : truth)
            text += fmt::format(fmt::runtime(rows), trial.person, trial.deck(), trial.reward());
        CAPTURE(rows);
        CHECK(is_true(follow_first_fixes({scratch.write("t.csv", text)}), truth));
    }
}

TEST_CASE("pairs that number their own trials keep the order of the rows, and a switch is within a pair") {
    const Scratch scratch;
    const LabDesign design{.pairs = 3};
    const LabTrials truth = play_lab(design, 1);
    std::map<std::pair<int, int>, int> counts;
    const LabColumn pair{"pair", [](const LabTrial& trial) { return trial.pair; }};
    const LabColumn number{"trial", [&](const LabTrial& trial) { return ++counts[{trial.person, trial.pair}]; }};
    CHECK(is_true(follow_first_fixes({scratch.write("t.csv", lab_table(truth, {who, pair, number, which, what}))}),
                  truth, design));

    const std::vector<Path> few{
        scratch.write("few.csv", "context,choice,reward\na,1,1\nb,2,0\na,1,0\nb,2,1\na,1,1\nb,1,1\n")};
    const Dataset data = select_files(lab(), few, {}).datasets[0];
    CHECK(value_of(data.experiment->fitting->outcomes(data, data.people[0]), "switches") == 0.25);
}

TEST_CASE("a sell/wait file's payoffs must agree with its rewards") {
    const Scratch scratch;
    const auto market = [&](const std::string& column, double good, double bad) {
        Random random(1, "market");
        std::string text = "first_state,coherence,cost,switch_frame,sale_frame," + column + '\n';
        for (int trial = 0; trial < 200; ++trial) {
            const int switches = random.between(2, 180);
            const int sale = random.between(1, 180);
            const double reward = (sale < switches) == (trial % 2 == 0) ? good : bad;
            text += fmt::format("{},0.4,0.009,{},{},{:.2f}\n", trial % 2 == 0 ? "good" : "bad", switches, sale,
                                reward - 0.009 * (sale - 1));
        }
        return follow_first_fixes({scratch.write("m.csv", text)});
    };
    CHECK(join(market("payoff", 2.5, 1).causes) == "");
    for (const char* column : {"payoff", "Gewinn"}) {
        const Followed followed = market(column, 4, 0.5);
        CHECK_HAS(join(followed.causes), "they disagree on 200 of 200 trials");
        CHECK_HAS(join(followed.selection.value_or(Selection()).remarks), "rewards of 4 and 0.5");
    }
}

}  // namespace
}  // namespace stakes
