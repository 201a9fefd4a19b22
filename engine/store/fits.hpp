#pragma once

#include "engine/model/fit.hpp"
#include "engine/store/store.hpp"

namespace stakes {

// The release and a hash of the code that fits, so that a corrected model never leaves its old fits in use.
std::string_view fitting_version();

void save_fit(Store& store, std::int64_t session, const std::string& task, const Fit& fit);

// Fits are derived data, so only those made by this version of the program are returned.
std::map<std::int64_t, std::vector<Fit>> load_fits(Store& store, const std::string& task,
                                                   std::span<const ModelInfo> models);

}  // namespace stakes
