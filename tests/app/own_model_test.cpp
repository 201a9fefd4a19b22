#include "app/lab/presets.hpp"
#include "app/report/report.hpp"
#include "engine/model/distributions.hpp"
#include "tests/support/check.hpp"
#include "tests/support/learners.hpp"
#include "tests/support/process.hpp"

namespace stakes {
namespace {

constexpr const char* lapsing = R"toml(about = "Softmax <with> lapses"
[parameters]
rate = { min = 0, max = 1, group_sd = "normal(0, 0.3)" }
greed = { min = 0, max = 3, group_sd = "normal(0, 0.3)" }
slip = { min = 0, max = 0.2, group_sd = "normal(0, 0.3)" }
[formulas]
start = """
value = start_value
count = 0
"""
choose = "(1 - slip) * softmax(greed * value) + slip * offered / sum(offered)"
learn = """
surprise = reward - sum(chosen * value)
choice = chosen * rate * surprise
value = value + choice
count = count + 1
"""
)toml";

std::string output_of(const Names& arguments) {
    const Ended ended = run_stakes(arguments);
    REQUIRE_MESSAGE(ended.status == 0, ended.err);
    return ended.out;
}

Table csv_of(Names arguments) {
    arguments.insert(arguments.end(), {"--format", "csv"});
    return parse_csv(output_of(arguments));
}

void check_refused(const Names& arguments, const std::string& part) {
    const Ended ended = run_stakes(arguments);
    CHECK(ended.status == 2);
    CHECK(ended.out.empty());
    CHECK_HAS(ended.err, part);
}

struct OwnStudy {
    OwnStudy() {
        make_study(lab(), folder, "card-draws");
        std::filesystem::create_directory(folder + "/models");
        scratch.write("s/models/mine.toml", lapsing);
        output_of({"simulate", folder, "--participants", "6", "--model", "mine", "--parameter", "rate=0.5"});
    }

    Scratch scratch;
    std::string folder = scratch / "s";
};

TEST_CASE("a model in a study's folder serves every command") {
    const OwnStudy study;
    CHECK(
        query(study.folder, "SELECT count(*) AS n FROM simulated_parameters WHERE model = 'mine' AND value = 0.5")["n"]
            .number(0) == 6);
    CHECK(csv_of({"fit", study.folder})["model"].levels() == Names{"softmax", "matching", "unchosen", "mine"});
    CHECK_HAS(output_of({"models", "--study", study.folder}), "rate, greed, slip");
    CHECK(output_of({"models", "mine", "--study", study.folder}) == lapsing);
    CHECK(csv_of({"predict", study.folder, "--model", "mine", "--participants", "5"})["model"].levels() ==
          Names{"mine"});
    CHECK(csv_of({"recover", study.folder, "--model", "mine", "--participants", "40"})["correlation"].number(0) > 0.3);
    CHECK(index_of(csv_of({"power", study.folder, "--model", "mine", "--participants", "9", "--sizes", "5"})["measure"]
                       .levels(),
                   "slip") >= 0);
    const std::string page = contents(trim(output_of({"report", study.folder})));
    for (const char* part : {"Softmax &lt;with&gt; lapses", "choice = chosen * rate * surprise", "normal(0, 0.3)",
                             "100 / (reward_max - reward_min)"})
        CHECK_HAS(page, part);
    CHECK_FALSE(has(page, "pvl-delta"));

    output_of({"fit", study.folder, "--pooled", "--model", "mine", "--seed", "4", "--out", study.scratch / "pooled"});
    const Table draws = parse_csv(contents(study.scratch / "pooled/draws-mine.csv"));
    CHECK(names_of(draws.columns) ==
          Names{"chain", "draw", "mean_rate", "mean_greed", "mean_slip", "sd_rate", "sd_greed", "sd_slip"});
    CHECK(draws["chain"].number(draws.rows() - 1) == 8);
}

TEST_CASE("regressors hold every lasting quantity and every step of learn") {
    const OwnStudy study;
    output_of({"fit", study.folder, "--model", "mine", "--model", "softmax", "--out", study.scratch / "out"});
    const Table rows = parse_csv(contents(study.scratch / "out/bandit_regressors.csv"));
    const Table fits = parse_csv(contents(study.scratch / "out/fits.csv"));
    double log_likelihood = 0;
    for (std::size_t row = 80; row < 160; ++row) {
        const auto number = [&](const std::string& column) { return rows[column].number(row); };
        const std::string deck = rows["choice"].text(row);
        CHECK(number("count") == number("trial") - 1);
        CHECK(number("value_chosen") == number("value_" + deck));
        CHECK(number("surprise") == number("reward") - number("value_chosen"));
        CHECK_NEAR(number("choice_" + deck), fits["rate"].number(1) * number("surprise"), 1e-12);
        if (row < 159)
            CHECK_NEAR(rows["value_" + deck].number(row + 1), number("value_chosen") + number("choice_chosen"), 1e-12);
        log_likelihood += std::log(number("probability_chosen"));
    }
    CHECK_NEAR(log_likelihood, fits["log_likelihood"].number(1), 1e-9);
    CHECK(rows["prediction_error"].number(0) == rows["reward"].number(0) - 5.5);
}

TEST_CASE("a stored fit is made again when its model's text changes, and no name changes the schema") {
    const OwnStudy study;
    const auto schema = [&] {
        return query(study.folder, "SELECT group_concat(sql) AS s FROM sqlite_master")["s"].text(0);
    };
    const auto stored = [&] {
        return query(study.folder, "SELECT max(value) AS v FROM fit_estimates WHERE parameter = 'rate'")["v"].number(0);
    };
    const std::string before = schema();
    const std::string first = output_of({"fit", study.folder, "--model", "all", "--format", "csv"});
    CHECK(stored() > 0.1);
    CHECK(output_of({"fit", study.folder, "--model", "all", "--format", "csv"}) == first);
    study.scratch.write("s/models/mine.toml", replace_all(lapsing, "min = 0, max = 1,", "min = 0, max = 0.1,"));
    output_of({"fit", study.folder});
    CHECK(stored() == 0.1);
    CHECK(schema() == before);
    CHECK(query(study.folder, "SELECT log_likelihood FROM fits WHERE model = 'mine'").rows() == 6);
}

TEST_CASE("a model with a mistake is refused if it is named, and otherwise only left out") {
    const OwnStudy study;
    study.scratch.write("s/models/mine.toml", replace_all(lapsing, "greed * value", "greed * valu"));
    const std::string place = "mine.toml:11:40: valu is an unknown name";
    check_refused({"fit", study.folder, "--model", "mine"}, place);
    check_refused({"simulate", study.folder, "--model", study.folder + "/models/mine.toml"}, place);
    check_refused({"check", study.folder}, place);
    const Ended usual = run_stakes({"fit", study.folder, "--format", "csv"});
    CHECK_HAS(usual.err, place);
    CHECK(parse_csv(usual.out).rows() == 18);
    check_refused({"fit", study.folder, "--model", study.scratch.write("risk-neutral.toml", lapsing)},
                  "Rename the file");
    check_refused({"fit", study.folder, "--model", "decay", "--model", study.scratch.write("decay.toml", lapsing)},
                  "both be called");
    check_refused({"fit", study.folder, "--model",
                   study.scratch.write("four.toml", replace_all(lapsing, "offered / sum(offered)", "0.25"))},
                  "four.toml:11:11: the probabilities of the decks on offer sum to");
}

TEST_CASE("a built-in model's printed file fits as the model does, and a model reads a study's other columns") {
    const OwnStudy study;
    const std::string copy = study.scratch.write("copy.toml", output_of({"models", "unchosen"}));
    const auto fitted = [&](const std::string& model) {
        return output_of({"fit", study.folder, "--model", model, "--format", "csv"});
    };
    CHECK(replace_all(fitted(copy), "copy", "unchosen") == fitted("unchosen"));
    const auto reading = [&](const std::string& column) {
        return study.scratch.write("reads.toml", replace_all(lapsing, "reward - sum", "data." + column + " - sum"));
    };
    CHECK(replace_all(fitted(reading("adjusted_reward")), "reads", "mine") == fitted("mine"));
    check_refused({"fit", study.folder, "--model", reading("totl")},
                  "reads.toml:13:12: these data have no column totl. Did you mean total?");
    check_refused({"simulate", study.folder, "--model", reading("total")}, "data.total");
}

TEST_CASE(
    "offers, forced choices, missing and complete feedback, gains, losses and games give an independent reading's "
    "likelihood") {
    const Scratch scratch;
    const std::string trials =
        R"(participant,game,choice,gain,loss,forced,option_1,option_2,option_3,outcome_1,outcome_2,outcome_3,mood
p,1,b,4,-1,1,a,b,,,,,0.5
p,1,a,2,0,0,a,b,,2,5,,1
p,1,,,,0,a,c,,,,,1
p,1,c,1,6,0,c,b,a,-5,,3,-1
p,1,b,,,0,b,c,,,,,2
p,1,a,7,2,0,c,a,,1,5,,0
p,1,c,3,0,0,b,c,a,,,,1.5
p,2,y,0,2,0,x,y,,4,-2,,1
p,2,x,5,1,0,y,x,,,,,-2
p,2,x,1,1,0,x,y,,,,,0.25
)";
    const std::string model = scratch.write("general.toml", R"toml([parameters]
a = { min = 0.3, max = 0.3 }
g = { min = 0.4, max = 0.4 }
lapse = { min = 0.1, max = 0.1 }
[formulas]
start = "value = start_value + deck / decks"
choose = """
pull = g * value + data.mood * (deck == largest(deck)) / trial
(1 - lapse) * softmax(pull) + lapse * offered / sum(offered)
"""
learn = """
felt = sqrt(gain) - 2 * loss
value = value + a * if(chosen, felt - value, seen * (outcome - mean(value)) / 2)
"""
)toml");
    const auto fitted = [&](const std::string& text, const Names& flags = {}) {
        Names call{"fit", scratch.write("trials.csv", text), "--model", model};
        call.insert(call.end(), flags.begin(), flags.end());
        return csv_of(call);
    };
    const Table fit = fitted(trials);
    CHECK(fit["trials"].number(0) == 8);
    CHECK_NEAR(fit["log_likelihood"].number(0), -5.643261, 1e-6);
    const std::string respelt = replace_all(
        replace_all(replace_all(trials, "p,1,b,4,-1,1,a,b", "p,1,b,4,-1,TRUE,A,B"), "option_", "side"), "mood", "Mood");
    CHECK(fitted(respelt, {"--column", "options=side1,side2,side3"})["log_likelihood"].number(0) ==
          fit["log_likelihood"].number(0));
    check_refused({"fit", scratch.write("t.csv", replace_all(trials, "p,2,y,", "p,2,c,"))},
                  "t.csv:9: the choice c is none of this trial's options");
    check_refused({"fit", scratch.write("t.csv", replace_all(trials, "-1,1,a", "-1,2,a"))}, "t.csv:2: forced is 2");
    CHECK_HAS(csv_of({"fit", scratch.write("t.csv", trials), "--model", "relative"})["note"].text(0),
              "needs two decks on offer");
}

TEST_CASE("a model that is undefined on someone's data says where, and the rest go on") {
    const Scratch scratch;
    std::vector<Learner> people(6);
    for (int at = 0; at < 6; ++at) people[at].participant = std::to_string(at);
    const std::string file =
        scratch.write("t.csv", trials_of(people, 40, 1) + "odd,,A,3,-1,10\nodd,,B,-1,-1,10\nodd,,B,4,-1,10\n");
    const std::string model =
        scratch.write("logs.toml", replace_all(lapsing, "reward - sum", "10 * log(reward) / log(10) - sum"));
    const Table fits = csv_of({"fit", file, "--model", model});
    CHECK(fits["log_likelihood"].number(5) < 0);
    CHECK(fits["log_likelihood"].empty(6));
    CHECK_HAS(fits["note"].text(6), "undefined on trial 3");
    const std::string pooled = output_of({"fit", file, "--model", model, "--pooled"});
    CHECK_HAS(pooled, "undefined on trial 3");
    CHECK_HAS(pooled, "The median person");
}

TEST_CASE("sixteen parameters reach their known maximum, and a threshold is found though it has no slope") {
    const Scratch scratch;
    std::string parameters;
    std::string sum = "0";
    std::string trials = "choice,reward,cell\n";
    double best = 0;
    for (int cell = 1; cell <= 16; ++cell) {
        parameters += fmt::format("b{} = {{ min = -5, max = 5 }}\n", cell);
        sum += fmt::format(" + b{0} * (data.cell == {0})", cell);
        for (int trial = 0; trial < 17; ++trial)
            trials += fmt::format("{},{},{}\n", trial < cell ? 'A' : 'B', trial % 2, cell);
        best += cell * std::log(cell / 17.0) + (17 - cell) * std::log(1 - cell / 17.0);
    }
    const auto fitted = [&](const std::string& declared, const std::string& lead) {
        const std::string text =
            fmt::format("[parameters]\n{}\n[formulas]\nchoose = \"softmax((deck == 1) * ({}))\"", declared, lead);
        return csv_of({"fit", scratch.write("t.csv", trials), "--model", scratch.write("m.toml", text)});
    };
    const Table wide = fitted(parameters, sum);
    CHECK_NEAR(wide["log_likelihood"].number(0), best, 1e-3);
    CHECK_NEAR(wide["b4"].number(0), std::log(4.0 / 13), 0.01);
    for (const char* end : {"b4_lower", "b4_upper"}) {
        const double chance = logistic(wide[end].number(0));
        CHECK_NEAR(4 * std::log(chance * 17 / 4) + 13 * std::log((1 - chance) * 17 / 13), -interval_drop, 0.02);
    }
    const Table stepped =
        fitted("edge = { min = 0, max = 20 }\nb = { min = 0, max = 5 }", "if(data.cell > edge, b, -b)");
    CHECK(std::floor(stepped["edge"].number(0)) == 8);
    CHECK_NEAR(stepped["log_likelihood"].number(0), 200 * std::log(200 / 272.0) + 72 * std::log(72 / 272.0), 1e-3);
}

// The delta rule from 0, with a further parameter b.
std::string delta_rule_with(const std::string& b, const std::string& choose, const std::string& start = "0") {
    return fmt::format(
        "[parameters]\nrate = {{ min = 0, max = 1 }}\ngreed = {{ min = 0, max = 1 }}\n{}\n[formulas]\nstart = \"v = "
        "{}\"\n"
        "choose = \"{}\"\nlearn = \"v = v + seen * rate * (outcome - v)\"\n",
        b, start, choose);
}

struct Bench {
    Table fit(const std::string& trials, const std::string& model, Names more = {}) {
        more.insert(more.begin(), {"fit", scratch.write("t.csv", trials), "--model", scratch.write("m.toml", model)});
        return csv_of(more);
    }

    Scratch scratch;
};

TEST_CASE("equal bounds fix a parameter in a pooled fit, whatever its link") {
    std::vector<Learner> people(8);
    for (int at = 0; at < 8; ++at) people[at].participant = std::to_string(at);
    const Scratch scratch;
    const std::string file = scratch.write("t.csv", trials_of(people, 60, 1));
    Names draws;
    for (const char* link : {"probit", "identity", "log"}) {
        const std::string model = delta_rule_with(fmt::format("b = {{ min = 3, max = 3, link = '{}' }}", link),
                                                  "softmax(b * greed * v)", "start_value");
        output_of({"fit", file, "--pooled", "--model", scratch.write("m.toml", model), "--out", scratch / link});
        draws.push_back(contents(Path(scratch / link) / "draws-m.csv"));
    }
    CHECK_HAS(draws[0], "mean_greed");
    CHECK(std::ranges::count(draws, draws[0]) == 3);
}

TEST_CASE("a numbered deck that nobody chose keeps its number and its outcomes") {
    const std::string header = "participant,choice,reward,outcome_1,outcome_2,outcome_3\n";
    const std::string trials = header + "p,2,4,9,4,1\np,3,2,8,5,2\np,2,6,7,6,3\n";
    const std::string model =
        replace_all(delta_rule_with("b = { min = 1, max = 1 }", "softmax(greed * v + b * (deck == 3))"),
                    "min = 0, max = 1", "min = 1, max = 1");
    const auto log_chance = [](double chosen, double other, double third) {
        return chosen - std::log(std::exp(chosen) + std::exp(other) + std::exp(third));
    };
    Bench bench;
    CHECK_NEAR(bench.fit(trials, model)["log_likelihood"].number(0),
               log_chance(0, 0, 1) + log_chance(2, 9, 4) + log_chance(5, 8, 3), 1e-4);
    check_refused({"fit", bench.scratch.write("words.csv", header + "p,B,4,9,4,1\np,C,2,8,5,2\n")},
                  "unclear whose each is");
}

TEST_CASE("bounds, blanks and negative probabilities are judged on the person's own data") {
    std::string trials = "participant,game,choice,reward,option_1,option_2,rt\np,0,1,-7,1,,1\n";
    for (int trial = 0; trial < 30; ++trial)
        trials += fmt::format("p,1,{},{},1,2,{}\n", trial < 2 ? 2 : 1, trial < 2 ? -7 : 3, trial == 4 ? "" : "1");
    Bench bench;
    const auto note = [&](const std::string& b, const std::string& choose) {
        return bench.fit(trials, delta_rule_with(b, choose))["note"].text(0);
    };
    const std::string biased = "softmax(greed * v + b * (deck == 1))";
    CHECK(bench.fit(trials, delta_rule_with("b = { min = 'reward_min', max = 0 }", biased))["trials"].number(0) == 31);
    CHECK_HAS(note("b = { min = 0, max = 'reward_min' }", biased), "b has no finite range from 0 up to reward_min");
    CHECK_HAS(note("b = { min = 0, max = 'log(reward_min)' }", biased), "b has no finite range");
    CHECK_HAS(note("b = { min = 0, max = 1 }", "softmax(greed * v * data.rt + b * (deck == 1))"), "rt is blank");

    // A negative lapse would take the usual choice's probability above 1.
    const std::string lapsed = "(1 - b) * softmax(greed * v) + b * offered / sum(offered)";
    const auto height = [&](const std::string& b) {
        return bench.fit(trials, delta_rule_with(b, lapsed))["log_likelihood"].number(0);
    };
    const double wider = height("b = { min = -1, max = 1 }");
    CHECK(wider >= height("b = { min = 0, max = 1 }") - 0.01);
    CHECK(wider <= 2 * std::log(0.5) + 1e-3);
}

TEST_CASE("check and planning hold a study's own models to the study") {
    const Scratch scratch;
    const std::string folder = scratch / "s";
    make_study(lab(), folder, "ratio-difference-1");
    std::filesystem::create_directory(folder + "/models");
    const auto write = [&](const std::string& model) { scratch.write("s/models/m.toml", model); };
    const std::string share = "b = { min = 0, max = 1 }";
    write(delta_rule_with(share, "softmax(greed * v) + b * (trial > 20)"));
    check_refused({"check", folder}, "and not to 1, on trial 21");
    write(delta_rule_with(share, "softmax(greed * v * data.rt ^ b)"));
    check_refused({"check", folder}, "no column rt");
    write(delta_rule_with(share, "softmax(greed * v * data.rt_ms ^ b)"));
    output_of({"check", folder});
    CHECK_HAS(output_of({"predict", folder, "--participants", "2"}), "m cannot play this task: it reads data.rt_ms");

    write(delta_rule_with("b = { min = 'reward_min', max = 'reward_max' }", "softmax(greed * v)", "b"));
    const Table recovered = csv_of({"recover", folder, "--model", "m", "--participants", "12"});
    CHECK(recovered["rmse"].number(2) < 9);  // the width of the range
    write(delta_rule_with("b = { min = 0, max = 1, usual = [5, 9] }", "softmax(greed * v)", "b"));
    check_refused({"recover", folder, "--model", "m"}, "outside its bounds");

    write(delta_rule_with("points = { min = -1, max = 1 }", "softmax(greed * v + points * (deck == 1))"));
    CHECK(csv_of({"power", folder, "--model", "m", "--participants", "6", "--sizes", "5"})["measure"].levels().back() ==
          "own_points");

    scratch.write("s/models/softmax.toml", "foo");
    check_refused({"simulate", folder, "--participants", "1"}, "softmax.toml:1");
    CHECK_HAS(output_of({"predict", folder, "--participants", "2"}), "The built-in softmax is used");
}

TEST_CASE("a report leaves the pooling of a large study until it is asked for") {
    std::vector<Learner> people(4);
    for (int at = 0; at < 4; ++at) people[at].participant = std::to_string(at);
    const Dataset data = dataset_of(trials_of(people, 7501, 1), {"guessing"});
    const auto pooled = [&](bool only_if_quick) {
        return data.experiment->fitting->pool(data, data.models, {.only_if_quick = only_if_quick}, {}).findings;
    };
    CHECK_HAS(pooled(true).sections.at(0).paragraphs.at(0), "fit --pooled");
    CHECK(!has(to_text(pooled(false)), "until it is asked for"));
}

TEST_CASE("a person in two conditions is one person, which narrows the difference between them") {
    Random random(1, "people");
    std::vector<Learner> paired;
    for (int person = 0; person < 24; ++person) {
        const double gamma = 0.5 * std::exp(0.6 * random.normal());
        paired.insert(paired.end(), {{std::to_string(person), "low", 0.4, gamma},
                                     {std::to_string(person), "high", 0.4, 1.5 * gamma}});
    }
    std::vector<Learner> apart = paired;
    for (Learner& each : apart) each.participant += each.condition;
    Sample widths;
    for (const auto& people : {paired, apart}) {
        const Dataset data = dataset_of(trials_of(people, 200, 1), {"softmax"});
        const Pooled pooled = data.experiment->fitting->pool(data, data.models, {.with_draws = true}, {});
        const Table& differences = *table_named(pooled.findings, "pooled_differences");
        widths.push_back(differences["upper"].number(1) - differences["lower"].number(1));
        CHECK(pooled.draws[0].table.find("mean_gamma:high") != nullptr);
        CHECK((pooled.draws[0].table.find("within_sd_gamma") != nullptr) == (widths.size() == 1));
        if (widths.size() == 1) CHECK(differences["upper"].number(1) < 0);  // low minus high
    }
    CHECK(widths[0] < 0.6 * widths[1]);
}

TEST_CASE("pooled comparison finds a habit that is there, and none that is not") {
    for (const double habit : {0.0, 0.8}) {
        std::vector<Learner> people(20, {.habit = habit});
        for (int at = 0; at < 20; ++at) people[at].participant = std::to_string(at);
        const Dataset data = dataset_of(trials_of(people, 100, 2), {"softmax", "guessing", "perseveration"});
        const Findings findings = data.experiment->fitting->pool(data, data.models, {}, {}).findings;
        const Table& models = *table_named(findings, "pooled_models");
        CHECK_NEAR(models["elpd"].number(1), 2000 * std::log(0.5), 1e-2);
        CHECK(has(join(findings.headlines), "perseveration predicts a new participant best:") == (habit > 0));
        CHECK((models["protected_exceedance"].number(2) > 0.95) == (habit > 0));
    }
}

}  // namespace
}  // namespace stakes
