#include "engine/store/fits.hpp"

#include <algorithm>

namespace stakes {

void save_fit(Store& store, std::int64_t session, const std::string& task, const Fit& fit) {
    Database& database = store.database();
    Names columns{"session",         "participant",    "task",     "model", "version",     "trials",
                  "free_parameters", "log_likelihood", "distance", "note",  "undetermined"};
    Row row{session,
            database.first("SELECT participant FROM sessions WHERE id = ?", {session}),
            task,
            fit.model,
            fitting_version(),
            fit.trials,
            fit.free_parameters,
            fit.log_likelihood,
            fit.distance,
            fit.note,
            join(fit.undetermined, ",")};
    for (const Estimate& estimate : fit.estimates) {
        columns.insert(columns.end(), {estimate.name, estimate.name + "_lower", estimate.name + "_upper"});
        row.insert(row.end(), {estimate.value, estimate.lower, estimate.upper});
    }
    database.execute("DELETE FROM fits WHERE session = ? AND task = ? AND model = ?", {session, task, fit.model});
    database.insert("fits", columns, row);
}

std::map<std::int64_t, std::vector<Fit>> load_fits(Store& store, const std::string& task,
                                                   std::span<const ModelInfo> models) {
    const Table table =
        store.database().query("SELECT * FROM fits WHERE task = ? AND version = ?", {task, fitting_version()});
    std::map<std::int64_t, std::vector<Fit>> fits;
    for (const ModelInfo& model : models) {
        const int level = index_of(table["model"].levels(), model.name);
        for (std::size_t row = 0; level >= 0 && row < table.rows(); ++row) {
            if (table["model"].level(row) != level) continue;
            Fit fit{model.name,
                    table["trials"].value(row).integer(),
                    table["free_parameters"].value(row).integer(),
                    table["log_likelihood"].number(row),
                    table["distance"].number(row),
                    table["note"].text(row),
                    split(table["undetermined"].text(row), ',')};
            for (const std::string& name : model.parameters) {
                if (table[name].empty(row)) continue;
                fit.estimates.push_back({name, table[name].number(row), table[name + "_lower"].number(row),
                                         table[name + "_upper"].number(row)});
            }
            fits[table["session"].value(row).whole()].push_back(std::move(fit));
        }
    }
    return fits;
}

}  // namespace stakes
