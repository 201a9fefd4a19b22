#include "app/lab/selection.hpp"

#include <algorithm>

#include "engine/analysis/importing.hpp"
#include "engine/analysis/overrides.hpp"
#include "engine/core/error.hpp"
#include "engine/store/attempts.hpp"
#include "engine/study/reading.hpp"
#include "engine/study/writing.hpp"

namespace stakes {
namespace {

std::string reason_to_leave_out(const Session& session, const Names& include) {
    if (!session.excluded.empty() && index_of(include, "excluded") < 0) return "excluded";
    if (session.status != status::complete && index_of(include, "stopped") < 0) return "stopped";
    return session.visit > 1 && index_of(include, "repeats") < 0 ? "repeats" : "";
}

std::string some_of(Names names) {
    constexpr std::size_t most = 8;
    if (names.size() <= most) return join(names);
    return fmt::format("{} and {} more", join(std::span(names).first(most)), names.size() - most);
}

void account_for(Selection& selection, const std::vector<Session>& all) {
    const std::size_t used = selection.sessions.size() - selection.left_out.size();
    selection.notes.push_back(
        fmt::format("Using {}{}.", counted(used, selection.kind + " session"),
                    all.size() > selection.sessions.size()
                        ? fmt::format("; {} of other kinds left aside (--kind)", all.size() - selection.sessions.size())
                        : ""));
    for (const auto& [reason, label] :
         {std::pair{"excluded", "excluded"}, {"stopped", "stopped or still running"}, {"repeats", "a repeat visit"}}) {
        Names out;
        Names in;
        for (const Session& session : selection.sessions) {
            const auto found = selection.left_out.find(session.id);
            const std::string name =
                session.participant + (session.excluded.empty() ? "" : " (" + session.excluded + ")");
            if (found != selection.left_out.end() && found->second == reason) out.push_back(name);
            if (found == selection.left_out.end() && reason_to_leave_out(session, {}) == reason) in.push_back(name);
        }
        if (!out.empty())
            selection.notes.push_back(
                fmt::format("Left out as {}: {}. --include {} uses them.", label, some_of(out), reason));
        if (!in.empty()) selection.notes.push_back(fmt::format("Included although {}: {}.", label, some_of(in)));
    }
}

// One task's dataset in the making. Versions of a condition whose settings differ become conditions of their own.
class Gatherer {
public:
    Gatherer(const Experiment& experiment, std::string task, const SelectionOptions& options)
        : options_(&options), data_{&experiment, std::move(task)} {
        columns_ = options.every_column ? names_of(experiment.type().columns) : experiment.analysed_columns();
        if (options.every_column) columns_.insert(columns_.begin(), {"step", "trial"});
    }

    void add(Store& store, const Session& session, const Study& study, std::size_t index) {
        for (const Condition& condition : study.conditions) {
            if (index_of(planned_, condition.name) < 0) planned_.push_back(condition.name);
        }
        const std::size_t first = data_.trials.rows();
        append_trials(store, data_.trials, session.id, study.tasks[index].name, study.tasks[index].type, columns_);
        if (data_.trials.rows() == first) return;
        Version& version = versions_[{session.design, session.condition}];
        if (!version.design) {
            Task& recorded = *study.condition(session.condition).tasks[index];
            Names overrides = options_->overrides;
            std::erase_if(overrides, [&](const std::string& override) { return !has_setting(recorded, override); });
            Names& prints = prints_[session.condition];
            const std::string print = task_fingerprint(study, recorded);
            if (index_of(prints, print) < 0) prints.push_back(print);
            version = {with_overrides(recorded, overrides, "--set"), index_of(prints, print)};
        }
        labels_.emplace_back(session.condition, version.number);
        data_.people.push_back(
            {session.visit > 1 ? fmt::format("{} (visit {})", session.participant, session.visit) : session.participant,
             0, session.id, first, data_.trials.rows() - first, version.design, study.task_seed(study.tasks[index])});
    }

    void finish(Selection& selection) {
        std::map<std::string, int> first_label;
        for (const std::string& condition : planned_) {
            const std::size_t count = prints_[condition].size();
            first_label[condition] = static_cast<int>(data_.conditions.size());
            if (count <= 1) data_.conditions.push_back(condition);
            for (std::size_t number = 1; count > 1 && number <= count; ++number)
                data_.conditions.push_back(fmt::format("{} (design {})", condition, number));
            if (count > 1)
                selection.notes.push_back(fmt::format(
                    "{} ran with {} different designs in condition {}. They are kept apart, and numbered by first use.",
                    data_.task, count, condition));
        }
        for (std::size_t at = 0; at < labels_.size(); ++at)
            data_.people[at].condition = first_label[labels_[at].first] + labels_[at].second;
        if (!data_.people.empty()) selection.datasets.push_back(std::move(data_));
    }

private:
    struct Version {
        std::shared_ptr<const Task> design;
        int number = 0;
    };

    const SelectionOptions* options_;
    Dataset data_;
    Names columns_;
    Names planned_;
    std::map<std::pair<std::string, std::string>, Version> versions_;  // by design and condition
    std::map<std::string, Names> prints_;                              // by condition
    std::vector<std::pair<std::string, int>> labels_;                  // by person
};

void gather(const Lab& lab, Store& store, const SelectionOptions& options, Selection& selection) {
    std::vector<Gatherer> gatherers;
    Names keys;
    Names tasks;
    for (const Session& session : selection.sessions) {
        if (selection.left_out.contains(session.id)) continue;
        if (!selection.designs.contains(session.design))
            selection.designs.emplace(session.design,
                                      read_study(store.design(session.design), "the stored design", lab.types()));
        const Study& study = selection.designs.at(session.design);
        for (std::size_t index = 0; index < study.tasks.size(); ++index) {
            const StudyTask& task = study.tasks[index];
            const std::string key = task.name + ' ' + task.type;
            if (index_of(keys, key) < 0) {
                keys.push_back(key);
                // A name that once stood for another type of task must not share its files.
                gatherers.emplace_back(lab.experiment(task.type),
                                       index_of(tasks, task.name) < 0 ? task.name : task.name + '-' + task.type,
                                       options);
                tasks.push_back(task.name);
            }
            if (options.task.empty() || options.task == task.name)
                gatherers[index_of(keys, key)].add(store, session, study, index);
        }
    }
    if (!options.task.empty() && !tasks.empty() && index_of(tasks, options.task) < 0)
        refuse("these sessions have no task {}. {}", options.task, suggest(options.task, tasks));
    if (selection.designs.size() > 1)
        selection.notes.push_back(
            fmt::format("These sessions ran with {} versions of study.toml; `stakes export` writes each one.",
                        selection.designs.size()));
    for (Gatherer& gatherer : gatherers) gatherer.finish(selection);
    for (const std::string& override : options.overrides) {
        const auto has_it = [&](const Dataset& data) { return has_setting(*data.people[0].design, override); };
        if (!selection.datasets.empty() && std::ranges::none_of(selection.datasets, has_it))
            with_overrides(*selection.datasets[0].people[0].design, {override}, "--set");
        if (!override.starts_with("fit."))
            refuse("--set {}: a study's sessions record their design, so only settings under fit can be changed",
                   override);
    }
}

}  // namespace

const Session& Selection::session(std::int64_t id) const {
    return *std::ranges::lower_bound(sessions, id, {}, &Session::id);
}

std::string Selection::stamp() const {
    return kind == kind::pilot ? "Pilot data" : kind == kind::simulated ? "Simulated data" : "";
}

Selection select_sessions(const Lab& lab, Store& store, const SelectionOptions& options) {
    const std::vector<Session> all =
        options.session != 0 ? std::vector{store.session(options.session)} : store.sessions();
    Selection selection{.kind = options.kind, .as_recorded = options.overrides.empty()};
    for (const std::string_view kind : {kind::real, kind::pilot, kind::simulated}) {
        if (selection.kind.empty() && std::ranges::count(all, kind, &Session::kind) > 0) selection.kind = kind;
    }
    std::ranges::copy_if(all, std::back_inserter(selection.sessions),
                         [&](const Session& session) { return session.kind == selection.kind; });
    if (selection.sessions.empty())
        refuse("this study has no {}sessions", options.kind.empty() ? "" : options.kind + " ");
    for (const Session& session : selection.sessions) {
        const std::string reason = options.session != 0 ? "" : reason_to_leave_out(session, options.include);
        if (!reason.empty()) selection.left_out[session.id] = reason;
    }
    account_for(selection, all);
    // A running session cannot commit during a read, so then each session is read under a short lock of its own.
    const auto read = [&] { gather(lab, store, options, selection); };
    const bool live = std::ranges::count(all, status::running, &Session::status) > 0;
    live ? read() : store.database().reading(read);
    return selection;
}

Selection select_files(const Lab& lab, std::span<const Path> files, const ImportOptions& import,
                       const Names& overrides) {
    Selection selection;
    for (Import& imported : import_trials(files, lab.experiments(), import, overrides)) {
        std::ranges::move(imported.notes, std::back_inserter(selection.notes));
        // An export says what kind its sessions were, so that its figures are stamped as the study's are.
        if (const Column* kind = imported.data.trials.find("session_kind");
            kind != nullptr && !kind->levels().empty()) {
            if (kind->levels().size() > 1)
                refuse("these files hold {} sessions, which are never pooled. Choose with --where session_kind=KIND.",
                       join(kind->levels(), " and "));
            selection.kind = kind->levels()[0];
        }
        selection.datasets.push_back(std::move(imported.data));
    }
    return selection;
}

Narrowed::Narrowed(Dataset& data, std::span<const std::size_t> kept)
    : data_(&data), everyone_(std::exchange(data.people, {})) {
    for (const std::size_t index : kept) data.people.push_back(everyone_[index]);
}

}  // namespace stakes
