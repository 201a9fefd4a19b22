#pragma once

#include "app/lab/material.hpp"

namespace stakes {

inline const Names export_formats{"csv", "bids", "payments", "hbayesdm"};

// For a recipe whose product is one of those formats.
Material export_material(const Lab& lab, const Path& folder, const Recipe& recipe);
Output export_output(Material& material, const Recipe& recipe, const Work& work);

// csv_export.cpp. The first takes the trials out of the selection.
OutputFiles csv_files(Store& store, Selection& selection, bool with_private, const Work& work);
OutputFile payments_file(const Selection& selection);

// bids.cpp
Output bids_output(Store& store, const Selection& selection, const Recipe& recipe, const Work& work);

}  // namespace stakes
