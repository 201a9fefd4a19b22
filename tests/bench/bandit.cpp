#include <algorithm>

#include "app/lab/cohort.hpp"
#include "app/lab/presets.hpp"
#include "engine/table/writing.hpp"
#include "tests/bench/bench.hpp"

namespace stakes::bench {
namespace {

Ended reference(const Peers& peers, const Names& arguments) {
    Names words{"/usr/bin/python3", (peers / "reference/bandit.py").string()};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return Process(words).wait(3600);
}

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

Names poth_files(const Peers& peers) {
    Names files;
    for (const auto& entry : std::filesystem::directory_iterator(peers / "data/poth-2025")) {
        if (entry.path().extension() == ".csv") files.push_back(entry.path().string());
    }
    std::ranges::sort(files);
    return files;
}

// The real data sets, as the plain tables that the reference reads.
std::string plain_table(const Scratch& scratch, const Names& files, const char* id, const char* reward) {
    Table table({"participant", "choice", "reward"});
    for (const std::string& file : files) {
        const Table rows = parse_csv(contents(file));
        for (std::size_t row = 0; row < rows.rows(); ++row) {
            if (rows.find("mode") == nullptr || rows["mode"].text(row) == "main")
                table.add({id == nullptr ? Path(file).stem().string() : rows[id].text(row), rows["choice"].value(row),
                           rows[reward].value(row)});
        }
    }
    return scratch.write("plain.csv", to_csv(table));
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
    for (const auto& [key, value] : likelihoods(reference(peers, {"exact", file}).out))
        shortfalls.push_back(value - own.at(key));
    for (const auto& [key, value] : likelihoods(reference(peers, {"score", file, ours}).out))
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
        const double own = median_seconds({"fit", file, "--format", "csv"}, 7);
        const double theirs = peers.empty() ? missing : number_after(reference(peers, {"customary", file}).err, "");
        fmt::print(
            "1,000 people, {} decks × {} trials: {:.3f} s ({:.3f} s with the analysis tables); the customary fit "
            "{:.1f} s ({:.0f} times)\n",
            decks, trials, own, median_seconds({"fit", file}, 3), theirs, theirs / own);
    }
    for (const int people : {10'000, 100'000}) {
        const Ended ended = must({"fit", trial_file(scratch, people, 2, 80), "--format", "csv"});
        fmt::print("{} people, 2 × 80: {:.2f} s, {:.0f} MB\n", people, ended.seconds, ended.peak_mb);
    }
}

void exact(const Peers& peers) {
    if (peers.empty()) return fmt::print("This needs --peers.\n");
    const Scratch scratch;
    compare_with_exact(peers, scratch, "poth-2025", plain_table(scratch, poth_files(peers), nullptr, "reward"));
    compare_with_exact(peers, scratch, "zorowitz-2023",
                       plain_table(scratch, {(peers / "data/zorowitz-2023/data.csv").string()}, "subject", "outcome"));
    compare_with_exact(peers, scratch, "1,000 simulated people of all nine models",
                       trial_file(scratch, 1000, 2, 80, names_of(lab().experiment("bandit").models())));
    compare_with_exact(peers, scratch, "300 simulated people at 4 decks × 150", trial_file(scratch, 300, 4, 150));
}

void pooled(const Peers& peers) {
    const Scratch scratch;
    must({"new", scratch / "s", "--preset", "ratio-difference-1"});
    const double recovery = median_seconds({"recover", scratch / "s", "--participants", "1000"}, 3);
    fmt::print("Recovery of three models, with 1,000 people for each: {:.2f} s\n", recovery);

    // Coverage over 200 simulated studies whose people really are normal on the model's scales.
    const Study study = preset_study(lab(), "ratio-difference-2");
    const PlannedTask task = planned_tasks(lab(), study, {})[0];
    std::vector<std::array<double, 5>> studies(200);
    parallel_for({}, "", studies.size(), [&](std::size_t index) {
        Random random(index, "study");
        Dataset data{task.experiment, "bandit", false,
                     {{"control"}},   {},       Table(task.experiment->type.analysed_columns())};
        Sample truths;
        for (int person = 0; person < 30; ++person) {
            const double alpha = truths.emplace_back(1 / (1 + std::exp(-0.8 * random.normal())));
            const SimulationOptions one{
                1,
                {},
                {fmt::format("alpha={}", alpha), fmt::format("gamma={}", 0.5 * std::exp(0.5 * random.normal()))},
                static_cast<int>(index) * 100 + person};
            const Dataset own = simulate_cohort(lab(), task, "softmax", one, {"control"}, true, Work::serial()).data;
            data.people.push_back(own.people[0]);
            data.people.back().first = data.trials.rows();
            for (std::size_t row = 0; row < own.trials.rows(); ++row) data.trials.add(own.trials.row(row));
        }
        const std::vector<Exhibit> tables =
            task.experiment->fitting->pool(data, {"softmax"}, Work::serial()).sections[0].tables;
        const Fits alone = task.experiment->fitting->fit(data, {"softmax"}, Work::serial());
        const auto covers = [](const Table& table, std::size_t row, double truth) {
            return table["lower"].number(row) <= truth && truth <= table["upper"].number(row) ? 1.0 : 0.0;
        };
        auto& found = studies[index] = {covers(tables[0].table, 0, 0.5), covers(tables[0].table, 1, 0.5)};
        for (std::size_t person = 0; person < 30; ++person) {
            found[2] += covers(tables.back().table, 2 * person, truths[person]) / 30;
            found[3] += std::pow(tables.back().table["estimate"].number(2 * person) - truths[person], 2) / 30;
            found[4] += std::pow(value_of(alone[person][0].estimates, "alpha") - truths[person], 2) / 30;
        }
    });
    std::array<double, 5> means{};
    for (const auto& each : studies)
        std::ranges::transform(each, means, means.begin(), [](double value, double sum) { return sum + value / 200; });
    fmt::print(
        "200 studies of 30: 95% intervals cover the condition's alpha in {:.3f}, its gamma in {:.3f}, and people's "
        "alpha in {:.3f}; RMSE of alpha {:.3f} pooled, {:.3f} alone\n",
        means[0], means[1], means[2], std::sqrt(means[3]), std::sqrt(means[4]));
    if (peers.empty()) return;
    Names arguments = poth_files(peers);
    const double yardstick =
        number_after(reference(peers, {"customary", plain_table(scratch, arguments, nullptr, "reward")}).err, "");
    arguments.insert(arguments.begin(), {"fit", "--pooled", "--model", "softmax", "--where", "mode=main"});
    const double own = median_seconds(arguments, 7);
    fmt::print("Pooled softmax on poth-2025: {:.3f} s; the customary fit {:.2f} s ({:.3f} of it; recovery is {:.2f})\n",
               own, yardstick, own / yardstick, recovery / yardstick);
}

}  // namespace stakes::bench
