#include "tests/support/learners.hpp"

#include <fmt/core.h>

#include "app/lab/fitting.hpp"
#include "app/lab/tables.hpp"

namespace stakes {

std::string trials_of(std::span<const Learner> learners, int trials, std::uint64_t seed) {
    Random random(seed, "learners");
    std::string text = "participant,condition,choice,reward,reward_min,reward_max\n";
    for (const Learner& each : learners) {
        std::array value{5.5, 5.5};
        for (int trial = 0, last = -1; trial < trials; ++trial) {
            const double pull = last < 0 ? 0 : last == 0 ? each.habit : -each.habit;
            last = random.uniform() < logistic(each.gamma * (value[0] - value[1]) + pull) ? 0 : 1;
            const int card = (last == trial / 20 % 2 ? 7 : 4) + random.between(-3, 3);
            value.at(last) += each.alpha * (card - value.at(last));
            text += fmt::format("{},{},{},{},1,10\n", each.participant, each.condition, "AB"[last], card);
        }
    }
    return text;
}

Dataset dataset_of(std::string_view table, const Names& models) {
    const Scratch scratch;
    const Path file = scratch.write("trials.csv", table);
    Selection selection = select_files(lab(), {&file, 1}, {});
    choose_models(lab(), selection, nullptr, models);
    return std::move(selection.datasets[0]);
}

const Table* table_named(const Findings& findings, std::string_view name) {
    for (const Section& section : findings.sections) {
        for (const Exhibit& exhibit : section.tables) {
            if (exhibit.name == name) return &exhibit.table;
        }
    }
    return nullptr;
}

}  // namespace stakes
