#include "engine/formula/kernel.hpp"
#include "engine/formula/trace.hpp"
#include "engine/inference/likelihood.hpp"
#include "engine/inference/triangle.hpp"
#include "engine/model/distributions.hpp"
#include "experiments/bandit/fitting/models.hpp"
#include "tests/support/check.hpp"

namespace stakes::formula {
namespace {

std::shared_ptr<const Model> model_of(const std::string& text) {
    return bandit::read_learning_model("m", text, "m.toml").formulas;
}

std::string file_with(const std::string& choose, const std::string& learn = "value = value + chosen * a * reward",
                      const std::string& parameters = "a = { min = 0, max = 1 }") {
    return fmt::format(
        "[parameters]\n{}\n[formulas]\nstart = \"value = 0\"\nchoose = \"{}\"\nlearn = \"\"\"\n{}\n\"\"\"\n",
        parameters, choose, learn);
}

// Of a step of `learn`, on a trial that offers the last two of three decks. The last is chosen, and gives 7.
Sample value_of_step(const std::string& formula) {
    const auto model = model_of(file_with("softmax(a * value)", "step = " + formula));
    SeriesBuilder builder;
    builder.add({.options = 3, .opens = true}, Sample{1, 10, 5.5});
    builder.add({.options = 3, .scored = true, .learns = true, .chosen = 2, .offered = {1, 2}}, Sample{1, 7, 7, 0, 7});
    Sample found;
    trace(*model, builder.finish(), Sample{0.5}, [&](std::size_t /*event*/, const TracedTrial& trial) {
        found.assign(trial.quantities.begin() + 1, trial.quantities.end());
    });
    return found;
}

TEST_CASE("operators bind as the manual says, and functions give their values") {
    const std::vector<std::pair<std::string, Sample>> cases{
        {"1 + 2 * 3 - 8 / 4 / 2", {6}},
        {"-2^2", {-4}},
        {"2^3^2", {512}},
        {"2^-1^2 * 3", {1.5}},
        {"1 - -2", {3}},
        {"1e2 + .5 + 2.", {102.5}},
        {"1 + 1 == 2", {1}},
        {"not 1 > 2", {1}},
        {"0 and 0 or 3", {1}},
        {"not 0 and 0", {0}},
        {"(2 >= 2) + (2 <= 1) + (1 != 2) + (1 < 1)", {2}},
        {"(1 +  # a comment (\n 2)", {3}},
        {"sign(-3) * abs(-2) + sqrt(9) + min(1, 2) - max(1, 2)", {0}},
        {"log(exp(2)) + logistic(0) + normal_cdf(0)", {3}},
        {"if(reward > 0, 1, log(-1))", {1}},
        {"deck * a", {0.5, 1, 1.5}},
        {"sum(deck) + 10 * mean(deck) + 100 * largest(deck) + 1000 * smallest(deck)", {2330}},
        {"sum(1)", {2}},
        {"softmax(1000 * deck)", {0, 0, 1}},
        {"softmax(0)", {0, 0.5, 0.5}},
        {"offered + 10 * chosen + 100 * seen + outcome", {0, 1, 118}},
        {"decks + reward_min + reward_max + start_value + trial + gain + loss", {27.5}}};
    for (const auto& [formula, wanted] : cases) CHECK_MESSAGE(value_of_step(formula) == wanted, formula);
}

TEST_CASE("a mistake in a model's file gets its line, its column and a suggestion") {
    const std::string rule = "softmax(value)";
    const std::vector<std::array<std::string, 3>> cases{
        {file_with("softmax(valeu)"), "5:19", "Did you mean value?"},
        {file_with(rule, "e = reward\n\n\n  value = a * erward"), "10:15", "Did you mean reward?"},
        {replace_all(file_with(rule, "e = reward\nvalue = a * f"), "\n", "\r\n"), "8:13", "f is an unknown name"},
        {file_with("sofmax(value)"), "5:11", "Did you mean softmax?"},
        {file_with("softmax(value + reward)"), "5:27", "Use it in learn"},
        {file_with("softmax(value + e)", "e = a"), "5:27", "Set it above, or in start"},
        {file_with("softmax(value - max(value))"), "5:27", "smallest or largest"},
        {file_with(rule, "value = a ** 2"), "7:12", "a^b"},
        {file_with(rule, "value += a"), "7:8", "x = x + y"},
        {file_with(rule, "value = (a + 1"), "7:9", "never closed"},
        {file_with(rule, "value = a +"), "7:12", "expected a number"},
        {file_with(rule, "value = 0 < a < 1"), "7:15", "cannot be chained"},
        {file_with(rule, "value + a"), "7:1", "NAME ="},
        {file_with(rule, "value = a\nreward = 1"), "8:1", "cannot be set"},
        {file_with("p = softmax(value)"), "5:11", "last line of choose"},
        {file_with(rule, "e = a"), "2:1", "a is unused"},
        {file_with("exp(value)"), "5:11", "sum to 2, and not to 1"},
        {file_with("softmax(value) + a"), "5:11", "p / sum(p)"},
        {file_with(rule, "value = a", "a = { min = 0, max = \"deck\" }"), "2:23", "where one number is needed"},
        {file_with(rule, "value = a", "a = { min = 0, max = [1, 2] }"), "2:22", "where one number is needed"},
        {file_with(rule, "value = a", "a = { min = 0, max = \"b\" }\nb = { min = 0, max = 1 }"), "2:23",
         "Move b above"},
        {file_with(rule, "value = a", "a = { min = 1, max = 0 }"), "2:13", "above its max"},
        {file_with(rule, "value = a", "a = { min = 0 }"), "2:5", "needs both bounds"},
        {file_with(rule, "value = a", "a = { min = 0, max = 1, lnk = \"log\" }"), "2:25", "Did you mean link?"},
        {file_with(rule, "value = a", "a = { min = 0, max = 1, link = \"logit\" }"), "2:32", "link cannot be"},
        {file_with(rule, "value = a", "a = { min = 0, max = 1, group_sd = \"normal(1)\" }"), "2:36", "centre, scale"},
        {file_with(rule, "value = aic", "aic = { min = 0, max = 1 }"), "2:1", "table of fits"},
        {"about = 'x'\n", "1:1", "[formulas]"},
        {"about = \n", "1:9", "Text needs straight quotes"}};
    for (const auto& [text, spot, advice] : cases) {
        const std::string message = refusal([&, &file = text] { model_of(file); });
        CHECK_HAS(message, "m.toml:" + spot + ": ");
        CHECK_HAS(message, advice);
    }
}

TEST_CASE("a model may be as large and as deep as the manual says, and no more") {
    const auto repeated = [](const std::string& text, int times) { return join(Names(times, text), ""); };
    const auto learning = [](const std::string& text) { model_of(file_with("softmax(value)", text)); };
    learning("value = " + repeated("(", 40) + "a" + repeated(")", 40));
    CHECK_REFUSED(learning("value = " + repeated("(", 41) + "a" + repeated(")", 41)), "40 brackets");
    for (const char* run : {"a+", "-", "not ", "a^"}) {
        learning("value = " + repeated(run, 199) + "a");
        CHECK_REFUSED(learning("value = " + repeated(run, 10'000) + "a"), "more than 400");
    }
    CHECK_REFUSED(learning(repeated("value = value + a\n", 1400)), "4000 numbers");
    CHECK_REFUSED(learning(repeated("#\n", 40'000)), "65536 bytes");
    std::string parameters;
    for (int at = 0; at < 17; ++at) parameters += fmt::format("p{} = {{ min = 0, max = 1 }}\n", at);
    CHECK_REFUSED(model_of(file_with("softmax(value)", "", parameters)), "m.toml:18:1: a model may have 16 parameters");
}

TEST_CASE("a damaged model's file is read or refused, and nothing else") {
    Random random(1, "damage");
    const Names pieces{"(", ")",     "\n",    "\"",  "#", "=",    "^", "-", ",",
                       "é", "1e999", "data.", "\\n", "[", "not ", " ", "."};
    int refused = 0;
    for (int round = 0; round < 3000; ++round) {
        std::string text = bandit::learning_models()[round % bandit::learning_models().size()].text;
        for (int left = random.between(1, 3); left > 0; --left)
            text.replace(text.size() - 1 - random.below(static_cast<int>(text.size()) / 2), random.below(3),
                         pieces[random.below(static_cast<int>(pieces.size()))]);
        try {
            model_of(text);
        } catch (const InputError& error) {
            refused += std::string_view(error.what()).starts_with("m.toml:") ? 1 : -3000;
        }
    }
    CHECK(refused > 2000);
}

// Bounded and smooth, so that differences give its slopes.
std::string any_formula(const Names& names, int depth, Random& random) {
    const auto pick = [&](const Names& items) { return items[random.below(static_cast<int>(items.size()))]; };
    if (depth == 0) return pick(names);
    std::string made =
        pick({"(@ + @)", "(@ - @)", "(@ * @)", "(-@)", "(@ / (2 + @^2))", "logistic(@)", "normal_cdf(@)", "exp(-@^2)",
              "log(1 + @^2)", "sqrt(1 + @^2)", "(1.5 + logistic(@))^logistic(@)", "mean(@)", "softmax(@)",
              "if(offered, @, @)", "if(trial > 3, @, @)", "(@ * (@ - @) + @)", "abs(-2 - @^2)"});
    for (auto at = made.rfind('@'); at != std::string::npos; at = made.rfind('@', at))
        made.replace(at, 1, any_formula(names, random.below(depth), random));
    return made;
}

Series any_games(Random& random) {
    SeriesBuilder builder;
    for (int game = 0; game < 2; ++game) {
        const int options = random.between(2, 5);
        builder.add({.options = options, .opens = true}, Sample{-1, 1, random.uniform()});
        for (int trial = 1; trial <= 9; ++trial) {
            Situation now{options, false, random.below(5) > 0, random.below(5) > 0, random.below(options)};
            const double reward = random.uniform(-1, 1);
            Sample numbers{static_cast<double>(trial), reward, 1, 1 - reward, reward};
            for (int option = 0; option < options; ++option) {
                if (option != now.chosen && random.below(4) == 0) continue;
                now.offered.push_back(option);
                if (option == now.chosen || random.below(2) == 0) continue;
                now.also_seen.push_back(option);
                numbers.push_back(random.uniform());
            }
            builder.add(now, numbers);
        }
    }
    return builder.finish();
}

TEST_CASE("for any model and trials, the vector likelihood and its slopes are those of the plain one") {
    for (int seed = 0; seed < 300; ++seed) {
        Random random(seed, "models");
        const Names in_choose{"a", "b", "c", "u", "v", "deck", "0.3"};
        Names in_learn = in_choose;
        add_missing(in_learn, {"reward", "chosen", "seen", "outcome"});
        const auto any = [&](const Names& names) { return any_formula(names, 3, random); };
        const std::string rule = fmt::format("softmax(c * logistic({}) + c * a * b * deck + c * u)", any(in_choose));
        const std::string text = fmt::format(
            "[parameters]\na = {{ min = 0, max = 1 }}\nb = {{ min = \"-a\", max = \"a * reward_max\" }}\n"
            "c = {{ min = 0, max = 3 }}\n[formulas]\nstart = \"u = b\\nv = start_value\"\nchoose = \"{}\"\n"
            "learn = \"was = u\\nu = if(chosen, logistic({}), v)\\nv = if(seen, logistic({}), was)\"\n",
            seed % 2 == 0 ? rule : "(1 - a) * " + rule + " + a * offered / sum(offered)", any(in_learn), any(in_learn));
        CAPTURE(text);
        const auto model = model_of(text);
        const Series series = any_games(random);
        std::vector<Batch> shares(3);
        for (Batch& share : shares) std::ranges::generate(share.each, [&] { return random.uniform(0.1, 0.9); });
        const inference::Likelihood likelihood(*model, series, 7);
        inference::Evaluation found;
        likelihood.place(shares, found);
        likelihood.measure(found);
        const Batch heights = found.height;
        likelihood.measure_with_slopes(found);
        const std::size_t lane = seed % Batch::count;
        const auto plain = [&](std::size_t moved, double by) {
            const auto share = [&](std::size_t at) { return shares[at][lane] + (at == moved ? by : 0); };
            return trace(*model, series, Sample{share(0), share(0) * (2 * share(1) - 1), 3 * share(2)}).log_likelihood;
        };
        CHECK_NEAR(heights[lane], plain(0, 0), 1e-4);
        CHECK_NEAR(found.height[lane], plain(0, 0), 1e-4);
        for (std::size_t at = 0; at < 3; ++at) {
            const double slope = (plain(at, 1e-6) - plain(at, -1e-6)) / 2e-6;
            CHECK_NEAR(found.gradient[at][lane], slope, 1e-3 * (1 + std::abs(slope)));
            CHECK(found.information[inference::cell(at, at)][lane] >= 0);
        }
    }
}

TEST_CASE("the vector functions agree with the standard library's, beyond their domains too") {
    const auto agrees = [](double found, double wanted, double share) {
        return found == wanted || (std::isnan(found) && std::isnan(wanted)) ||
               std::abs(found - wanted) <= share * std::abs(wanted);
    };
    for (const double x :
         {-infinity, -800.0, -30.0, -5.0, -0.3, 0.0, 1e-300, 0.7, 6.0, 709.0, 800.0, infinity, missing}) {
        CAPTURE(x);
        CHECK(agrees(exp(Batch(x))[3], std::exp(x), 1e-14));
        CHECK(agrees(log(Batch(x))[3], std::log(x), 1e-14));
        CHECK(agrees(normal_cdf(Batch(x))[3], normal_below(x), 1e-8));
    }
}

TEST_CASE("a scale and a leap are read off the formulas") {
    const auto of = [](const char* name) { return bandit::learning_model(name).formulas; };
    for (const char* name : {"softmax", "matching", "unchosen", "perseveration", "kalman"}) CHECK(of(name)->scale == 1);
    for (const char* name : {"orl", "pvl-delta", "lapse", "win-stay"}) CHECK(of(name)->scale == -1);
    CHECK(model_of(file_with("softmax(a * value)"))->scale == -1);
    CHECK_FALSE(of("orl")->jumps);
    CHECK(model_of(file_with("softmax(value > 1)"))->jumps);
}

}  // namespace
}  // namespace stakes::formula
