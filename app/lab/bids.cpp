#include <glib.h>

#include <algorithm>
#include <set>

#include "app/lab/exporting.hpp"
#include "engine/core/error.hpp"
#include "engine/table/writing.hpp"

namespace stakes {
namespace {

// BIDS labels are letters and digits, so different names can collide.
class Labels {
public:
    const std::string& of(const std::string& name) {
        const auto [entry, fresh] = labels_.try_emplace(name);
        if (!fresh) return entry->second;
        std::string stem = name;
        std::erase_if(stem, [](char letter) { return !g_ascii_isalnum(letter); });
        entry->second = stem;
        for (int suffix = 2; entry->second.empty() || !taken_.insert(fold(entry->second)).second; ++suffix)
            entry->second = fmt::format("{}x{}", stem, suffix);
        return entry->second;
    }

private:
    std::map<std::string, std::string> labels_;
    std::set<std::string> taken_;
};

std::string sidecar(const std::vector<ColumnSpec>& columns) {
    Names entries;
    for (const ColumnSpec& column : columns) {
        entries.push_back(fmt::format("  {}: {{\"Description\": {}{}}}", to_json(column.name), to_json(column.help),
                                      column.unit.empty() ? "" : ", \"Units\": " + to_json(column.unit)));
    }
    return "{\n" + join(entries, ",\n") + "\n}\n";
}

// Where each run begins: at a sitting, whose clock may have restarted, or at the scanner's key, which is then time 0.
std::map<int, Value> run_starts(Store& store, const Session& session, const Study& study) {
    const Table found = store.database().query(
        "SELECT first_step, NULL FROM sittings WHERE session = ?1 UNION ALL SELECT step, time_ns FROM key_presses JOIN "
        "steps USING (session, step) "
        "WHERE session = ?1 AND key = ?2 AND accepted AND phase = 'page'",
        {session.id, study.equipment.scanner_key});
    std::map<int, Value> starts{{0, {}}};
    for (std::size_t row = 0; row < found.rows(); ++row)
        starts[found.columns[0].value(row).integer()] = found.columns[1].value(row);
    return starts;
}

std::vector<Table> event_tables(const Dataset& data, const Person& person, std::map<int, Value> starts) {
    Names columns{"onset", "duration", "response_time", "trial"};
    const Names own = names_of(data.experiment->type().columns);
    columns.insert(columns.end(), own.begin(), own.end());
    const auto cell = [&](const char* name, std::size_t row) {
        return data.trials.find(name) == nullptr ? Value() : data.trials[name].value(row);
    };
    std::vector<Table> runs;
    const Value* last_zero = nullptr;
    for (std::size_t row = person.first; row < person.first + person.count; ++row) {
        Value& zero = std::prev(starts.upper_bound(cell("step", row).integer()))->second;
        if (std::exchange(last_zero, &zero) != &zero) runs.emplace_back(columns);
        const Value onset = cell("onset_ns", row);
        if (zero.empty()) zero = onset;
        const double seconds = cell("rt_ms", row).number() / 1000;
        Row cells = data.trials.row(row);
        cells[0] = seconds;  // in place of the step
        cells.insert(cells.begin(),
                     {onset.empty() ? missing : to_ms(onset.whole() - zero.whole()) / 1000,
                      std::isnan(seconds) ? cell("sale_frame", row).number() / frames_per_second : seconds});
        runs.back().add(cells);
    }
    return runs;
}

}  // namespace

void write_bids(Store& store, const Selection& selection, const Path& out, const Work& work) {
    if (std::filesystem::exists(out) && !std::filesystem::is_empty(out)) {
        refuse(
            "{} is not empty. A BIDS export needs a new folder, or the files of people since withdrawn would stay in "
            "it.",
            out.string());
    }
    const std::string title =
        selection.designs.begin()->second.title + (selection.stamp().empty() ? "" : " (" + selection.stamp() + ")");
    write_file(out / "dataset_description.json",
               fmt::format("{{\n  \"Name\": {},\n  \"BIDSVersion\": \"1.8.0\",\n  \"DatasetType\": \"raw\",\n  "
                           "\"GeneratedBy\": [{{\"Name\": \"Stakes\", \"Version\": \"{}\"}}]\n}}\n",
                           to_json(title.empty() ? "Untitled study" : title), STAKES_VERSION));
    write_file(out / "README",
               fmt::format("{}\n\nBehavioural data exported by Stakes.{}\n\nA run is one unbroken "
                           "stretch of a task. Its onsets count from the scanner's key if the "
                           "study waited for one, and otherwise from its first trial. A trial "
                           "lasts until its response, or until a forced sale. The designs are in code/.\n",
                           title, selection.left_out_counts()));
    for (const auto& [id, study] : selection.designs) {
        if (is_plain_name(id)) write_file(out / "code" / ("design-" + id + ".toml"), store.design(id));
    }
    const bool visits = std::ranges::any_of(selection.sessions, [&](const Session& session) {
        return session.visit > 1 && !selection.left_out.contains(session.id);
    });
    Labels subjects;
    Labels tasks;
    Table participants({"participant_id", "original_id", "condition"});
    std::set<std::string> listed;
    std::vector<std::pair<Path, std::function<std::vector<Table>()>>> files;
    for (const Dataset& data : selection.datasets) {
        std::vector<ColumnSpec> columns = data.experiment->type().columns;
        columns.push_back({"trial", Type::integer, "Counts the task's finished main trials from 1"});
        write_file(out / fmt::format("task-{}_events.json", tasks.of(data.task)), sidecar(columns));
        for (const Person& person : data.people) {
            const Session& session = selection.session(person.session);
            const std::string subject = "sub-" + subjects.of(session.participant);
            const std::string visit = fmt::format("ses-{}", session.visit);
            if (listed.insert(subject).second)
                participants.add({subject, session.participant, data.conditions[person.condition]});
            files.emplace_back(
                (visits ? out / subject / visit : out / subject) / "beh" /
                    fmt::format("{}{}_task-{}", subject, visits ? "_" + visit : "", tasks.of(data.task)),
                [&data, &person, starts = run_starts(store, session, selection.designs.at(session.design))] {
                    return event_tables(data, person, starts);
                });
        }
    }
    write_file(out / "participants.tsv", to_tsv(participants));
    write_file(out / "participants.json", sidecar({{"original_id", Type::text, "The ID as typed"},
                                                   {"condition", Type::text, "The between-participant condition"}}));
    parallel_for(work, "Writing events", files.size(), [&](std::size_t at) {
        const std::vector<Table> runs = files[at].second();
        for (std::size_t run = 0; run < runs.size(); ++run)
            write_file(fmt::format("{}{}_events.tsv", files[at].first.string(),
                                   runs.size() > 1 ? fmt::format("_run-{}", run + 1) : ""),
                       to_tsv(runs[run]));
    });
}

}  // namespace stakes
