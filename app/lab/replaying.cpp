#include "app/lab/replaying.hpp"

#include <algorithm>

#include "engine/core/error.hpp"
#include "engine/core/hash.hpp"
#include "engine/session/forms.hpp"
#include "engine/store/attempts.hpp"
#include "engine/store/sittings.hpp"
#include "engine/store/step_records.hpp"

namespace stakes {

namespace {

void refuse_newer_stimuli(const SessionSetup& setup, std::int64_t session) {
    for (const TaskType* type : recorded_types(*setup.study)) {
        if (setup.stimulus_version(*type) <= type->stimulus_version) continue;
        refuse(
            "session {} ran with stimulus version {} of {}, and this program has version {}. Install a newer Stakes.",
            session, setup.stimulus_version(*type), type->name, type->stimulus_version);
    }
}

// The view of frames goes by a step's own row, and the views of trials by its record's.
void compare_headers(Store& store, std::int64_t session, Names& mismatches) {
    const std::string header = sql_names(names_of(columns_of<AttemptHeader>()));
    for (const TaskType& type : store.schema().types) {
        const std::string sql =
            fmt::format("SELECT {0} FROM {1} WHERE session = ?1 EXCEPT SELECT {0} FROM steps WHERE session = ?1",
                        header, attempts_table(type.name));
        store.database().each_row(sql, {session}, [&](std::span<const Value> row) {
            mismatches.push_back(
                fmt::format("step {}: its rows in steps and {} differ", row[0].text(), attempts_table(type.name)));
        });
    }
}

void compare_summary(const Session& session, bool never_saved, Replayed& replayed) {
    const auto compare = [&](std::string_view what, const Value& stored, const Value& recomputed) {
        if (stored == recomputed) return;
        replayed.mismatches.push_back(fmt::format("the session's {} is stored as {}, but recomputed as {}", what,
                                                  stored.text(), recomputed.text()));
    };
    const Progress& progress = replayed.progress;
    // Only the lock tells a running session from a stopped one.
    compare("status", session.status,
            status_after(progress, session.status == status::running ? status::running : status::stopped));
    if (!never_saved || session.pay != 0) compare("pay", session.pay, progress.pay);
    if (session.deal != 1) compare("visit", session.visit, session.deal);
}

}  // namespace

Pictures stored_pictures(const Lab& lab, Store& store, std::int64_t id) {
    Study study = lab.stored_design(store, store.session(id).design);
    store.read_files(study);
    return decode_pictures(study.files);
}

Replayed replay_session(const Lab& lab, Store& store, std::int64_t id, const SessionObserver& observer) {
    const Session session = store.session(id);
    if (session.kind == kind::simulated)
        refuse("session {} is simulated: nothing was shown, so there is nothing to replay", id);

    Study study = lab.stored_design(store, session.design);
    store.read_files(study);
    const std::vector<Attempt> steps = load_steps(store, id);
    const std::vector<Sitting> sittings = load_rows<Sitting>(store.database(), id);
    Replayed all;
    if (fingerprint(store.design(session.design)) != session.design)
        all.mismatches.emplace_back("the stored design has been altered");
    if (sittings.empty() || (!steps.empty() && steps[0].step < sittings[0].first_step))
        all.mismatches.emplace_back("a sitting is missing");
    std::vector<Attempt> history;
    bool watching = true;
    for (std::size_t at = 0; at < sittings.size() && watching; ++at) {
        const Sitting& sitting = sittings[at];
        const auto from = [&](int step) { return std::ranges::lower_bound(steps, step, {}, &Attempt::step); };
        const std::span own(from(sitting.first_step),
                            from(at + 1 < sittings.size() ? sittings[at + 1].first_step : never));
        const SessionSetup setup{.study = &study,
                                 .assignment = session.assignment(),
                                 .seed = session.seed,
                                 .pilot = session.kind == kind::pilot,
                                 .apparatus = sitting.apparatus(),
                                 .history = history,
                                 .first_step = sitting.first_step,
                                 .versions = load_task_versions(store, id, sitting)};
        refuse_newer_stimuli(setup, id);
        Replayed found = replay(setup, own, [&](const Attempt& step, int frame, const Scene& scene) {
            return watching = !observer || observer(setup.apparatus, step, frame, scene);
        });
        all.frames += found.frames;
        all.unchecked_frames += found.unchecked_frames;
        all.records += found.records;
        all.progress = found.progress;
        std::ranges::move(found.mismatches, std::back_inserter(all.mismatches));
        std::ranges::copy_if(own, std::back_inserter(history),
                             [](const Attempt& step) { return !step.record.empty(); });
    }
    const auto finished = std::ranges::count_if(steps, &Attempt::is_finished_trial);
    if (finished != session.trials)
        all.mismatches.push_back(
            fmt::format("the session counted {} trials, but {} are stored", session.trials, finished));
    compare_headers(store, id, all.mismatches);
    if (watching) compare_summary(session, steps.empty(), all);
    return all;
}

}  // namespace stakes
