#include "app/lab/event_tables.hpp"

#include <algorithm>

#include "app/lab/covariates.hpp"
#include "engine/store/step_records.hpp"

namespace stakes {

EventTables::EventTables(const Dataset& data) : data_(&data), reporting_(data.experiment->reporting.get()) {
    Names loaded = names_of(data.trials.columns);
    std::erase(loaded, "step");
    recorded_ = only(numbering_columns() + data.experiment->type.columns, loaded);
    spaced_ = std::ranges::any_of(data.people,
                                  [&](const Person& person) { return reporting_->spaces_events(*person.design); });
    for (const TrialEvent& event : reporting_->events(data, data.people[0], 0))
        onset_names_.push_back(std::string(event.name) + "_onset");
}

Columns EventTables::columns() const {
    Columns all = recorded_;
    if (!onset_names_.empty())
        all.push_back({"trial_type", "What happened. The other columns describe its whole trial"});
    for (std::size_t at = 1; at < onset_names_.size(); ++at)
        all.push_back({onset_names_[at], "When that happened in this trial, counted as onset is", "s"});
    return all + covariate_columns(data_->covariates);
}

std::vector<Table> EventTables::runs_of(const Person& person, std::map<int, Value> starts) const {
    Names names{"onset", "duration", "response_time"};
    add_missing(names, names_of(columns()));
    std::vector<Table> runs;
    const Value* last_zero = nullptr;
    for (std::size_t row = person.first; row < person.first + person.count; ++row) {
        Value& zero = std::prev(starts.upper_bound(data_->trials["step"].value(row).integer()))->second;
        if (std::exchange(last_zero, &zero) != &zero) runs.emplace_back(names);
        if (zero.empty()) zero = cell(Use::onset_ns, row);
        add_trial(runs.back(), person, row, zero);
    }
    return runs;
}

Value EventTables::cell(Use use, std::size_t row) const {
    const Column* column = data_->trials.find(data_->experiment->type.column_for(use));
    return column == nullptr ? Value() : column->value(row);
}

void EventTables::add_trial(Table& run, const Person& person, std::size_t row, const Value& zero) const {
    const auto seconds = [&](const Value& time_ns) {
        return time_ns.empty() ? missing : to_ms(time_ns.whole() - zero.whole()) / 1000;
    };
    const double response_s = cell(Use::response_ms, row).number() / 1000;
    Row cells{seconds(cell(Use::onset_ns, row)),
              std::isnan(response_s) ? cell(Use::last_frame, row).number() / frames_per_second : response_s,
              response_s};
    for (const ColumnSpec& column : recorded_) cells.push_back(data_->trials[column.name].value(row));
    const std::size_t type_at = cells.size();
    const std::vector<TrialEvent> events = reporting_->events(*data_, person, row);
    for (const TrialEvent& event : events) cells.emplace_back(seconds(event.time_ns));
    for (const Column& covariate : data_->covariates.columns) cells.push_back(covariate.value(person.listed));
    if (events.empty()) return run.add(cells);
    for (const TrialEvent& event : std::span(events).first(spaced_ ? events.size() : 1)) {
        if (event.time_ns.empty() && &event != events.data()) continue;
        cells[0] = seconds(event.time_ns);
        cells[1] = event.seconds;
        cells[type_at] = event.name;
        run.add(cells);
    }
}

}  // namespace stakes
