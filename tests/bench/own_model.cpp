#include <algorithm>

#include "engine/table/writing.hpp"
#include "tests/bench/bench.hpp"

namespace stakes::bench {
namespace {

std::string ahn_table(const Peers& peers) { return (peers / "data/ahn-2014/trials.csv").string(); }
std::string orl_file(const Peers& peers) { return (peers / "reference/orl.toml").string(); }

// Its threshold gives the likelihood leaps.
constexpr const char* aspiration = R"toml(
[parameters]
alpha = { min = 0, max = 1 }
aspiration = { min = 0, max = 1 }
stay = { min = -5, max = 5 }
gamma = { min = 0, max = 20 }
[formulas]
start = """
value = 0.5
last = 0
"""
choose = "softmax(gamma * value + stay * last * (value > aspiration))"
learn = """
value = value + chosen * alpha * (reward - value)
last = chosen
"""
)toml";

void compare_with_best(const Peers& peers, const Scratch& scratch, const std::string& model, const std::string& file) {
    const std::string ours = scratch.write("ours.csv", must({"fit", file, "--model", model, "--format", "csv"}).out);
    const Table own = parse_csv(contents(ours));
    const auto gaps_to = [&](const Names& arguments) {
        const Table theirs = parse_csv(reference(peers, "formulas.py", arguments).out);
        Sample gaps;
        for (std::size_t row = 0; row < own.rows(); ++row)
            gaps.push_back(own["log_likelihood"].number(row) - theirs["log_likelihood"].number(row));
        return gaps;
    };
    const Sample leads = gaps_to({"best", model, file});
    const auto [least, most] = std::ranges::minmax(gaps_to({"score", model, file, ours}));
    fmt::print(
        "{}: {} fits; {} more than 0.01 below differential evolution (worst {:.4f}), and {} as far above; likelihoods "
        "agree within {:.0e}\n",
        Path(model).stem().string(), leads.size(),
        std::ranges::count_if(leads, [](double lead) { return lead < -0.01; }), std::ranges::min(leads),
        std::ranges::count_if(leads, [](double lead) { return lead > 0.01; }), std::max(-least, most));
}

}  // namespace

void own_model(const Peers& peers) {
    if (peers.empty()) return fmt::print("This needs --peers.\n");
    const double own = median_cpu_seconds({"fit", ahn_table(peers), "--model", orl_file(peers), "--format", "csv"}, 9);
    const double theirs = number_after(reference(peers, "orl.py", {"customary", ahn_table(peers)}).err, "");
    fmt::print("ORL on ahn-2014, with intervals: {:.3f} s of CPU; the customary fit {:.2f} s ({:.0f} times)\n", own,
               theirs, theirs / own);
    const Scratch scratch;
    const Names lines = split(contents(ahn_table(peers)), '\n');
    const std::string first = scratch.write("first.csv", join(std::span(lines).first(101), "\n"));
    fmt::print("From a model's file to one person's fit: {:.3f} s\n",
               median_seconds({"fit", first, "--model", orl_file(peers), "--format", "csv"}, 9));
    for (const char* model : {"pvl-delta", "vpp"})
        fmt::print("{} on ahn-2014: {:.2f} s of CPU\n", model,
                   median_cpu_seconds({"fit", ahn_table(peers), "--model", model, "--format", "csv"}, 3));
}

void best(const Peers& peers) {
    if (peers.empty()) return fmt::print("This needs --peers.\n");
    const Scratch scratch;
    const auto built_in = [&](const std::string& name) {
        return scratch.write(name + ".toml", must({"models", name}).out);
    };
    for (const std::string& model : {orl_file(peers), built_in("pvl-delta"), built_in("vpp")})
        compare_with_best(peers, scratch, model, ahn_table(peers));
    const Names lines = split(contents(zorowitz_table(peers, scratch)), '\n');
    const std::string ten = scratch.write("ten.csv", join(std::span(lines).first(901), "\n"));
    for (const std::string& model :
         {built_in("lapse"), built_in("kalman-bonus"), scratch.write("aspiration.toml", aspiration)})
        compare_with_best(peers, scratch, model, ten);
}

// CMDSTAN names CmdStan's folder.
void standard_tasks(const Peers& peers) {
    fmt::print(
        "| Preset | `simulate` | `fit`, first | `export` | `report` of 30 | First model against `formulas.py best` "
        "|\n|---|---|---|---|---|---|\n");
    for (const std::string preset : {"iowa", "reversal", "drifting", "many-games", "pairs"}) {
        const Scratch scratch;
        const auto simulated = [&](const std::string& people) {
            must({"new", scratch / people, "--preset", preset});
            return must({"simulate", scratch / people, "--participants", people}).seconds;
        };
        const auto exported = [&](const std::string& people) {
            return must({"export", scratch / people, "--format", "csv", "--out", scratch / ("out" + people)}).seconds;
        };
        const double simulating = simulated("300");
        const double fitting = must({"fit", scratch / "300", "--format", "csv"}).seconds;
        simulated("30");
        fmt::print("| `{}` | {:.1f} s | {:.1f} s | {:.1f} s | {:.1f} s | ", preset, simulating, fitting,
                   exported("300"), must({"report", scratch / "30", "--out", scratch / "r.html"}).seconds);
        if (!peers.empty()) {
            simulated("3");
            exported("3");
            const std::string table = scratch / "out3/bandit_trials.csv";
            const std::string model = parse_csv(must({"fit", table, "--format", "csv"}).out)["model"].text(0);
            const Ended ours = must({"fit", table, "--model", model, "--format", "csv"});
            const Ended theirs = reference(
                peers, "formulas.py", {"best", fmt::format("{}/assets/models/{}.toml", STAKES_SOURCE, model), table});
            double worst = infinity;
            for (std::size_t row = 0; row < 3; ++row)
                worst = std::min(worst, parse_csv(ours.out)["log_likelihood"].number(row) -
                                            parse_csv(theirs.out)["log_likelihood"].number(row));
            fmt::print("{:.0f} times as fast, and at worst {:+.4f}", theirs.cpu_seconds / ours.cpu_seconds, worst);
        }
        fmt::print(" |\n");
    }
}

void stan(const Peers& peers) {
    const char* cmdstan = std::getenv("CMDSTAN");
    if (peers.empty()) return fmt::print("This needs --peers.\n");
    const Scratch scratch;
    const Table known = parse_csv(contents(peers / "reference/orl_posterior.csv"));
    Sample rates;
    for (int seed = 1; seed <= 5; ++seed) {
        const double seconds = must({"fit", ahn_table(peers), "--model", orl_file(peers), "--pooled", "--seed",
                                     std::to_string(seed), "--out", scratch / "out"})
                                   .cpu_seconds;
        const Ended summary = reference(peers, "orl.py", {"draws", scratch / "out/draws-orl.csv", plain(seconds)});
        const Table own = parse_csv(summary.out);
        double mean_gap = 0;
        double sd_gap = 0;
        for (std::size_t row = 0; row < known.rows(); ++row) {
            mean_gap = std::max(
                mean_gap, std::abs(own["mean"].number(row) - known["mean"].number(row)) / known["sd"].number(row));
            sd_gap = std::max(sd_gap, std::abs(own["sd"].number(row) / known["sd"].number(row) - 1));
        }
        fmt::print(
            "Seed {}: {:.1f} s of CPU, {:.0f} effective draws a second; means within {:.2f} posterior SDs of Stan's, "
            "and SDs within {:.0f}%\n",
            seed, seconds, rates.emplace_back(number_after(summary.err, "")), mean_gap, 100 * sd_gap);
    }
    if (cmdstan == nullptr) return fmt::print("Set CMDSTAN to time Stan too.\n");
    const Names lines = split(reference(peers, "orl.py", {"stan", ahn_table(peers), cmdstan}).err, '\n');
    const double theirs = number_after(lines.back(), "");
    fmt::print("Stan: {:.2f} a second. Stakes is {:.0f} times as fast, and at worst {:.0f}\n", theirs,
               quantile(rates, 0.5) / theirs, quantile(rates, 0) / theirs);
}

}  // namespace stakes::bench
