#pragma once

#include "app/lab/selection.hpp"

namespace stakes {

// Gives a study's datasets the same columns of covariates: the group, each factor's level, each questionnaire's scores
// and any long gap, as far as the study has them.
void add_study_covariates(Store& store, Selection& selection);

// For a codebook. They refer to the names in `covariates`.
Columns covariate_columns(const Table& covariates);

}  // namespace stakes
