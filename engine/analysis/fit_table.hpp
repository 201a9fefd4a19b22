#pragma once

#include "engine/analysis/experiment.hpp"

namespace stakes {

Names parameter_names(std::span<const ModelInfo> models);

// A row per person and model, at full precision: the table of `stakes fit --format csv`.
Table empty_fit_table(const Names& parameters);
void add_fit_rows(Table& table, const Dataset& data, const Fits& fits);
// To a table that has the rows of all those fits. The datasets have the same covariates.
void add_covariates(Table& table, std::span<const Dataset> datasets, std::span<const Fits> fits);

// For reading: estimates with their intervals, and no number for one that the data do not determine.
std::string estimates_text(const Fit& fit);
Table readable_fits(std::span<const Fit> fits);
Table readable_fits(const Dataset& data, const Fits& fits);

// Each condition's share of people best fitted by each model, or by none alone.
void add_best_models(Section& section, const Dataset& data, const Fits& fits, const Names& models,
                     const std::string& name, const std::string& caption);

// The models that anyone was fitted with, in order.
Names fitted_models(const Fits& fits);

// A parameter's value for one person, or NaN if it is no finding.
double finding(const Fits& fits, std::size_t person, std::string_view model, std::string_view parameter);

}  // namespace stakes
