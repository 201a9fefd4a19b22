#pragma once

#include "app/report/report.hpp"

namespace stakes {

// What `stakes fit` gives.
struct FitReport {
    enum class Depth { numbers, analysis, files };  // the last needs both of the others, and the regressors

    Table numbers;  // for --format csv or json
    Report report;
    OutputFiles files;  // the pooled draws
};

// For a recipe whose product is `fits` or `pooled`.
FitReport compile_fits(const Lab& lab, Material& material, const Recipe& recipe, FitReport::Depth depth,
                       const Work& work);
Output fits_output(const FitReport& fits, const Recipe& recipe, const Work& work);

}  // namespace stakes
