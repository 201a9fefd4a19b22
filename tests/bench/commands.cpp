#include "app/lab/checking.hpp"
#include "app/lab/draft.hpp"
#include "app/lab/fitting.hpp"
#include "app/lab/housekeeping.hpp"
#include "app/lab/quality.hpp"
#include "app/report/report.hpp"
#include "engine/figure/drawing.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/fake_display.hpp"
#include "tests/support/virtual_screen.hpp"

namespace stakes::bench {
namespace {

// No preset: three decks with losses, and a shorter market with other costs.
const char* const design = R"([[task]]
type = "bandit"
trials = 100
reward_min = -5
criterion = 350
deck = [{means = [6, -1], lengths = [45, 55]}, {means = [0, 5], lengths = [60, 40]}, {means = [2], lengths = [100]}]
[[task]]
type = "sell_wait"
frames = 150
latest_switch = 140
costs = [0.008, 0.003]
trials_per_cell = 12
block_trials = 24
[[condition]]
name = "plain"
[[condition]]
name = "doubled"
bandit.scale = 2
)";

using Timings = std::vector<std::pair<std::string, std::string>>;

void time_console(const std::string& study, Timings& timings) {
    const auto time = [&](const char* name, const std::function<void()>& action) {
        timings.emplace_back(name, fmt::format("{:.3f} s", seconds_for(action)));
    };
    std::optional<Draft> draft;
    time("console: open the study", [&] {
        draft.emplace(lab(), study);
        list_sessions(lab(), study);
    });
    time("console: one edit", [&] { draft.value().set({"task", "0", "criterion"}, "340"); });
    time("console: review the design", [&] { review(lab(), *draft.value().study(), {}); });
    time("console: quality flags", [&] {
        Store store = lab().open(study, Store::Access::glance);
        assess(store, select_sessions(lab(), store, {}), {});
    });
    time("console: one person's fits and figure", [&] {
        Store store = lab().open(study, Store::Access::glance);
        Selection selection = select_sessions(lab(), store, {.session = 7});
        const Fits fits = fit_selection(lab(), selection, &store, {}, {})[1];
        to_bitmap(portrait_section(selection.datasets[1], selection.datasets[1].people[0], fits[0], {}).figures[0], 860,
                  1);
    });
    time("console: results", [&] { compile_study_report(lab(), study, {}, {.most_portraits = 0}, {}); });
}

Timings time_commands(const Scratch& scratch, int people) {
    const std::string study = scratch.study("s", design);
    Timings timings;
    const auto time = [&](const std::string& name, const Names& arguments, const Names& environment = {}) {
        const Ended ended = must(arguments, environment);
        timings.emplace_back(name, fmt::format("{:.3f} s, {:.0f} MB", ended.seconds, ended.peak_mb));
        fmt::print(stderr, "{} people, {}: {}\n", people, name, timings.back().second);
    };
    time("new", {"new", scratch / "new"});
    time("check", {"check", study});
    time("simulate", {"simulate", study, "--participants", std::to_string(people)});
    time("sessions", {"sessions", study});
    time("fit, the first time", {"fit", study, "--format", "csv"});
    time("fit, again", {"fit", study, "--format", "csv"});
    time("fit, with the analysis", {"fit", study});
    time("fit --pooled --model softmax", {"fit", study, "--pooled", "--model", "softmax"});
    time("report, the first time", {"report", study});
    time("report, again", {"report", study});
    for (const std::string format : {"csv", "bids", "payments", "hbayesdm"})
        time("export " + format, {"export", study, "--format", format, "--out", scratch / format});
    time("fit of the exported bandit trials", {"fit", scratch / "csv/bandit_trials.csv", "--format", "csv"});
    const std::string other = scratch.study("other", design);
    time("merge", {"merge", other, study});
    time("merge, again", {"merge", other, study});
    FakeDisplay display;
    const std::string session = std::to_string(record_session(other, "person", display));
    time("replay --verify", {"replay", other, "--verify", "--session", session});
    {
        const VirtualScreen screen(60);
        time("replay --png, one trial of dots",
             {"replay", other, "--session", session, "--task", "sell_wait", "--trial", "1", "--png", scratch / "png"},
             screen.environment());
        time("timing", {"timing"}, screen.environment());
    }
    time("withdraw", {"withdraw", other, "--participant", "person", "--yes"});
    time("exclude, which renews the report", {"sessions", study, "--session", "1", "--exclude", "test"});
    time("withdraw, which remakes the report and four exports",
         {"withdraw", study, "--participant", "sim-0002", "--yes"});
    time("predict", {"predict", study, "--model", "softmax", "--model", "risk-likelihood"});
    time("recover, bandit", {"recover", study, "--task", "bandit"});
    time("recover, sell/wait", {"recover", study, "--task", "sell_wait"});
    time("power", {"power", study});
    time("solve", {"solve", "--lambda", "0.7", "--sigma", "3.3", "--cost", "0.004"});
    return timings;
}

}  // namespace

void commands(const Peers& /*peers*/) {
    // The agents are made first, since `solver` times that.
    const Scratch scratch;
    must({"simulate", scratch.study("s", design), "--participants", "1"});
    must({"fit", scratch / "s"});
    // The console's actions come last, because a command's peak memory starts from that of this process.
    const Scratch few;
    const Scratch many;
    Timings small = time_commands(few, 40);
    Timings large = time_commands(many, 10'000);
    time_console(few / "s", small);
    time_console(many / "s", large);
    fmt::print("| | 40 participants | 10,000 participants |\n|---|---|---|\n");
    for (std::size_t at = 0; at < small.size(); ++at)
        fmt::print("| {} | {} | {} |\n", small[at].first, small[at].second, large[at].second);
}

}  // namespace stakes::bench
