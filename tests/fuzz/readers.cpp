// A libFuzzer target for everything that Stakes reads. The first byte chooses the reader.
#include <fstream>

#include "app/lab/fitting.hpp"
#include "app/lab/tables.hpp"
#include "engine/core/error.hpp"
#include "engine/session/replay.hpp"
#include "engine/session/simulation.hpp"
#include "engine/study/writing.hpp"
#include "tests/support/fake_display.hpp"
#include "tests/support/lab_trials.hpp"
#include "tests/support/learners.hpp"
#include "tests/support/workbooks.hpp"

namespace stakes {
namespace {

void read_study_file(std::string_view text) {
    const Study study = study_from(text);
    Players players;
    int trials = 0;
    for (std::size_t at = 0; at < study.tasks.size(); ++at) {
        const Task& task = *study.conditions.back().tasks[at];
        trials += task.any_outline().trials;
        players[study.tasks[at].name] = make_guesser(task, Random(1, "fuzz"));
    }
    if (trials < 600) simulate(study, {study.conditions.back().name}, 1, players);
    // What was accepted must come back the same from the form in which sessions store it.
    std::optional<Study> again;
    if (!refusal([&] { again = study_from(to_toml(study, Comments::without)); }).empty() || !again ||
        !setting_tree(*again).same_values(setting_tree(study)))
        std::abort();
}

void read_trial_table(const char* name, std::string_view bytes) {
    static const Scratch scratch;
    const Path file = scratch / name;
    std::ofstream(file, std::ios::binary) << bytes;
    const Followed followed = follow_first_fixes({file});
    if (!followed.selection) return;
    Selection selection = *followed.selection;
    if (selection.datasets[0].task == "bandit") fit_selection(lab(), selection, nullptr, {}, Work::serial());
}

void read_csv(std::string_view text) { read_trial_table("trials.csv", text); }
void read_json(std::string_view text) { read_trial_table("trials.json", text); }
void read_worksheet(std::string_view rows) {
    read_trial_table("trials.xlsx", zip_of(workbook_parts({{"S", std::string(rows)}},
                                                          "<si><t>choice</t></si><si><t>reward</t></si>")));
}

void read_model_file(std::string_view text) {
    static const Dataset data = dataset_of(
        "choice,reward,forced,option_1,option_2\na,1,1,a,b\nb,-2,0,b,c\nc,,0,a,c\na,0,0,a,b\n", {"guessing"});
    const Fitting& fitting = *data.experiment->fitting;
    const ModelInfo model = fitting.read_model("model", std::string(text), "model.toml").value();
    if (fitting.mistake_in(model, data).empty()) fitting.fit(data, {model}, Work::serial());
}

void read_journal(std::string_view bytes) {
    static const Study study = study_from(quick_study);
    static const std::vector<Attempt> played = [] {
        FakeDisplay display;
        MemoryRecorder recorder;
        play(setup_of(study), display, recorder);
        return recorder.steps;
    }();
    if (bytes.size() < 2) return;
    // Spliced into a real journal, so that the fuzzer gets deep into a trial.
    std::vector<Attempt> steps = played;
    std::string& journal = steps[static_cast<unsigned char>(bytes[0]) % steps.size()].journal;
    journal.replace(static_cast<unsigned char>(bytes[1]) * journal.size() / 256, bytes.size() - 2, bytes.substr(2));
    replay(setup_of(study), steps);
}

}  // namespace
}  // namespace stakes

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    if (size == 0) return 0;
    try {
        (data[0] == 's'   ? stakes::read_study_file
         : data[0] == 'm' ? stakes::read_model_file
         : data[0] == 't' ? stakes::read_csv
         : data[0] == 'r' ? stakes::read_json
         : data[0] == 'w' ? stakes::read_worksheet
                          : stakes::read_journal)({data + 1, size - 1});
    } catch (const stakes::InputError&) {
        return 0;
    }
    return 0;
}
