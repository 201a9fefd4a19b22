#include <algorithm>

#include "engine/model/distributions.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/learners.hpp"

namespace stakes::bench {
namespace {

constexpr int trials = 80;

// People are normal on the links' scales, and the second condition has the higher alpha and gamma.
struct Population {
    const char* name;
    bool paired;
    double wobble;  // between one person's conditions

    static Learner typical(int condition) {
        return {"", "", normal_below(-0.3 + 0.3 * condition), 0.5 * std::exp(0.2 * condition)};
    }

    std::vector<Learner> draw(int people, int conditions, Random& random) const {
        std::vector<Learner> drawn;
        for (int person = 0; person < people; ++person) {
            const std::array standing{0.4 * random.normal(), 0.5 * random.normal()};
            for (int condition = 0; condition < conditions; ++condition) {
                if (!paired && condition != person % conditions) continue;
                const Learner middle = typical(condition % 2);
                drawn.push_back({std::to_string(person), fmt::format("c{}", condition),
                                 normal_below(normal_quantile(middle.alpha) + standing[0] + wobble * random.normal()),
                                 middle.gamma * std::exp(standing[1] + wobble * random.normal())});
            }
        }
        return drawn;
    }
};

constexpr Population separate{"40 people in two groups", false, 0};

Findings pool(std::span<const Learner> people, const Names& models, std::uint64_t seed) {
    const Dataset data = dataset_of(trials_of(people, trials, seed), models);
    return data.experiment->fitting->pool(data, data.models, {}, Work::serial()).findings;
}

// The share of a table's rows, two for each learner, that cover the learner's alpha and gamma.
double coverage(const Table* table, std::span<const Learner> truths) {
    if (table == nullptr) return missing;
    Sample covered;
    for (std::size_t row = 0; row < table->rows(); ++row) {
        const double truth = row % 2 == 0 ? truths[row / 2].alpha : truths[row / 2].gamma;
        covered.push_back((*table)["lower"].number(row) <= truth && truth <= (*table)["upper"].number(row) ? 1 : 0);
    }
    return mean(covered);
}

}  // namespace

void pooled(const Peers& peers) {
    const Scratch scratch;
    const auto seconds = [](Names arguments, int seeds) {
        arguments.insert(arguments.end(), {"--pooled", "--model", "softmax", "--seed", ""});
        Sample times;
        for (int seed = 1; seed <= seeds; ++seed) {
            arguments.back() = std::to_string(seed);
            const Ended ended = must(arguments);
            times.push_back(has(ended.out, "did not converge") ? infinity : ended.cpu_seconds);
        }
        return quantile(times, 0.5);
    };
    for (const auto& [people, conditions] : {std::pair{40, 1}, {400, 1}, {4000, 1}, {400, 10}, {400, 100}}) {
        Random random(people, "scaling");
        const std::string file =
            scratch.write("trials.csv", trials_of(separate.draw(people, conditions, random), trials, 1));
        fmt::print("{} people in {}: {:.2f} s of CPU\n", people, counted(conditions, "condition"),
                   seconds({"fit", file}, 3));
    }
    if (peers.empty()) return;
    const double yardstick =
        number_after(reference(peers, "bandit.py", {"customary", poth_table(peers, scratch)}).err, "");
    Names arguments = poth_files(peers);
    arguments.insert(arguments.begin(), {"fit", "--where", "mode=main"});
    const double own = seconds(arguments, 9);
    fmt::print("Pooled softmax on poth-2025: {:.2f} s of CPU; the customary fit {:.2f} s ({:.2f} of it)\n", own,
               yardstick, own / yardstick);
}

void calibration(const Peers& /*peers*/) {
    constexpr std::size_t studies = 400;
    const std::array typical{Population::typical(0), Population::typical(1)};
    const Learner difference{"", "", typical[1].alpha - typical[0].alpha, typical[1].gamma - typical[0].gamma};
    for (const Population& population : {separate, Population{"20 people in both conditions", true, 0.2},
                                         Population{"The same, with no wobble between their conditions", true, 0}}) {
        std::array<Sample, 3> found;
        found.fill(Sample(studies));
        parallel_for({}, "", studies, [&](std::size_t study) {
            Random random(study, population.name);
            const std::vector<Learner> people = population.draw(population.paired ? 20 : 40, 2, random);
            const Findings findings = pool(people, {"softmax"}, study);
            found[0][study] = coverage(table_named(findings, "pooled_participants"), people);
            found[1][study] = coverage(table_named(findings, "pooled_conditions"), typical);
            found[2][study] = coverage(table_named(findings, "pooled_differences"), {&difference, 1});
        });
        fmt::print(
            "{}: {} of {} converged; 95% intervals cover {:.1f}% for people, {:.1f}% for groups and {:.1f}% for "
            "differences\n",
            population.name, summarise(found[0]).count, studies, 100 * mean(found[0]), 100 * mean(found[1]),
            100 * mean(found[2]));
    }
}

// Softmax against the model that adds a habit to it.
void comparison(const Peers& /*peers*/) {
    constexpr std::size_t studies = 100;
    for (const double habit : {0.0, 0.2, 0.6}) {
        std::array<Sample, 4> found;
        found.fill(Sample(studies, missing));
        parallel_for({}, "", studies, [&](std::size_t study) {
            Random random(study, "comparison");
            std::vector<Learner> people = separate.draw(30, 1, random);
            for (Learner& each : people) each.habit = habit;
            const Findings findings = pool(people, {"softmax", "perseveration"}, study);
            const Table* table = table_named(findings, "pooled_models");
            if (table == nullptr) return;
            found[0][study] = has(join(findings.headlines), "perseveration predicts a new participant best:") ? 1 : 0;
            found[1][study] = (*table)["protected_exceedance"].number(1) >= 0.95 ? 1 : 0;
            found[2][study] = (*table)["elpd"].number(1) - (*table)["elpd"].number(0);
            found[3][study] = (*table)["behind_best_se"].number(0) + (*table)["behind_best_se"].number(1);
        });
        fmt::print(
            "A habit of {}: in {} studies of 30 it was found by the elpd in {}, and by model selection in {}. Its lead "
            "was {:.1f}, with an SD of {:.1f} and a mean SE of {:.1f}\n",
            habit, summarise(found[0]).count, percent(mean(found[0])), percent(mean(found[1])), mean(found[2]),
            summarise(found[2]).sd, mean(found[3]));
    }
}

}  // namespace stakes::bench
