#pragma once

#include "engine/model/fit.hpp"
#include "engine/store/session_rows.hpp"
#include "engine/store/store.hpp"

namespace stakes {

struct FitRecord {
    static constexpr std::string_view table = "model_fits";
    static constexpr std::string_view key = "task, model";

    std::string task;
    std::string version;
    Fit fit;  // without its estimates
    // These two are for people who read the table, and are never read back.
    std::string note;
    std::string undetermined;

    void describe(RecordVisitor& visitor);
};

struct EstimateRecord {
    static constexpr std::string_view table = "fit_estimates";
    static constexpr std::string_view key = "task, model, number";

    std::string task;
    std::string model;
    int number = 0;
    Estimate estimate;

    void describe(RecordVisitor& visitor);
};

struct SimulatedParameter {
    static constexpr std::string_view table = "simulated_parameters";
    static constexpr std::string_view key = "task, parameter";

    std::string task;
    std::string model;
    std::string parameter;
    double value = missing;

    void describe(RecordVisitor& visitor);
};

// Call it within Store::write().
void save_fit(Store& store, std::int64_t session, const std::string& task, const std::string& version, const Fit& fit);

// By session, for the sessions from `first` to `last`. Fits are derived data, so only those that the present version of
// one of `models` made are returned.
std::map<std::int64_t, std::vector<Fit>> load_fits(Store& store, const std::string& task, const Models& models,
                                                   std::int64_t first, std::int64_t last);

}  // namespace stakes
