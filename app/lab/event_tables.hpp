#pragma once

#include "engine/analysis/experiment.hpp"

namespace stakes {

// A task's trials as BIDS events.
class EventTables {
public:
    explicit EventTables(const Dataset& data);

    // Those after BIDS's own.
    Columns columns() const;
    // `starts` has each run's time 0 by its first step. An empty one counts from the run's first trial.
    std::vector<Table> runs_of(const Person& person, std::map<int, Value> starts) const;

private:
    Value cell(Use use, std::size_t row) const;
    void add_trial(Table& run, const Person& person, std::size_t row, const Value& zero) const;

    const Dataset* data_;
    const Reporting* reporting_;
    Columns recorded_;
    bool spaced_ = false;
    Names onset_names_;  // by event
};

}  // namespace stakes
