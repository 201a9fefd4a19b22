#include <algorithm>

#include "app/lab/cohort.hpp"
#include "app/lab/presets.hpp"
#include "engine/table/writing.hpp"
#include "tests/bench/bench.hpp"

namespace stakes::bench {
namespace {

// Simulated people who follow `models` in turn, on decks that change every 25 trials, as a plain trial table.
std::string trial_file(const Scratch& scratch, int people, int decks, int trials,
                       const Names& models = {"softmax", "matching", "unchosen"}) {
    Random random(decks, "decks");
    std::string toml = fmt::format("[[task]]\ntype = \"bandit\"\npractice_trials = 0\ntrials = {}\n", trials);
    for (int deck = 0; deck < decks; ++deck) {
        Names means;
        while (std::ssize(means) * 25 < trials) means.push_back(std::to_string(random.between(3, 8)));
        toml +=
            fmt::format("[[task.deck]]\nmeans = [{}]\nlengths = [{}]\n", join(means), join(Names(means.size(), "25")));
    }
    const Study study = study_from(toml +
                                   "[[condition]]\nname = \"plain\"\n[[condition]]\nname = \"shifted\"\nbandit.shift = "
                                   "80\n[[condition]]\nname = \"scaled\"\nbandit.scale = 10\n");
    Table table({"participant", "condition", "trial", "choice", "reward", "reward_min", "reward_max"});
    for (int part = 0; part < std::ssize(models); ++part) {
        const int count = (people + part) / static_cast<int>(models.size());
        const Dataset data =
            simulate_cohort(lab(), planned_tasks(lab(), study, {})[0], models[part],
                            {.participants = count, .seed = 77 + part}, names_of(study.conditions), false, {})
                .data;
        for (const Person& person : data.people) {
            for (std::size_t row = person.first; row < person.first + person.count; ++row) {
                table.add({models[part] + person.label(), data.condition_label(person.condition),
                           row - person.first + 1, data.trials["choice"].value(row), data.trials["reward"].value(row),
                           data.trials["reward_min"].value(row), data.trials["reward_max"].value(row)});
            }
        }
    }
    return scratch.write("trials.csv", to_csv(table));
}

void compare_with_exact(const Peers& peers, const Scratch& scratch, const std::string& name, const std::string& file) {
    const std::string ours = scratch.write("ours.csv", must({"fit", file, "--format", "csv"}).out);
    const auto likelihoods = [](const std::string& text) {
        const Table fits = parse_csv(text);
        std::map<std::string, double> found;
        for (std::size_t row = 0; row < fits.rows(); ++row)
            found[fits["participant"].text(row) + fits["model"].text(row)] = fits["log_likelihood"].number(row);
        return found;
    };
    const auto own = likelihoods(contents(ours));
    Sample shortfalls;
    Sample disagreements;
    for (const auto& [key, value] : likelihoods(reference(peers, "bandit.py", {"exact", file}).out))
        shortfalls.push_back(value - own.at(key));
    for (const auto& [key, value] : likelihoods(reference(peers, "bandit.py", {"score", file, ours}).out))
        disagreements.push_back(std::abs(value - own.at(key)));
    fmt::print(
        "{}: {} fits; {} more than 0.001 below the dense search (worst {:.5f}); likelihoods agree within {:.1e}\n",
        name, shortfalls.size(), std::ranges::count_if(shortfalls, [](double gap) { return gap > 0.001; }),
        quantile(shortfalls, 1), quantile(disagreements, 1));
}

}  // namespace

void bandit(const Peers& peers) {
    const Scratch scratch;
    for (const auto& [decks, trials] : {std::pair{2, 80}, {4, 150}}) {
        const std::string file = trial_file(scratch, 1000, decks, trials);
        const double own = median_cpu_seconds({"fit", file, "--format", "csv"}, 7);
        const double theirs =
            peers.empty() ? missing : number_after(reference(peers, "bandit.py", {"customary", file}).err, "");
        fmt::print(
            "1,000 people, {} decks × {} trials: {:.3f} s of CPU ({:.3f} s with the analysis tables); the customary "
            "fit "
            "{:.1f} s ({:.0f} times)\n",
            decks, trials, own, median_cpu_seconds({"fit", file}, 3), theirs, theirs / own);
    }
    for (const int people : {10'000, 100'000}) {
        const Ended ended = must({"fit", trial_file(scratch, people, 2, 80), "--format", "csv"});
        fmt::print("{} people, 2 × 80: {:.2f} s, {:.0f} MB\n", people, ended.seconds, ended.peak_mb);
    }
}

void exact(const Peers& peers) {
    if (peers.empty()) return fmt::print("This needs --peers.\n");
    const Scratch scratch;
    compare_with_exact(peers, scratch, "poth-2025", poth_table(peers, scratch));
    compare_with_exact(peers, scratch, "zorowitz-2023", zorowitz_table(peers, scratch));
    compare_with_exact(peers, scratch, "1,000 simulated people of nine models",
                       trial_file(scratch, 1000, 2, 80,
                                  {"softmax", "matching", "unchosen", "guessing", "win-stay", "perseveration", "decay",
                                   "gain-loss", "kalman"}));
    compare_with_exact(peers, scratch, "300 simulated people at 4 decks × 150", trial_file(scratch, 300, 4, 150));
}

}  // namespace stakes::bench
