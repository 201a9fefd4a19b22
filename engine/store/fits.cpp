#include "engine/store/fits.hpp"

#include <algorithm>

namespace stakes {
namespace {

constexpr ColumnSpec task_column{"task", "The task's name in the design"};

}  // namespace

void FitRecord::describe(RecordVisitor& visitor) {
    visitor.column(task_column, task);
    visitor.column({"model", "The model's name"}, fit.model);
    visitor.column({"version", "The release, and hashes of the code and of any model's file that made the fit"},
                   version);
    visitor.column({"trials", "Those that were fitted"}, fit.trials);
    visitor.column({"free_parameters", "As AIC and BIC count them"}, fit.free_parameters);
    visitor.column({"log_likelihood", "At its maximum"}, fit.log_likelihood);
    visitor.column({"distance", "Of a fit that is not by likelihood"}, fit.distance);
    visitor.column({"outcome", "fitted or not_applicable"}, fit.outcome);
    visitor.column({"reason", "Why the model does not apply"}, fit.reason);
    visitor.column({"note", "The outcome and the estimates' states, in words"}, note);
    visitor.column({"undetermined", "The parameters that the data do not determine"}, undetermined);
}

void EstimateRecord::describe(RecordVisitor& visitor) {
    visitor.column(task_column, task);
    visitor.column({"model", "The model's name"}, model);
    visitor.column({"number", "Orders the fit's estimates"}, number);
    visitor.column({"parameter", "Its name"}, estimate.name);
    visitor.column({"value", "The estimate"}, estimate.value);
    visitor.column({"lower", "Of its 95% interval"}, estimate.lower);
    visitor.column({"upper", "Of its 95% interval"}, estimate.upper);
    visitor.column({"state", "interior, at_lower_bound, at_upper_bound, fixed or undetermined"}, estimate.state);
    visitor.column({"reason", "Why it is undetermined"}, estimate.reason);
}

void SimulatedParameter::describe(RecordVisitor& visitor) {
    visitor.column(task_column, task);
    visitor.column({"model", "The model that a simulated participant followed"}, model);
    visitor.column({"parameter", "Its name, as in the fits"}, parameter);
    visitor.column({"value", "The true value of a simulated participant's parameter"}, value);
}

void save_fit(Store& store, std::int64_t session, const std::string& task, const std::string& version, const Fit& fit) {
    Database& database = store.database();
    database.execute("DELETE FROM fit_estimates WHERE session = ? AND task = ? AND model = ?",
                     {session, task, fit.model});
    Names undetermined;
    int number = 0;
    for (const Estimate& estimate : fit.estimates) {
        save_row(database, session, EstimateRecord{task, fit.model, ++number, estimate});
        if (!estimate.determined()) undetermined.push_back(estimate.name);
    }
    save_row(database, session, FitRecord{task, version, fit, fit.note(), join(undetermined, ",")});
}

std::map<std::int64_t, std::vector<Fit>> load_fits(Store& store, const std::string& task, const Models& models,
                                                   std::int64_t first, std::int64_t last) {
    std::map<std::int64_t, std::vector<Fit>> fits;
    std::map<std::string, std::string> versions;
    for (const ModelInfo& model : models) versions[model.name] = model.version();
    const auto take_fit = [&](std::int64_t session, FitRecord record) {
        if (record.version == versions[record.fit.model]) fits[session].push_back(std::move(record.fit));
    };
    const auto take_estimate = [&](std::int64_t session, EstimateRecord record) {
        std::vector<Fit>& own = fits[session];
        const auto fit = std::ranges::find(own, record.model, &Fit::model);
        if (fit != own.end()) fit->estimates.push_back(std::move(record.estimate));
    };
    // From one snapshot, or a fit could be stored between the two queries.
    store.database().reading([&] {
        each_row<FitRecord>(store.database(), "session BETWEEN ? AND ? AND task = ?", {first, last, task}, take_fit);
        if (fits.empty()) return;
        each_row<EstimateRecord>(store.database(), "session BETWEEN ? AND ? AND task = ?", {first, last, task},
                                 take_estimate);
    });
    return fits;
}

}  // namespace stakes
