#include "engine/table/json.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/lab_trials.hpp"
#include "tests/support/workbooks.hpp"

namespace stakes::bench {
namespace {

struct Tally {
    int files = 0;
    int silently_wrong = 0;
    int misled = 0;  // the first fixes did not lead to the truth
    int asked = 0;
    Names causes;  // of doubts that misled
};

Tally try_layout(LabLayout layout, int people, int seeds, const Flags& flags) {
    const Scratch scratch;
    layout.design.people = people;
    Tally tally{seeds};
    for (int seed = 1000; seed < 1000 + seeds; ++seed) {
        const LabTrials truth = play_lab(layout.design, seed);
        const Followed followed = follow_first_fixes({scratch.write("t.csv", lab_table(truth, layout.columns))}, flags);
        const bool right = followed.selection && fits_the_truth(*followed.selection, truth, layout.design);
        if (!right && !followed.causes.empty())
            add_missing(tally.causes, {followed.causes[0].substr(followed.causes[0].find(' ') + 1)});
        tally.asked += followed.causes.empty() ? 0 : 1;
        (followed.causes.empty() ? tally.silently_wrong : tally.misled) += right ? 0 : 1;
    }
    return tally;
}

void print_tallies(const std::string& what, const std::vector<LabLayout>& layouts, int people, int seeds,
                   bool with_flags, bool asking_is_a_fault) {
    Tally all;
    for (const LabLayout& layout : layouts) {
        const Tally own = try_layout(layout, people, seeds, with_flags ? layout.flags : Flags());
        if (own.silently_wrong + own.misled + (asking_is_a_fault ? own.asked : 0) > 0)
            fmt::print("    {}: {} silently wrong, {} asked, {} misled, of {}. {}\n", layout.name, own.silently_wrong,
                       own.asked, own.misled, seeds, some_of(own.causes));
        all = {all.files + own.files, all.silently_wrong + own.silently_wrong, all.misled + own.misled,
               all.asked + own.asked};
    }
    fmt::print("{}, {} people: {} files; {} silently wrong; {} asked, of which the first fix misled for {}\n", what,
               people, all.files, all.silently_wrong, all.asked, all.misled);
}

}  // namespace

void doubts(const Peers& /*peers*/) {
    for (const int people : {6, 30}) {
        print_tallies("Troubled", troubled_layouts(), people, 40, false, false);
        print_tallies("Troubled, with their flags", troubled_layouts(), people, 40, true, true);
    }
    for (const int people : {1, 6, 30}) print_tallies("Harmless", harmless_layouts(), people, 200, false, true);
}

void tables(const Peers& /*peers*/) {
    const Scratch scratch;
    const LabColumns all = harmless_layouts()[0].columns;
    for (const int people : {1'000, 10'000}) {
        const LabTrials trials = play_lab({.people = people, .trials = 100}, 1);
        const std::string narrow = lab_table(trials, {all.begin(), all.begin() + 4});
        for (const auto& [name, content] : {std::pair{"4 columns.csv", narrow},
                                            {"24 columns.csv", lab_table(trials, all)},
                                            {"4 columns.json", to_json(parse_csv(narrow))},
                                            {"4 columns.xlsx", workbook_of({{"Trials", narrow}})}}) {
            fmt::print(
                "{} rows, {}: {:.2f} s\n", trials.size(), name,
                median_seconds({"fit", scratch.write(name, content), "--model", "guessing", "--format", "csv"}, 5));
        }
    }
}

}  // namespace stakes::bench
