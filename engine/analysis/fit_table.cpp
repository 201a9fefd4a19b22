#include "engine/analysis/fit_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace stakes {
namespace {

const Names& leading_columns() {
    static const Names names{"participant",    "condition", "task", "model",    "trials",
                             "log_likelihood", "aic",       "bic",  "distance", "note"};
    return names;
}

void add_readable_rows(Table& table, const Row& lead, std::span<const Fit> fits) {
    const Names best = best_models(fits);
    for (const Fit& fit : fits) {
        const char* verdict = index_of(best, fit.model) < 0 || fits.size() < 2 ? "" : best.size() == 1 ? "best" : "tie";
        Row row = lead;
        row.insert(row.end(), {fit.model, fit.trials, fit.log_likelihood, fit.aic(), fit.bic(), fit.distance, verdict,
                               estimates_text(fit), fit.note()});
        table.add(row);
    }
}

Table readable_table(Names lead) {
    lead.insert(lead.end(), {"model", "trials", "log_likelihood", "aic", "bic", "distance", "by_aic",
                             "estimates [95% interval]", "note"});
    return Table(lead);
}

}  // namespace

Names parameter_names(std::span<const ModelInfo> models) {
    Names names;
    for (const ModelInfo& model : models) add_missing(names, model.parameters);
    return names;
}

Table empty_fit_table(const Names& parameters) {
    Names columns = leading_columns();
    for (const std::string& name : parameters) columns.insert(columns.end(), {name, name + "_lower", name + "_upper"});
    return Table(columns);
}

void add_fit_rows(Table& table, const Dataset& data, const Fits& fits) {
    for (std::size_t index = 0; index < fits.size(); ++index) {
        const Person& person = data.people[index];
        for (const Fit& fit : fits[index]) {
            Row row{person.label(), data.condition_label(person.condition),
                    data.task,      fit.model,
                    fit.trials,     fit.log_likelihood,
                    fit.aic(),      fit.bic(),
                    fit.distance,   fit.note()};
            row.resize(table.columns.size());
            for (const Estimate& estimate : fit.estimates) {
                const auto at = table.find(estimate.name) - table.columns.data();
                std::ranges::copy(std::array{estimate.value, estimate.lower, estimate.upper}, row.begin() + at);
            }
            table.add(row);
        }
    }
}

void add_covariates(Table& table, std::span<const Dataset> datasets, std::span<const Fits> fits) {
    for (std::size_t column = 0; !datasets.empty() && column < datasets[0].covariates.columns.size(); ++column) {
        const std::string& name = datasets[0].covariates.columns[column].name;
        Column cells(table.find(name) == nullptr ? name : "people_" + name);
        for (std::size_t at = 0; at < fits.size(); ++at) {
            for (std::size_t index = 0; index < fits[at].size(); ++index) {
                const int row = datasets[at].people[index].listed;
                const Value value = row < 0 ? Value() : datasets[at].covariates.columns[column].value(row);
                for (std::size_t left = fits[at][index].size(); left > 0; --left) cells.add(value);
            }
        }
        table.columns.push_back(std::move(cells));
    }
}

std::string estimates_text(const Fit& fit) {
    Names parts;
    for (const Estimate& each : fit.estimates) {
        parts.push_back(fmt::format("{} {}", each.name,
                                    each.determined() ? interval_text(each.value, each.lower, each.upper) : "?"));
    }
    return join(parts);
}

Table readable_fits(std::span<const Fit> fits) {
    Table table = readable_table({});
    add_readable_rows(table, {}, fits);
    return table;
}

Table readable_fits(const Dataset& data, const Fits& fits) {
    Table table = readable_table({"participant", "condition"});
    for (std::size_t index = 0; index < fits.size(); ++index) {
        add_readable_rows(table,
                          {data.people[index].label(),
                           data.conditions.size() > 1 ? data.condition_label(data.people[index].condition) : ""},
                          fits[index]);
    }
    return table;
}

void add_best_models(Section& section, const Dataset& data, const Fits& fits, const Names& models,
                     const std::string& name, const std::string& caption) {
    Names verdicts = models;
    verdicts.emplace_back("tie");
    const std::vector<Sample> winners = data.by_condition([&](std::size_t person) {
        std::vector<Fit> compared;
        std::ranges::copy_if(fits[person], std::back_inserter(compared),
                             [&](const Fit& fit) { return index_of(models, fit.model) >= 0; });
        const Names best = best_models(compared);
        if (best.empty()) return missing;
        return static_cast<double>(best.size() == 1 ? index_of(models, best[0]) : std::ssize(models));
    });
    Table table({"condition", "best", "people", "share", "lower", "upper"});
    Panel panel{"", {.categories = data.condition_labels()}, {"Share of participants", 0, 1}};
    for (int verdict = 0; verdict < std::ssize(verdicts); ++verdict) {
        panel.marks.push_back(
            {Mark::Kind::bars, verdict == std::ssize(models) ? grey : verdict, counting(winners.size(), 0)});
    }
    for (std::size_t condition = 0; condition < winners.size(); ++condition) {
        const int judged = summarise(winners[condition]).count;
        double stacked = 0;
        for (std::size_t verdict = 0; verdict < verdicts.size(); ++verdict) {
            const auto hits = static_cast<int>(std::ranges::count(winners[condition], static_cast<double>(verdict)));
            const Summary share = summarise_share(hits, judged);
            if (hits > 0)
                table.add(
                    {data.condition_label(condition), verdicts[verdict], hits, share.mean, share.lower, share.upper});
            panel.marks[verdict].low.push_back(stacked);
            panel.marks[verdict].y.push_back(stacked += share.mean);
        }
    }
    // One condition's stack reads better laid out side by side.
    const bool alone = winners.size() == 1;
    for (std::size_t verdict = 0; alone && verdict < verdicts.size(); ++verdict) {
        Mark& bar = panel.marks[verdict];
        bar = {Mark::Kind::bars, bar.series, {static_cast<double>(verdict)}, {bar.y[0] - bar.low[0]}};
    }
    if (alone) panel.x.categories = verdicts;
    section.figures.push_back({name,
                               caption + " Grey is a tie: a gap under 2 AIC.",
                               {panel},
                               alone ? Names() : models,
                               1,
                               alone && models.size() > 3 ? 0.34 : 0.55});
    section.tables.push_back({name, caption + " The 95% intervals are Wilson's.", std::move(table)});
}

Names fitted_models(const Fits& fits) {
    Names models;
    for (std::size_t at = 0; !fits.empty() && at < fits[0].size(); ++at) {
        if (std::ranges::any_of(fits, [&](const auto& person) { return person[at].fitted(); }))
            models.push_back(fits[0][at].model);
    }
    return models;
}

double finding(const Fits& fits, std::size_t person, std::string_view model, std::string_view parameter) {
    const Fit* fit = find_fit(fits[person], model);
    return fit == nullptr ? missing : fit->finding(parameter);
}

}  // namespace stakes
