#include <fmt/core.h>

#include <algorithm>

#include "app/lab/cohort.hpp"
#include "engine/core/error.hpp"

namespace stakes {
namespace {

constexpr int studies = 2000;
constexpr double wanted_power = 0.8;

struct Measured {
    std::string name;
    std::vector<Sample> groups;
};

// Appends one group for each of the cohort's conditions: its outcomes, and then the model's fitted parameters.
void measure(const PlannedTask& task, const std::string& model, const Cohort& cohort, const Work& work,
             std::vector<Measured>& measures) {
    const Dataset& data = cohort.data;
    const Fits fits = task.experiment->fitting->fit(data, {data.model(model)}, work);
    const Names parameters = cohort.parameters();
    std::vector<Estimates> people;
    for (std::size_t person = 0; person < fits.size(); ++person) {
        Estimates& own = people.emplace_back(task.experiment->fitting->outcomes(data, data.people[person]));
        for (const std::string& name : parameters)
            own.push_back({find_estimate(own, name) == nullptr ? name : "own_" + name, fits[person][0].finding(name)});
    }
    measures.resize(people[0].size());
    for (std::size_t at = 0; at < measures.size(); ++at) {
        measures[at].name = people[0][at].name;
        std::ranges::move(
            data.by_condition([&](std::size_t person) { return value_of(people[person], measures[at].name); }),
            std::back_inserter(measures[at].groups));
    }
}

double share_significant(const std::vector<Sample>& pools, int size, int count, Random& random) {
    std::vector<Sample> drawn(pools.size(), Sample(size));
    int found = 0;
    for (int study = 0; study < count; ++study) {
        for (std::size_t group = 0; group < drawn.size(); ++group) {
            for (double& value : drawn[group])
                value = pools[group][random.below(static_cast<int>(pools[group].size()))];
        }
        found += anova(drawn, false).p < 0.05 ? 1 : 0;
    }
    return static_cast<double>(found) / count;
}

// The pool is itself a sample, so the interval adds how much the answer moves when its people are resampled.
Summary chance_of_finding(const Measured& measured, int size, int seed) {
    constexpr int resamples = 20;
    constexpr int studies_each = 100;
    Random random(seed, "power", size);
    const double chance = share_significant(measured.groups, size, studies, random);
    const auto people = static_cast<int>(measured.groups[0].size());
    std::vector<Sample> pools = measured.groups;
    Sample chances(resamples);
    for (double& each : chances) {
        for (int at = 0; at < people; ++at) {
            const int person = random.below(people);
            for (std::size_t group = 0; group < pools.size(); ++group)
                pools[group][at] = measured.groups[group][person];
        }
        each = share_significant(pools, size, studies_each, random);
    }
    const double binomial = chance * (1 - chance);
    const double margin = z_95 * std::sqrt(binomial / studies +
                                           std::max(0.0, std::pow(summarise(chances).sd, 2) - binomial / studies_each));
    return {studies, chance, missing, std::max(0.0, chance - margin), std::min(1.0, chance + margin)};
}

}  // namespace

Findings power(const Lab& lab, const Study& study, const PlanOptions& options, const Work& work) {
    Findings findings;
    for (const PlannedTask& task : planned_tasks(lab, study, options)) {
        Names conditions = options.between.empty() ? names_of(task.study.conditions) : options.between;
        for (const std::string& each : conditions) task.study.condition(each);
        // Without conditions to compare, there are two groups in one, which differ as `versus` says.
        const bool two_groups = !options.versus.empty() || conditions.size() == 1;
        if (two_groups) conditions.resize(1);
        const std::string& name = task.study.tasks[0].name;
        for (const std::string& model : std::span(task.models).first(options.models.empty() ? 1 : task.models.size())) {
            // The groups are the same people, so with no effect they are identical and the test is at its nominal rate.
            std::vector<Measured> measures;
            measure(task, model, simulate_cohort(lab, task, model, options, conditions, true, work), work, measures);
            if (two_groups) {
                SimulationOptions second = options;
                second.parameters.insert(second.parameters.begin(), options.versus.begin(), options.versus.end());
                measure(task, model, simulate_cohort(lab, task, model, second, conditions, true, work), work, measures);
            }
            const std::size_t sizes = options.sizes.size();
            std::vector<Summary> chances(measures.size() * sizes);
            parallel_for(work, "Drawing studies", chances.size(), [&](std::size_t at) {
                chances[at] =
                    chance_of_finding(measures[at / sizes], static_cast<int>(options.sizes[at % sizes]), options.seed);
            });

            Table table({"measure", "per_group", "power", "lower", "upper"});
            Panel panel{"", {"Participants per group", 0}, {"Chance of p < .05", 0, 1}, {}, wanted_power};
            Names verdicts;
            for (int index = 0; index < std::ssize(measures); ++index) {
                Mark line{Mark::Kind::line, index, options.sizes};
                for (std::size_t size = 0; size < sizes; ++size) {
                    const Summary& chance = chances[index * sizes + size];
                    table.add({measures[index].name, options.sizes[size], line.y.emplace_back(chance.mean),
                               chance.lower, chance.upper});
                }
                const auto enough = std::ranges::find_if(line.y, [](double chance) { return chance >= wanted_power; });
                if (enough != line.y.end())
                    verdicts.push_back(
                        fmt::format("{} for {}", options.sizes[enough - line.y.begin()], measures[index].name));
                panel.marks.push_back(std::move(line));
            }
            const std::string compared = !two_groups ? "the conditions " + join(conditions)
                                         : options.versus.empty()
                                             ? "two groups that do not differ (--versus makes them)"
                                             : "a group with " + join(options.versus) + " and one without";
            findings.headlines.push_back(fmt::format("For {} participants, comparing {}: {}.", model, compared,
                                                     verdicts.empty()
                                                         ? "no measure reaches 80% power at these sizes"
                                                         : "80% power needs, per group, " + join(verdicts)));
            const std::string file = fmt::format("{}_{}_power", name, model);
            findings.sections.push_back(
                {fmt::format("Power for {}, with {}", name, model),
                 {fmt::format("{} studies of each size were drawn from {} in each group, and tested by one-way ANOVA. "
                              "Parameters are as fitted, without those not determined.",
                              studies, counted(options.participants, "simulated participant"))},
                 {{file,
                   "The chance of finding a difference, by sample size. The dashes mark 80%.",
                   {panel},
                   names_of(measures),
                   1,
                   0.42}},
                 {{file, "The chance of p < .05, with its 95% interval. More simulated participants narrow it.",
                   std::move(table)}}});
        }
    }
    if (study.has_factor(Factor::Varies::within) || study.has_factor(Factor::Varies::visits))
        findings.headlines.emplace_back(
            "Each cell is taken to have people of its own, also where a factor varies within participants.");
    findings.stamp("Simulated data");
    return findings;
}

}  // namespace stakes
