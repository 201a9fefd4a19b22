#pragma once

#include "engine/store/store.hpp"

namespace stakes {

// Both replace what an earlier save of the same step stored. Call them in a transaction.
void save_records(Store& store, std::int64_t session, std::span<const Attempt> attempts);
void save_step(Store& store, std::int64_t session, const Attempt& attempt);

// The attempts that have a record, in order: what resuming needs.
std::vector<Attempt> load_records(Store& store, std::int64_t session);
// Every step with its journal, presses and frames: what replay needs.
std::vector<Attempt> load_steps(Store& store, std::int64_t session);
int next_step(Store& store, std::int64_t session);

// Appends one session's finished main trials of a task.
void append_trials(Store& store, Table& table, std::int64_t session, const std::string& task, const std::string& type,
                   const Names& columns);

}  // namespace stakes
