#pragma once

#include "engine/store/store.hpp"

namespace stakes {

// Both replace what an earlier save of the same step stored. Call them within Store::write().
void save_records(Store& store, std::int64_t session, std::span<const Attempt> attempts);
void save_step(Store& store, std::int64_t session, const Attempt& attempt);

enum class Records { all, outside_main_trials };

// The attempts that have a record, in order: what resuming needs.
std::vector<Attempt> load_records(Store& store, std::int64_t session, Records which = Records::all);
// Every step with its journal, presses and frames: what replay needs.
std::vector<Attempt> load_steps(Store& store, std::int64_t session);
int next_step(Store& store, std::int64_t session);

// SQL for the finished main trials of one session and task, which are its two parameters.
std::string trials_query(const std::string& type, const Names& columns);

}  // namespace stakes
