#include "engine/core/random.hpp"
#include "tests/bench/bench.hpp"

#include <fmt/format.h>

namespace stakes::bench {
namespace {

std::string bandit_design(const char* schedule, int decks, bool listed, int trials) {
    Random random(1, "decks", decks);
    std::string text = fmt::format("[[task]]\ntype = \"bandit\"\nschedule = \"{}\"\ntrials = {}\n", schedule, trials);
    for (int deck = 0; deck < decks; ++deck) {
        std::vector<int> points(listed ? trials : 3);
        for (int& each : points) each = random.between(2, 9);
        text += fmt::format("[[task.deck]]\n{} = [{}]\n", listed ? "cards" : "means", fmt::join(points, ", "));
        if (listed) text += "lengths = [1]\n";  // so that each has its own expected value, the hard case
        if (!listed) text += fmt::format("lengths = [{}, {}, {}]\n", trials / 5, trials / 2, trials * 3 / 10);
    }
    return text;
}

}  // namespace

void draws(const Peers& /*peers*/) {
    fmt::print(
        "| Schedule | `simulate`, 50 and 500 trials | Ratio | `power`, 50 and 500 trials | Ratio "
        "|\n|---|---|---|---|---|\n");
    for (const auto& [schedule, decks, listed] : {std::tuple{"trial", 2, false},
                                                  {"draw", 2, false},
                                                  {"draw", 8, false},
                                                  {"draw", 2, true},
                                                  {"draw", 4, true},
                                                  {"draw", 8, true}}) {
        fmt::print("| By {}, {} decks of {} |", schedule, decks, listed ? "listed cards" : "3 segments");
        for (const char* command : {"simulate", "power"}) {
            Numbers seconds;
            for (const int trials : {50, 500}) {
                const Scratch scratch;
                const std::string study = scratch.study("s", bandit_design(schedule, decks, listed, trials));
                seconds.push_back(median_seconds({command, study, "--participants", "1000"}, 3));
            }
            fmt::print(" {:.2f} s, {:.2f} s | {:.1f} |", seconds[0], seconds[1], seconds[1] / seconds[0]);
        }
        fmt::print("\n");
    }
}

}  // namespace stakes::bench
